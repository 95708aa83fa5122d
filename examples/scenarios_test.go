package examples

import (
	"testing"

	"github.com/godot-stagehand/godot-stagehand/mcp/scenario"
)

// Each JSON file is a subtest. The same files run with "godot-stagehand run".
func TestScenarios(t *testing.T) { scenario.Run(t, "scenarios/*.json") }
