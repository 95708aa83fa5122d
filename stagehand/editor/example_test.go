package editor_test

import (
	"context"
	"log"
	"testing"

	"github.com/godot-stagehand/godot-stagehand/stagehand"
	"github.com/godot-stagehand/godot-stagehand/stagehand/editor"
)

// A test of a plugin whose dock counts the scene's lights.
func ExampleLaunch() {
	var t *testing.T // The test's own.
	ed := editor.Launch(t, "testdata/tools", stagehand.Scene("res://level.tscn"))
	ed.Apply(editor.AddNode(".", "Lamp", "PointLight2D", editor.Props{"position": "Vector2(40, 8)"}))
	ed.Find("name:LightDock >> text:Count").Click()
	ed.Find("name:LightDock >> name:Total").Expect().ToHaveText("1")
}

// A program works in the editor that a person has open.
func ExampleAttach() {
	ctx := context.Background()
	instance, err := editor.Attach(ctx, "../game")
	if err != nil {
		log.Fatal(err)
	}
	defer instance.Close()

	if err := instance.Try(ctx, func(ed *editor.Editor) { ed.Apply(editor.RenameNode("Lamp", "Torch")) }); err != nil {
		log.Print(err)
	}
}
