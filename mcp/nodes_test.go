package mcp_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestReadingTheTree(t *testing.T) {
	t.Parallel()
	c := launched(t, "menu", nil)

	state := c.ok("godot_get_game_state", nil)
	assert.Subset(t, state, obj{"current_scene": "res://main.tscn", "connected": true, "fps": 60.0, "paused": false, "physics_ticks": c.get("name:Main", "ticks")})
	assert.Equal(t, c.get("/root", "size"), state["window_size"])

	tree := c.ok("godot_get_tree", obj{"root_path": "/root/Main", "max_depth": 1, "include_properties": []string{"position", "owner", "script"}})
	assert.Subset(t, tree, obj{"name": "Main", "class": "Node", "path": "/root/Main", "count": 17.0})
	assert.NotContains(t, tree, "properties")
	assert.Equal(t, obj{"name": "Swatch", "class": "ColorRect", "path": "/root/Main/Swatch", "properties": obj{
		"position": obj{"x": 300.0, "y": 100.0}, "owner": obj{"name": "Main", "class": "Node", "path": "/root/Main"},
	}}, tree["children"].([]any)[3])
	c.fails("godot_get_tree", obj{"root_path": "/root/Mian"}, "get_tree failed: ", "(code=node_not_found", `did you mean "Main"?`)

	for selector, count := range map[string]float64{
		"text:start": 3, "text=Start": 2, "text=GREETING": 1, "text=Hello": 1, "text:[b]*": 1, "class:Button >> text:Start": 0,
		"class:Nothing": 0, "text:Your email": 0, "group:enemies": 2, "meta:team=r*": 1, "role:check_box": 1, "Main/Menu >> Load": 1,
	} {
		found := c.ok("godot_find_nodes", obj{"selector": selector, "limit": 1})
		assert.Equal(t, count, found["count"], selector)
		assert.Len(t, found["nodes"], int(min(count, 1)), selector)
	}

	access := c.ok("godot_get_accessibility_tree", obj{"root_path": "/root/Main/Menu/Sound"})
	assert.Equal(t, []any{obj{
		"role": "check_box", "name": "Sound", "value": "", "description": "", "path": "/root/Main/Menu/Sound", "class": "CheckBox", "children": []any{},
		"state": obj{"hidden": false, "focused": false, "focusable": true, "disabled": false, "pressed": false, "checked": false},
	}}, access["nodes"])

	assert.Equal(t, obj{"value": "Back1", "type": "StringName"}, c.ok("godot_get_property", obj{"selector": "text=Back", "property": "name"}))
	c.fails("godot_get_property", obj{"selector": "name:Start", "property": "txet"}, `(code=property_not_found, selector="name:Start") — did you mean "text"?`)
	c.fails("godot_get_property", obj{"selector": "name:Strat", "property": "text"}, "code=node_not_found", "/root/Main/Menu/Start")
	c.fails("godot_get_property", obj{"selector": "name:Main", "property": "script.source_code"}, "code=not_supported")

	c.fails("godot_change_scene", obj{"scene_path": "res://othre.tscn"}, "code=scene_not_found", "res://other.tscn")
	assert.Equal(t, obj{"success": true, "previous_scene": "res://main.tscn", "new_scene": "res://other.tscn"}, c.ok("godot_change_scene", obj{"scene_path": "res://other.tscn"}))
	assert.Equal(t, "res://other.tscn", c.ok("godot_get_game_state", nil)["current_scene"])
}

func TestValuesInAndOut(t *testing.T) {
	t.Parallel()
	c := launched(t, "values", nil)
	for _, tc := range []struct {
		property   string
		sent, read any
	}{
		{"position", obj{"x": 0.1, "y": 2}, obj{"x": 0.1, "y": 2.0}},
		{"position", []int{3, 4}, obj{"x": 3.0, "y": 4.0}},
		{"position", `{"x":5,"y":6}`, obj{"x": 5.0, "y": 6.0}},
		{"position.x", 7, 7.0},
		{"modulate", []float64{1, 0.5, 0, 1}, obj{"r": 1.0, "g": 0.5, "b": 0.0, "a": 1.0}},
		{"whole", "12", 12.0},
		{"visible", "false", false},
		{"label", "12", "12"},
		{"label", 13, "13"},
		{"points", []any{[]int{1, 2}}, []any{obj{"x": 1.0, "y": 2.0}}},
		{"stock", obj{"gold": 3}, obj{"gold": 3.0}},
		{"anything", obj{"a": []any{nil, true}}, obj{"a": []any{nil, true}}},
		{"anything", nil, nil},
	} {
		before := c.get("name:Main", tc.property)
		assert.Equal(t, obj{"success": true, "previous_value": before}, c.ok("godot_set_property", obj{"selector": "name:Main", "property": tc.property, "value": tc.sent}))
		assert.Equal(t, tc.read, c.get("name:Main", tc.property), tc.property)
	}
	for property, value := range (obj{"whole": 1.5, "position": obj{"x": 1}, "modulate": []int{1, 1, 1}, "real": "abc", "visible": nil}) {
		c.fails("godot_set_property", obj{"selector": "name:Main", "property": property, "value": value}, "code=invalid_value")
	}
	c.fails("godot_set_property", obj{"selector": "name:Main", "property": "health", "value": 99}, "the write did not take", "10")

	for expression, want := range (obj{
		"Rect2(1, 2, 3, 4)": obj{"x": 1.0, "y": 2.0, "width": 3.0, "height": 4.0}, "get_canvas_item()": "RID", `^"a/b"`: "a/b",
		"[NAN, -INF]": []any{"nan", "-inf"}, "PackedByteArray([1])": []any{1.0}, "{ 1: null }": obj{"1": nil},
		"Transform2D()": obj{"x": obj{"x": 1.0, "y": 0.0}, "y": obj{"x": 0.0, "y": 1.0}, "origin": obj{"x": 0.0, "y": 0.0}},
	}) {
		assert.Equal(t, want, c.eval("name:Main", expression), expression)
	}
	assert.Equal(t, obj{"value": 3.0, "type": "int"}, c.ok("godot_evaluate", obj{"expression": "1 + 2"}))
	c.fails("godot_evaluate", obj{"expression": "1 +"}, "code=evaluation_failed")

	call := func(method string, arguments ...any) obj {
		return obj{"selector": "name:Main", "method": method, "args": arguments}
	}
	assert.Equal(t, obj{"success": true, "return_value": 5.0}, c.ok("godot_call_method", call("add", 2, 3)))
	assert.Equal(t, "done", c.ok("godot_call_method", call("later", 5))["return_value"])
	assert.Equal(t, []any{obj{"node_path": "/root", "return_value": "root"}, obj{"node_path": "/root/Main", "return_value": "Main"}},
		c.ok("godot_call_method", obj{"selector": "class:Node", "method": "get_name", "allow_multiple": true})["results"])
	c.ok("godot_call_method", call("set_position", obj{"x": 1, "y": 2.5}))
	c.ok("godot_call_method", call("translate", []int{1, 1}))
	assert.Equal(t, obj{"x": 2.0, "y": 3.5}, c.get("name:Main", "position"))
	c.fails("godot_call_method", call("translate", obj{"x": 1, "z": 1}), "code=invalid_params")
	assert.Equal(t, "done", c.ok("godot_call_method", call("later", 600))["return_value"])
	c.fails("godot_call_method", call("ad"), "code=method_not_found")
	c.fails("godot_call_method", call("add", "x"), "code=invalid_params")
	c.fails("godot_call_method", call("queue_free"), "is blocked")
}

func TestCodeNeedsAllowUnsafe(t *testing.T) {
	t.Parallel()
	c := launched(t, "values", obj{"allow_unsafe": false})
	c.fails("godot_evaluate", obj{"expression": "1"}, "unsafe methods are disabled")
	c.fails("godot_call_method", obj{"selector": "name:Main", "method": "add", "args": []int{1}}, "allow_unsafe")
	c.fails("godot_set_property", obj{"selector": "name:Main", "property": "script", "value": nil}, "protected")
}
