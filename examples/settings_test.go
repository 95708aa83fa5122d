package examples

import (
	"fmt"
	"testing"

	"github.com/godot-stagehand/godot-stagehand/stagehand"
)

func TestSettingsAreKept(t *testing.T) {
	t.Parallel()
	game := stagehand.Launch(t, "starfall")

	game.Find("text:Settings").Click()
	game.Find("%PlayerName").Fill("Zoë")
	game.Find("%Volume").SlideTo(35)
	game.Find("%Difficulty").Select("Stormy")
	game.Find("text:Screen shake").Uncheck()
	game.Find("text:Back").Click()

	// A tree golden is text, so it reads well in a review and needs no renderer.
	game.Find("text:Settings").Click()
	game.Expect().ToMatchTree("settings")
}

func TestAGamepadCanStartAndPause(t *testing.T) {
	t.Parallel()
	game := stagehand.Launch(t, "starfall", stagehand.Headless())
	pad := game.Gamepad(0)

	pad.Press("A")
	game.Expect().ToHaveScene("res://world/level.tscn")
	pad.Tilt("left", 1, 0)
	game.Find("name:Boat").Expect().ToSatisfy("position.x > 500")
	pad.Press("Start")
	game.Expect().ToBePaused()
}

// The checks that are otherwise made by hand before a release, for every screen,
// language and window size.
func TestEveryScreenIsReadableAndReachable(t *testing.T) {
	t.Parallel()
	for _, locale := range []string{"en", "de"} {
		for _, size := range [][2]int{{720, 480}, {1280, 800}, {600, 900}} {
			t.Run(fmt.Sprint(locale, size), func(t *testing.T) {
				t.Parallel()
				game := stagehand.Launch(t, "starfall", stagehand.Headless(), stagehand.Locale(locale), stagehand.Size(size[0], size[1]))
				for _, scene := range []string{"ui/menu.tscn", "ui/settings.tscn", "world/level.tscn"} {
					game.ChangeScene(scene).PressAction("pause")
					game.Expect().ToHaveReadableText()
					game.Expect().ToBeReachableByGamepad()
				}
			})
		}
	}
}
