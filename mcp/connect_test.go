package mcp_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/godot-stagehand/godot-stagehand/godotproc"
	"github.com/godot-stagehand/godot-stagehand/internal/gametest"
)

func TestConnecting(t *testing.T) {
	port, c := gametest.Running(t, "testdata/menu", godotproc.Headless, "STAGEHAND_INSTANCE_TOKEN=left"), serve(t)
	c.fails("godot_connect", obj{"port": port, "auth_token": "wrong"}, "token")
	for range 2 {
		text := textOf(c.call("godot_connect", obj{"port": port, "auth_token": gametest.Token}))
		assert.Contains(t, text, `"instance_token":"left"`)
		assert.NotContains(t, text, gametest.Token)
		assert.Subset(t, c.ok("godot_status", nil)["instances"].([]any)[0], obj{"state": "connected", "launched": false, "port": float64(port)})
		c.ok("godot_click", obj{"selector": "text=Start"})
		c.fails("godot_evaluate", obj{"expression": "1"}, "STAGEHAND_ALLOW_UNSAFE")
	}
	assert.Equal(t, 2.0, c.get("name:Main", "starts"))
	c.ok("godot_disconnect", obj{"instance_id": "default"})

	t.Setenv("STAGEHAND_MULTI", "1")
	c.fails("godot_connect", obj{"auth_token": gametest.Token}, "port is required")
}

func TestATokenThatTheGamePrintsIsMasked(t *testing.T) {
	t.Parallel()
	c := serve(t)
	c.call("godot_connect", obj{"port": gametest.Running(t, "testdata/attach", godotproc.Headless), "auth_token": gametest.Token})
	c.ok("godot_set_property", obj{"selector": "meta:complaint", "property": "complaint", "value": "it is " + gametest.Token})
	assert.Subset(t, c.ok("godot_get_diagnostics", nil)["errors"].([]any)[0], obj{"text": "it is [token]"})
}
