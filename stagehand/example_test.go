package stagehand_test

import (
	"context"
	"errors"
	"fmt"
	"log"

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
