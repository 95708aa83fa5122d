package cli

import (
	"os"
	"path/filepath"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The bug is that the count goes down.
const counter = `extends Control

var count := 0


func _on_add_pressed() -> void:
	count -= 1
	$Count.text = str(count)
`

func TestAnAgentBuildsPlaysAndFixesAGame(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "project.godot"), []byte("config_version=5\n"), 0o666))
	session, _ := served(t, "--tools", "all", "--audit-log", filepath.Join(t.TempDir(), "audit.jsonl"))
	call := func(tool string, arguments obj) (text string, failed bool) {
		arguments["project_path"] = dir
		result, err := session.CallTool(t.Context(), &sdk.CallToolParams{Name: tool, Arguments: arguments})
		require.NoError(t, err)
		return result.Content[0].(*sdk.TextContent).Text, result.IsError
	}
	ok := func(tool string, arguments obj) string {
		t.Helper()
		text, failed := call(tool, arguments)
		require.False(t, failed, text)
		return text
	}

	ok("write_script", obj{"script_path": "main.gd", "content": counter})
	ok("create_scene", obj{"scene_path": "main.tscn", "root_name": "Main", "root_type": "Node"})
	add := func(parent, name, class string, more obj) {
		more["scene_path"], more["parent_path"], more["name"], more["type"] = "res://main.tscn", parent, name, class
		ok("add_node", more)
	}
	add(".", "Counter", "Control", obj{"script_path": "main.gd"})
	add("Counter", "Add", "Button", obj{"properties": obj{"text": `"Add one"`}})
	add("Counter", "Count", "Label", obj{"properties": obj{"text": `"0"`, "position": "Vector2(0, 60)"}})
	ok("connect_signal", obj{"scene_path": "main.tscn", "signal": "pressed", "from_path": "Counter/Add", "to_path": "Counter", "method": "_on_add_pressed"})
	ok("set_settings", obj{"settings": obj{"application/run/main_scene": `"res://main.tscn"`}})
	assert.Contains(t, ok("check_project", obj{}), `"ok":true`)

	play := func() (string, bool) {
		ok("godot_launch", obj{"clock": "lockstep", "headless": true})
		ok("godot_click", obj{"selector": "text:Add one"})
		return call("godot_wait_for_property", obj{"selector": "name:Count", "property": "text", "operator": "equals", "expected_value": "1"})
	}
	text, failed := play()
	assert.True(t, failed)
	assert.Contains(t, text, `it is "-1"`)

	assert.Contains(t, ok("read_script", obj{"script_path": "main.gd"}), "count -= 1")
	ok("edit_script", obj{"script_path": "main.gd", "old_text": "count -= 1", "new_text": "count += 1"})
	text, failed = play()
	assert.False(t, failed, text)
}
