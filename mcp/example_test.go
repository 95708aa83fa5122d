package mcp_test

import (
	"context"
	"log"
	"os"

	"github.com/godot-stagehand/godot-stagehand/mcp"
	"github.com/godot-stagehand/godot-stagehand/stagehand"
)

// A server with the game's tools, and one of your own.
func ExampleServe() {
	type buyArgs struct {
		Item string `json:"item" need:"" doc:"Its name in the shop."`
	}
	buy := mcp.OnGame(mcp.Operation{Tool: "buy", Doc: "Buy an item in the shop."},
		func(_ *mcp.Call, game *stagehand.Game, a buyArgs) (any, error) {
			game.Find("name:Shop").Select(a.Item)
			game.Find("text=Buy").Click()
			return mcp.Fields{"coins": game.Find("name:Purse").Get("coins")}, nil
		})
	if err := mcp.Serve(context.Background(), os.Stdin, os.Stdout, append(mcp.Operations(), buy)); err != nil {
		log.Fatal(err)
	}
}
