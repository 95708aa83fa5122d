// Package stagehand plays a Godot 4 game from a Go test.
//
//	game := stagehand.Launch(t, "../game")
//	game.Find("text:Start").Click()
//	game.Find("name:Score").Expect().ToHaveText("0")
//
// The game runs in lockstep: it stands still between calls, and a call that
// waits runs frames as fast as the CPU allows and checks after each one. Every
// [time.Duration] is game time, at 60 frames a second, so a slow machine gets
// as many attempts as a fast one. Reads take no frames.
//
// After [Launch], a failed operation ends the test through t.Fatal, and so does
// an error in the game's own scripts. Other programs call [Start] and use
// [Instance.Try] to receive the failure as an [*Error].
package stagehand
