package demos

import (
	"bytes"
	"image/png"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/godot-stagehand/godot-stagehand/internal/gametest"
	"github.com/godot-stagehand/godot-stagehand/visual"
)

func TestTheTypeScriptClientPlaysDodge(t *testing.T) {
	t.Parallel()
	type obj = map[string]any
	played := gametest.PlayInTypeScript(t,
		gametest.Call{Name: "godot_launch", Arguments: obj{"project_path": demo(t, dodge), "clock": "lockstep"}},
		gametest.Call{Name: "godot_click", Arguments: obj{"selector": "text:Start"}},
		gametest.Call{Name: "godot_press_action", Arguments: obj{"action": "move_right", "hold_ms": 250}},
		gametest.Call{Name: "godot_wait_for_property", Arguments: obj{"selector": "name:ScoreLabel", "property": "text", "operator": "equals", "expected_value": "3"}},
		gametest.Call{Name: "godot_screenshot"})
	picture, err := png.Decode(bytes.NewReader(played.Results[4].Content[0].Data))
	require.NoError(t, err)

	game := launch(t, dodge)
	game.Find("text:Start").Click()
	game.Hold("move_right", 250*time.Millisecond)
	game.Find("name:ScoreLabel").Expect().ToHaveText("3")
	diff := visual.Compare(game.Screenshot(), picture)
	assert.True(t, diff.Match(), "the same play from Go gives another picture: %v", diff)
}
