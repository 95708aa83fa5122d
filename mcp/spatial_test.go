package mcp_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// pathsIn returns the path of each entry of a list in a result.
func pathsIn(result obj, list string) (paths []any) {
	for _, entry := range result[list].([]any) {
		paths = append(paths, entry.(obj)["path"])
	}
	return paths
}

// walk moves the enemy Far down by a pixel on each frame, until it is at y.
func (c client) walk(y int) {
	c.t.Helper()
	c.ok("godot_set_property", obj{"selector": "name:Far", "property": "pace", "value": obj{"x": 0, "y": 1}})
	c.ok("godot_wait_for_property", obj{"selector": "name:Far", "property": "position.y", "operator": "equals", "expected_value": y})
}

func TestSpatialTools(t *testing.T) {
	t.Parallel()
	c := launched(t, "understanding", nil)
	c.callMain("build_2d")
	c.callMain("build_3d")

	summary := c.ok("godot_spatial_snapshot", nil)
	assert.Subset(t, summary, obj{"count": 21.0, "omitted": 21.0, "groups": obj{"counts": obj{"enemies": 2.0}}})
	assert.NotContains(t, summary, "nodes")
	enemies := c.ok("godot_spatial_snapshot", obj{"selector": "group:enemies", "properties": []string{"health"}})
	assert.Equal(t, []any{"/root/Main/Far", "/root/Main/Close"}, pathsIn(enemies, "nodes"))
	c.fails("godot_spatial_snapshot", obj{"properties": []string{"helth"}}, "property_not_found")
	c.fails("godot_spatial_snapshot", obj{"properties": []string{"script"}}, "protected")

	started := c.ok("godot_watch", obj{"action": "start", "selector": "group:enemies", "condition": "health < 3"})
	assert.Equal(t, 2.0, started["matched"])
	moves := c.ok("godot_watch", obj{"action": "start", "selector": "name:Far", "property": "position.y"})["watch_id"]
	c.walk(12)
	assert.Equal(t, []any{obj{
		"frame": started["frame"].(float64) + 10, "args": []any{true, obj{"name": "Far", "class": "CharacterBody2D", "path": "/root/Main/Far"}, 2.0},
	}}, c.ok("godot_watch", obj{"action": "read", "watch_id": started["watch_id"]})["events"])
	assert.Subset(t, c.ok("godot_watch", obj{"action": "read", "watch_id": moves, "offset": 2, "limit": 3}), obj{"count": 12.0, "omitted": 9.0, "next_offset": 5.0})
	c.ok("godot_watch", obj{"action": "stop", "watch_id": moves})
	c.fails("godot_watch", obj{"action": "read", "watch_id": moves}, "no such watch")
	c.fails("godot_watch", obj{"action": "start", "selector": "name:Far"}, "give one of")
	c.fails("godot_watch", obj{"action": "start", "selector": "name:Far", "condition": "_hidden<1"}, "protected")

	assert.Equal(t, []any{obj{
		"path": "/root/Main/Far", "before": obj{"health": 3.0, "global_position": obj{"x": 200.0, "y": 0.0}}, "after": obj{"health": 2.0, "global_position": obj{"x": 200.0, "y": 12.0}},
	}}, c.ok("godot_spatial_changes", obj{"selector": "group:enemies"})["changed"])

	found := func(query obj) []any { return pathsIn(c.ok("godot_spatial_query", query), "hits") }
	assert.Equal(t, []any{"/root/Main/Close"}, found(obj{"kind": "nearest", "from_node": "name:Player", "selector": "group:enemies", "limit": 1}))
	assert.Equal(t, []any{"/root/Main/Crate12"}, found(obj{"kind": "radius", "from": obj{"x": 0, "y": 0, "z": -11}, "radius": 2, "selector": "name:Crate*"}))
	assert.Equal(t, []any{"/root/Main/Zone", "/root/Main/Wall"}, found(obj{"kind": "ray", "from_node": "name:Player", "to": obj{"x": 150, "y": 0}}))
	c.fails("godot_spatial_query", obj{"kind": "radius", "from_node": "name:Player"}, "radius is required")
	c.fails("godot_spatial_query", obj{"kind": "nearest", "from_node": "name:Playr"}, "node_not_found")

	born := c.ok("godot_watch", obj{"action": "start", "selector": "name:Main", "signal_name": "child_entered_tree"})["watch_id"]
	c.callMain("spawn", "New")
	assert.Equal(t, 1.0, c.ok("godot_watch", obj{"action": "read", "watch_id": born})["count"])

	texts := c.ok("godot_watch", obj{"action": "start", "selector": "name:Score", "property": "text"})["watch_id"]
	c.ok("godot_set_property", obj{"selector": "name:Score", "property": "text", "value": strings.Repeat("9", 2000)})
	assert.Contains(t, textOf(c.call("godot_watch", obj{"action": "read", "watch_id": texts})), "99... (cut short)")
}
