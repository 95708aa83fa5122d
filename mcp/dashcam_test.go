package mcp_test

import (
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
)

func TestDashcamTools(t *testing.T) {
	t.Chdir(t.TempDir())
	c := launched(t, "understanding", obj{"headless": nil})
	c.callMain("build_2d")
	c.fails("godot_dashcam_query", nil, "not running")
	start := c.ok("godot_dashcam", obj{"action": "start", "selector": "group:enemies", "properties": []string{"health"}})["frame"].(float64)
	c.walk(25)
	c.ok("godot_dashcam", obj{"action": "mark", "name": "nearly"})
	c.ok("godot_wait_for_node", obj{"selector": "name:Far", "state": "removed"})
	c.ok("godot_dashcam", obj{"action": "stop"})

	saved := c.ok("godot_dashcam", obj{"action": "save", "name": "fall", "gif": true})
	assert.FileExists(t, "stagehand-clips/fall.clip.json")
	assert.FileExists(t, saved["gif"].(string))
	c.fails("godot_dashcam", obj{"action": "save", "name": "fall"}, "already exists")
	c.fails("godot_dashcam", obj{"action": "save", "name": "../fall"}, "not a name")
	c.fails("godot_dashcam_query", obj{"clip": "../fall"}, "not a name")

	for clip, c := range map[string]client{"": c, "fall": serve(t)} {
		ask := func(query obj) obj {
			query["clip"] = clip
			return c.ok("godot_dashcam_query", query)
		}
		assert.Subset(t, ask(obj{}), obj{"nodes": []any{"/root/Main/Close", "/root/Main/Far"}, "pictures": 3.0, "markers": []any{
			obj{"frame": start + 25, "label": "nearly", "source": "client"}, obj{"frame": start + 30, "label": "Far died", "source": "game"},
		}})
		assert.Subset(t, ask(obj{"kind": "state", "frame": start + 12, "node": "Far"})["nodes"].([]any)[0].(obj)["values"], obj{"health": 2.0})
		assert.Subset(t, ask(obj{"kind": "track", "node": "Far", "from_frame": start + 5, "limit": 1}), obj{"omitted": 25.0, "points": []any{
			obj{"frame": start + 5, "path": "/root/Main/Far", "value": obj{"x": 200.0, "y": 5.0}},
		}})
		assert.Equal(t, []any{obj{"path": "/root/Main/Far", "from": start + 20, "to": start + 29}}, ask(obj{"kind": "when", "condition": "health == 1"})["spans"])
		assert.Equal(t, []any{"fall"}, ask(obj{"kind": "clips"})["clips"])
		picture := c.call("godot_dashcam_query", obj{"kind": "picture", "clip": clip})
		assert.Equal(t, "image/jpeg", picture.Content[0].(*sdk.ImageContent).MIMEType)
		c.fails("godot_dashcam_query", obj{"kind": "state", "frame": 9999, "clip": clip}, "not in the clip")
	}
}
