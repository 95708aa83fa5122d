package mcp_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/godot-stagehand/godot-stagehand/internal/editors"
	"github.com/godot-stagehand/godot-stagehand/internal/gametest"
	"github.com/godot-stagehand/godot-stagehand/mcp"
)

func TestEditorTools(t *testing.T) {
	t.Parallel()
	dir := gametest.Copy(t, "testdata/workshop")
	c := serveIn(t, &mcp.Session{Profile: mcp.Trusted}, mcp.EditorOperations())
	text := func(tool string, arguments obj) string {
		result := c.call(tool, arguments)
		require.False(t, result.IsError, textOf(result))
		return textOf(result)
	}
	get := func(node, name string) any {
		return c.ok("editor_get_properties", obj{"node_path": node, "names": []string{name}})["properties"].(obj)[name]
	}
	c.fails("editor_ping", obj{"project_path": dir}, "editor_launch")
	assert.Equal(t, "res://level.tscn", c.ok("editor_launch", obj{"project_path": dir})["scene"])
	c.fails("editor_launch", obj{"project_path": dir}, "already has")
	assert.Contains(t, text("editor_list", nil), dir)

	assert.Equal(t, true, c.ok("editor_create_scene", obj{"scene_path": "menu.tscn", "root_name": "Menu", "root_type": "Node2D"})["changed"])
	empty := c.ok("editor_get_scene_tree", nil)["revision"]
	add := obj{"parent_path": ".", "name": "Go", "type": "Button", "properties": obj{"text": "Go", "position": "Vector2(4, 5)", "z_index": 2}, "dry_run": true}
	assert.Equal(t, empty, c.ok("editor_add_node", add)["revision"])
	add["dry_run"], add["expected_revision"] = false, empty
	handle := c.ok("editor_add_node", add)["outcomes"].([]any)[0].(obj)["handle"].(string)
	c.fails("editor_remove_node", obj{"node_path": "Go", "expected_revision": empty}, "code=conflict", "editor_get_scene_tree")
	c.fails("editor_remove_node", obj{"node_path": "Goo"}, "code=node_not_found", `did you mean "Go"?`)
	assert.Equal(t, empty, c.ok("editor_undo", nil)["revision"])
	c.ok("editor_redo", nil)
	c.ok("editor_rename_node", obj{"node_path": handle, "name": "Start"})
	c.ok("editor_instance_scene", obj{"instance_path": "coin.tscn"})
	c.ok("editor_move_node", obj{"node_path": handle, "parent_path": "Coin"})
	c.ok("editor_set_properties", obj{"node_path": ".", "script_path": "level.gd", "properties": obj{"speed": "3"}})
	connection := obj{"node_path": handle, "signal": "pressed", "target_path": ".", "method": "_on_timeout"}
	c.ok("editor_connect_signal", connection)
	c.ok("editor_add_to_group", obj{"node_path": handle, "group": "buttons"})
	c.ok("editor_copy_node", obj{"node_path": handle, "name": "Again"})
	c.ok("editor_disconnect_signal", connection)
	c.ok("editor_remove_from_group", obj{"node_path": handle, "group": "buttons"})
	c.ok("editor_remove_node", obj{"node_path": handle})
	c.fails("editor_batch", obj{"edits": []obj{{"op": "call", "node_path": ".", "method": "hide"}}}, "must be one of")
	c.ok("editor_batch", obj{"edits": []obj{
		{"op": "add_node", "type": "Gauge"},
		{"op": "add_node", "type": "CollisionShape2D", "name": "Shape", "properties": obj{"shape": obj{"$new": "CircleShape2D", "radius": 4}}},
	}})
	assert.Equal(t, "4.0", get("Shape", "shape:radius"))
	assert.Contains(t, text("editor_set_properties", obj{"node_path": "Gauge", "properties": obj{"level": -1}}), "the level is negative")

	call := obj{"node_path": "Gauge", "method": "fill", "args": []int{3}}
	c.fails("editor_call_method", call, "code=confirm_required")
	call["confirm"] = true
	assert.Contains(t, text("editor_call_method", call), `"value":"2"`)
	assert.Contains(t, text("editor_run_script", obj{"source": "func run(scene): return scene.get_child_count()", "confirm": true}), `"value":"3"`)

	c.fails("editor_close", nil, "unsaved changes in res://menu.tscn")
	c.fails("editor_close_scene", obj{"discard": true}, "code=confirm_required")
	c.fails("editor_save_scene", obj{"save_as": "hard.tscn", "overwrite": true}, "code=confirm_required")
	require.NoError(t, os.WriteFile(filepath.Join(dir, "menu.tscn"), []byte("[gd_scene format=3]\n[node name=\"Pulled\" type=\"Node\"]\n"), 0o666))
	c.fails("editor_save_scene", obj{"confirm": true}, "code=conflict", "changed on disk")
	c.fails("editor_save_scene", obj{"overwrite": true}, "code=confirm_required")
	c.ok("editor_save_scene", obj{"overwrite": true, "confirm": true})
	c.ok("editor_save_scene", nil)
	saved, err := os.ReadFile(filepath.Join(dir, "menu.tscn"))
	require.NoError(t, err)
	assert.Regexp(t, `(?s)speed = 3.*name="Again".*groups=\["buttons"\].*text = "Go".*from="Coin/Again"`, string(saved))
	c.ok("editor_close_scene", nil)

	c.ok("editor_create_resource", obj{"resource_path": "ball.tres", "type": "CircleShape2D"})
	c.ok("editor_set_properties", obj{"node_path": "res://ball.tres", "properties": obj{"radius": 2}})
	c.ok("editor_save_resource", obj{"resource_path": "ball.tres"})
	c.ok("editor_rescan", nil)
	assert.Contains(t, text("editor_list_assets", obj{"type": "Shape2D"}), "ball.tres")
	c.fails("editor_delete_file", obj{"file_path": "ball.tres"}, "code=confirm_required")
	c.ok("editor_delete_file", obj{"file_path": "ball.tres", "confirm": true})
	assert.Contains(t, text("editor_describe_class", obj{"type": "Timer"}), "timeout()")

	assert.Equal(t, "res://coin.tscn", c.ok("editor_open_scene", obj{"scene_path": "coin.tscn"})["path"])
	c.ok("editor_select", obj{"scene_path": "level.tscn", "node_paths": []string{"%Hero"}})
	assert.Contains(t, text("editor_get_selection", nil), "World/Hero")
	c.ok("editor_fill", obj{"selector": "name:Counter >> name:Class", "text": "Timer"})
	c.ok("editor_press_key", obj{"key": "Tab"})
	c.ok("editor_click", obj{"selector": "text:Count nodes"})
	assert.Contains(t, text("editor_find", obj{"selector": "name:Counter >> name:Total"}), "2 found")
	assert.IsType(t, &sdk.ImageContent{}, c.call("editor_screenshot", obj{"selector": "text:Count nodes"}).Content[0])

	assert.Equal(t, "res://level.tscn", c.ok("editor_run_scene", nil)["playing"])
	assert.Equal(t, true, c.ok("editor_stop", nil)["stopped"])
	assert.Contains(t, text("editor_get_logs", nil), "res://gauge.gd")
	assert.Equal(t, true, c.ok("editor_close", nil)["closed"])
	assert.Equal(t, false, c.ok("editor_close", nil)["closed"])
}

func TestEditorToolsAttachAndKeepToTheProfile(t *testing.T) {
	t.Parallel()
	dir, process := gametest.OpenEditor(t, "testdata/workshop", "STAGEHAND_ENABLED=1", "STAGEHAND_ALLOW_UNSAFE=1")
	require.Eventually(t, func() bool {
		scenes, _ := editors.OpenScenes(dir)
		return len(scenes) > 0
	}, 2*time.Minute, 50*time.Millisecond)
	c := serveIn(t, &mcp.Session{}, mcp.EditorOperations())
	assert.NotContains(t, c.resource("godot://logs/recent"), "editor")
	assert.EqualValues(t, process.PID(), c.ok("editor_attach", obj{"project_path": dir})["pid"])
	added := c.ok("editor_add_node", obj{"type": "Node"})
	assert.Contains(t, c.resource("godot://logs/recent"), "editor")
	assert.Subset(t, c.resource("godot://scene/current")["tree"], obj{"revision": added["revision"]})
	for tool, arguments := range map[string]obj{
		"editor_run_script": {"source": "x"}, "editor_call_method": {"node_path": ".", "method": "hide"}, "editor_run_scene": nil,
		"editor_delete_file": {"file_path": "hard.tscn"}, "editor_click": {"selector": "text:Break"},
		"editor_fill": {"selector": "name:Class", "text": "a"}, "editor_press_key": {"key": "F5"},
	} {
		c.fails(tool, arguments, "--profile trusted")
	}
	assert.Equal(t, false, c.ok("editor_stop", nil)["stopped"])
	c.ok("editor_close", nil)
	assert.Equal(t, []any{"res://level.tscn"}, c.ok("editor_ping", obj{"project_path": dir})["unsaved"])
}
