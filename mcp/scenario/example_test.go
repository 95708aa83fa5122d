package scenario_test

import (
	"context"
	"log"
	"os"
	"testing"

	"github.com/godot-stagehand/godot-stagehand/mcp/scenario"
)

func ExampleRun() {
	var t *testing.T // The test's own.
	scenario.Run(t, "scenarios/*.json")
}

// A program that is not a test gets the outcome as a report.
func ExampleScenario_Execute() {
	s, err := scenario.Load("scenarios/menu.json")
	if err != nil {
		log.Fatal(err)
	}
	report := s.Execute(context.Background(), scenario.Options{OutDir: "reports", Progress: os.Stderr})
	if err := report.Err(); err != nil {
		log.Fatal(err)
	}
}
