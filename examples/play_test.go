package examples

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/godot-stagehand/godot-stagehand/stagehand"
)

// play starts a round from the main menu, as a player would.
func play(t *testing.T, opts ...stagehand.Option) *stagehand.Game {
	t.Helper()
	game := stagehand.Launch(t, "starfall", opts...)
	game.Find("text=Play").Click()
	game.Find("name:Boat").Expect().ToBeVisible()
	return game
}

func TestSteering(t *testing.T) {
	t.Parallel()
	game := play(t)
	boat := game.Find("name:Boat")

	// Half a second is exactly 30 frames, on any machine.
	game.Hold("move_right", 500*time.Millisecond)
	assert.InDelta(t, 540, boat.Get("position").Vector2().X, 0.01)

	game.KeyDown("A")
	boat.Expect().ToHaveProperty("position.x", 40)
	boat.Expect().Throughout(time.Second).ToSatisfy("position.x >= 40")
}

func TestCatchingAStarScores(t *testing.T) {
	t.Parallel()
	game := play(t)
	level := game.Find("name:Level")
	game.Find("name:Spawner").Call("stop")

	level.Expect().ToEmit("star_caught", func() {
		level.Call("drop", false, 360)
	})
	game.Find("%Score").Expect().ToHaveText("Score: 1")
}

// The game calls randomize(), and still this frame is the same on every run.
func TestTenSecondsIn(t *testing.T) {
	t.Parallel()
	game := play(t)

	game.Hold("move_left", 400*time.Millisecond).Advance(10 * time.Second)
	game.Expect().ToMatchScreenshot("playing", anyGPU...)
}

func TestPauseStopsTheSky(t *testing.T) {
	t.Parallel()
	game := play(t)
	first := game.Find("group:fallers").First()
	first.Expect().ToBeVisible()

	game.PressKey("Escape")
	height := first.Get("position.y").Float()
	first.Expect().Throughout(2*time.Second).ToHaveProperty("position.y", height)

	game.Find("text:Resume").Click()
	game.Find("text:Paused").Expect().ToBeHidden()
	assert.Greater(t, first.Get("position.y").Float(), height)
}

// Five minutes of game time is only the limit; the wait takes well under a second.
func TestAnIdlePlayerLosesAndCanPlayAgain(t *testing.T) {
	t.Parallel()
	game := play(t)

	game.Find("text:Game over").Expect().Within(5 * time.Minute).ToBeVisible()
	game.Find("%Lives").Expect().ToHaveText("Lives: 0")

	game.Find("text:Play again").Click()
	game.Find("%Lives").Expect().ToHaveText("Lives: 3")
}

func TestARecordSurvivesARestart(t *testing.T) {
	t.Parallel()
	game := play(t, stagehand.Headless())
	game.Find("name:Level").Set("score", 7).Set("lives", 1).Call("drop", true, 360)
	game.Find("text:A new record!").Expect().ToBeVisible()

	game.Restart()
	game.Find("%Best").Expect().ToContainText("by Sailor")
	game.Expect().ToQuit(0, func() { game.Find("text:Quit").Click() })
}
