package examples

import (
	"testing"

	"github.com/godot-stagehand/godot-stagehand/stagehand"
)

// Goldens are exact by default. These were not written on your machine, so they
// allow for another graphics driver.
var anyGPU = []stagehand.MatchOption{stagehand.IgnoreAntialiasing(), stagehand.MaxColorDistance(4), stagehand.MaxDiffPixels(60)}

// Each test gets a fresh game with an empty user://, so they can all run at once.
func TestMainMenu(t *testing.T) {
	t.Parallel()
	game := stagehand.Launch(t, "starfall")

	game.Find("text=Play").Expect().ToBeFocused()
	game.Find("%Best").Expect().ToHaveText("No record yet")
	game.Expect().ToMatchScreenshot("menu", anyGPU...)
}

func TestMenuShowsTheSavedRecord(t *testing.T) {
	t.Parallel()
	game := stagehand.Launch(t, "starfall", stagehand.UserData("testdata/saves/veteran"))

	game.Find("%Best").Expect().ToHaveText("Best: 42 by Mira")
}

// Text selectors match what the player reads, not the translation key.
func TestMenuInGerman(t *testing.T) {
	t.Parallel()
	game := stagehand.Launch(t, "starfall", stagehand.Locale("de"))

	game.Find("text:Spielen").Click()
	game.Find("%Score").Expect().ToHaveText("Punkte: 0")
}
