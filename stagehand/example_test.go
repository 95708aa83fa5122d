package stagehand_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"testing"
	"time"

	"github.com/godot-stagehand/godot-stagehand/stagehand"
)

// A program that is not a test gets each failure as an error.
func ExampleStart() {
	ctx := context.Background()
	instance, err := stagehand.Start(ctx, "../examples/starfall", stagehand.Headless())
	if err != nil {
		log.Fatal(err)
	}
	defer instance.Close()

	err = instance.Try(ctx, func(game *stagehand.Game) {
		game.Find("text=Play").Click()
		fmt.Println(game.Find("%Lives").Text())
		game.PressAction("fly")
	})
	fmt.Println(errors.Is(err, stagehand.ErrUnknown))
	// Output:
	// Lives: 3
	// true
}

func ExampleLaunch() {
	var t *testing.T // The test's own.
	game := stagehand.Launch(t, "../game")
	game.Find("text:Start").Click()
	game.Hold("move_right", 250*time.Millisecond)
	game.Find("name:Player").Expect().ToSatisfy("position.x > 300")
	game.Find("name:ScoreLabel").Expect().ToHaveText("3")
}

// A game that a person has started needs the addon, and prints its port.
func ExampleConnect() {
	ctx := context.Background()
	instance, err := stagehand.Connect(ctx, "127.0.0.1:26700", os.Getenv("STAGEHAND_AUTH_TOKEN"))
	if err != nil {
		log.Fatal(err)
	}
	defer instance.Close()

	if err := instance.Try(ctx, func(game *stagehand.Game) { game.Find("text:Resume").Click() }); err != nil {
		log.Print(err)
	}
}

func ExampleExpectation_ToMatchScreenshot() {
	var t *testing.T // The test's own.
	game := stagehand.Launch(t, "../game")
	game.Advance(2 * time.Second)
	game.Expect().ToMatchScreenshot("playing", stagehand.Mask(game.Find("name:BuildNumber")))
}

func ExampleLocator_Watch() {
	var t *testing.T // The test's own.
	game := stagehand.Launch(t, "../game")
	jumps := game.Find("name:Player").Watch("jumped")
	game.PressAction("jump")
	jumps.Expect().ToHaveCount(1)
}

// A locator searches anew each time, so it can be made before its node exists.
func ExampleGame_Find() {
	var t *testing.T // The test's own.
	game := stagehand.Launch(t, "../game")
	dialog := game.Find("name:SaveDialog")
	game.PressKey("Ctrl+S")
	dialog.Find("class:LineEdit").Fill("Slot 1")
	dialog.Find("role:button").Filter("text=Save").Click()
	dialog.Expect().ToBeHidden()
}

// An assertion waits until it holds. Within and Throughout say for how much game time.
func ExampleLocator_Expect() {
	var t *testing.T // The test's own.
	game := stagehand.Launch(t, "../game")
	boss := game.Find("name:Boss")
	boss.Expect().Within(time.Minute).ToBeVisible()
	boss.Expect().Throughout(2*time.Second).ToHaveProperty("health", 100)
	game.Find("text:Game over").Expect().Not().ToBeVisible()
}

func ExampleExpectation_ToEmit() {
	var t *testing.T // The test's own.
	game := stagehand.Launch(t, "../game")
	game.Find("name:Player").Expect().ToEmit("landed", func() { game.PressAction("jump") })
}

func ExampleExpectation_ToKeep() {
	var t *testing.T // The test's own.
	game := stagehand.Launch(t, "../game")
	game.Find("group:enemies").Expect().ToKeep("health >= 0", func() { game.Hold("fire", 10*time.Second) })
}

func ExampleValue_Decode() {
	var t *testing.T // The test's own.
	game := stagehand.Launch(t, "../game")
	var stats struct {
		MaxHealth int // The entry max_health.
		Items     []string
	}
	game.Find("name:Player").Get("stats").Decode(&stats)
	t.Log(stats.MaxHealth, stats.Items)
}

// Try makes a failure a value, to test that the game refuses something.
func ExampleGame_Try() {
	var t *testing.T // The test's own.
	game := stagehand.Launch(t, "../game", stagehand.Timeout(time.Second))
	err := game.Try(t.Context(), func(g *stagehand.Game) { g.Find("text:Buy").Click() })
	if !errors.Is(err, stagehand.ErrNotActionable) {
		t.Errorf("buying without coins gave %v", err)
	}
}

// Subtests can share one game, one after another.
func ExampleGame_For() {
	var t *testing.T // The test's own.
	game := stagehand.Launch(t, "../game")
	for _, tab := range []string{"Video", "Audio"} {
		t.Run(tab, func(t *testing.T) {
			game.For(t).Find("class:TabContainer").Select(tab).Expect().ToHaveReadableText()
		})
	}
}

func ExampleGame_Gamepad() {
	var t *testing.T // The test's own.
	game := stagehand.Launch(t, "../game")
	game.Gamepad(0).Tilt("left", 1, 0).Press("A")
	game.Find("name:Player").Expect().ToSatisfy("velocity.x > 0 and not is_on_floor()")
}

// A wait in one game runs the frames of both.
func ExampleTogether() {
	var t *testing.T // The test's own.
	host, guest := stagehand.Launch(t, "../game"), stagehand.Launch(t, "../game")
	stagehand.Together(host, guest)
	host.Find("text:Host").Click()
	guest.Find("text:Join").Click()
	host.Find("group:players").Expect().ToHaveCount(2)
}
