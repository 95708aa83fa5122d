package mcp_test

import (
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestPerceptionTools(t *testing.T) {
	t.Parallel()
	c := launched(t, "perception", obj{"headless": nil, "allow_unsafe": false})
	first := func(arguments obj) any { return c.ok("godot_check_3d", arguments)["found"].([]any)[0] }
	assert.Equal(t, obj{"checked": 4.0, "counts": obj{}, "found": []any{}, "omitted": 0.0}, c.ok("godot_check_3d", obj{"kind": "overlaps"}))
	c.ok("godot_set_property", obj{"selector": "name:Hero", "property": "position.y", "value": 0.25})
	assert.Equal(t, obj{
		"path": "/root/Main/Hero", "class": "CharacterBody3D", "position": obj{"x": 2.0, "y": 0.25, "z": 0.0},
		"state": "overlapping", "other": "/root/Main/Floor", "distance": 0.25,
	}, first(obj{"kind": "overlaps"}))
	c.ok("godot_set_property", obj{"selector": "name:Hero", "property": "position.y", "value": 2})
	assert.Subset(t, first(obj{"kind": "floating"}), obj{"path": "/root/Main/Hero", "state": "floating"})
	assert.Equal(t, []any{}, c.ok("godot_check_3d", obj{"kind": "floating", "tolerance": 2})["found"])
	assert.Subset(t, first(obj{"kind": "in_view", "selector": "name:Behind"}), obj{"state": "occluded"})
	assert.Subset(t, first(obj{"kind": "unlit", "selector": "name:Sheltered"}), obj{"other": "/root/Main/Roof"})
	assert.Len(t, c.ok("godot_check_3d", obj{"kind": "in_view", "limit": 2})["found"], 2)
	c.fails("godot_check_3d", obj{"kind": "unlit", "selector": "name:Camera"}, "no visible mesh that takes light")
	c.fails("godot_check_3d", obj{"kind": "unlit", "tolerance": 1}, "tolerance is for")

	picture := c.call("godot_debug_screenshot", obj{"view": "overdraw"})
	require.False(t, picture.IsError, textOf(picture))
	assert.Equal(t, "image/png", picture.Content[0].(*sdk.ImageContent).MIMEType)
	c.fails("godot_debug_screenshot", obj{"view": "wireframe"}, "renderer_unavailable", "Compatibility")
}
