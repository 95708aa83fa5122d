package project_test

import (
	"context"
	"fmt"
	"log"
	"testing"

	"github.com/godot-stagehand/godot-stagehand/stagehand/project"
)

func ExampleCheck() {
	var t *testing.T // The test's own.
	project.Check(t, "../game")
}

// An edit can be looked at before it is made.
func ExampleProject_AddNode() {
	p, err := project.Open("../game")
	if err != nil {
		log.Fatal(err)
	}
	change, err := p.AddNode(context.Background(), "res://level.tscn", ".", project.NewNode{
		Name: "Lamp", Type: "PointLight2D", Properties: project.Properties{"position": "Vector2(40, 8)"},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(change.Diff())
	if err := change.Apply(); err != nil {
		log.Fatal(err)
	}
}
