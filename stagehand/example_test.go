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
