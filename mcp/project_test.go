package mcp_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/godot-stagehand/godot-stagehand/mcp"
)

func TestAProjectIsBuiltAndMendedWithTheFileTools(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "project.godot"), []byte("config_version=5\n"), 0o666))
	c := serveIn(t, &mcp.Session{Profile: mcp.Trusted}, mcp.ProjectOperations())
	in := func(arguments obj) obj { arguments["project_path"] = dir; return arguments }
	main := func(arguments obj) obj { arguments["scene_path"] = "main.tscn"; return in(arguments) }

	const script = "extends Control\n@export var big := 0\nfunc _ready():\n\t$Box/Go.pressed.emit()\nfunc _go(word):\n\tprint(word, big, $Box/Go.text, $Box/Go.get_groups())\n\tget_node(\"Gone\")\n"
	c.ok("write_script", in(obj{"script_path": "res://main.gd", "content": script}))
	c.fails("write_script", in(obj{"script_path": "main.gd", "content": ""}), "confirm_required")
	c.ok("create_scene", main(obj{"root_name": "Main", "root_type": "Control"}))
	c.fails("create_scene", main(obj{"root_name": "Main", "root_type": "Control"}), "exists already")
	c.fails("create_scene", main(obj{"root_name": "Main", "root_type": "Control", "overwrite": true}), "confirm_required")
	c.ok("create_scene", in(obj{"scene_path": "box.tscn", "root_name": "Box", "root_type": "VBoxContainer"}))
	c.ok("create_scene", in(obj{"scene_path": "heir.tscn", "root_name": "Heir", "root_type": "res://box.tscn"}))
	c.ok("create_resource", in(obj{"resource_path": "flat.tres", "type": "StyleBoxFlat"}))
	c.ok("set_resource_properties", in(obj{"resource_path": "flat.tres", "properties": obj{"bg_color": []int{1, 0, 0}}}))
	assert.Equal(t, obj{"bg_color": "Color(1, 0, 0, 1)"}, c.ok("read_resource", in(obj{"resource_path": "flat.tres"}))["properties"])
	c.ok("set_node_properties", main(obj{"node_path": ".", "properties": obj{"script": "res://main.gd", "big": "9007199254740993"}}))
	c.ok("instance_scene", main(obj{"parent_path": ".", "name": "Box", "instance_path": "heir.tscn"}))

	button := main(obj{"parent_path": ".", "name": "First", "type": "Button", "properties": obj{"alignment": 99}})
	c.fails("add_node", button, "invalid_value", "res://main.tscn:", "1 (Center)")
	button["properties"], button["dry_run"] = obj{"text": "Play", "theme_override_styles/normal": "res://flat.tres"}, true
	assert.Contains(t, c.ok("add_node", button)["diff"], "+text = \"Play\"\n")
	button["dry_run"], button["expected_revision"] = false, c.ok("read_scene", main(obj{}))["revision"]
	added := c.ok("add_node", button)
	data, err := os.ReadFile(filepath.Join(dir, "main.tscn"))
	require.NoError(t, err)
	assert.Equal(t, fmt.Sprintf("%x", sha256.Sum256(data)), added["revision"])

	link := func(from string) obj {
		return main(obj{"from_path": from, "signal": "pressed", "to_path": ".", "method": "_go"})
	}
	bound := link("First")
	bound["binds"] = []string{"said "}
	c.ok("connect_signal", bound)
	c.ok("set_node_groups", main(obj{"node_path": "First", "groups": []string{"menu"}}))
	c.ok("copy_node", main(obj{"node_path": "First", "name": "Second"}))
	c.ok("disconnect_signal", link("First"))
	c.ok("remove_node", main(obj{"node_path": "First"}))
	c.ok("rename_node", main(obj{"node_path": "Second", "name": "Go"}))
	assert.Equal(t, "Box/Go", c.ok("move_node", main(obj{"node_path": "Go", "parent_path": "Box"}))["node_path"])
	c.ok("set_settings", in(obj{"settings": obj{"application/run/main_scene": `"res://main.tscn"`}}))
	assert.Contains(t, c.ok("read_settings", in(obj{}))["settings"], "application/run/main_scene")
	listed := c.ok("list_project", in(obj{}))
	assert.Equal(t, []any{"res://main.tscn", []any{"res://main.gd"}}, []any{listed["main_scene"], listed["scripts"]})

	ran := c.ok("run_headless", in(obj{"timeout_ms": 100}))
	assert.Equal(t, "timeout", ran["ended"])
	assert.Contains(t, ran["output"], `said 9007199254740993Play[&"menu"]`)
	require.Len(t, ran["errors"], 1)
	assert.Subset(t, ran["errors"].([]any)[0], obj{"file": "res://main.gd", "line": 7.0})
	c.ok("edit_script", in(obj{"script_path": "main.gd", "old_text": "\tget_node(\"Gone\")\n", "new_text": ""}))
	assert.NotContains(t, c.ok("read_script", in(obj{"script_path": "main.gd"}))["content"], "Gone")
	assert.Equal(t, obj{"ok": true, "files": 5.0, "problems": []any{}}, c.ok("check_project", in(obj{})))

	serveIn(t, &mcp.Session{}, mcp.ProjectOperations()).fails("delete_file", in(obj{"file_path": "flat.tres", "confirm": true}), "forbidden")
	c.fails("delete_file", in(obj{"file_path": "flat.tres"}), "confirm_required")
	assert.Len(t, c.ok("delete_file", in(obj{"file_path": "flat.tres", "confirm": true}))["notes"], 1)
	assert.NoFileExists(t, filepath.Join(dir, "flat.tres"))
}

func TestDescribeClass(t *testing.T) {
	t.Parallel()
	c := serveIn(t, &mcp.Session{}, mcp.ProjectOperations())
	timer := c.ok("describe_class", obj{"class_name": "Timer"})
	assert.Equal(t, []any{"Node", "Object"}, timer["inherits"])
	assert.Contains(t, timer["properties"], obj{"name": "wait_time", "type": "float"})
	member := c.ok("describe_class", obj{"class_name": "Timer", "member": "queue_free"})
	assert.Equal(t, "Node", member["class_name"])
	assert.Contains(t, member["member"].(obj)["doc"], "deleted")
	c.fails("describe_class", obj{"class_name": "Timmer"}, `did you mean "Timer"`)
}
