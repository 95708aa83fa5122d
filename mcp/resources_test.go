package mcp_test

import (
	"encoding/json"
	"path/filepath"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func (c client) resource(uri string) (data obj) {
	c.t.Helper()
	read, err := c.session.ReadResource(c.t.Context(), &sdk.ReadResourceParams{URI: uri})
	require.NoError(c.t, err)
	require.NoError(c.t, json.Unmarshal([]byte(read.Contents[0].Text), &data))
	return data
}

func TestResources(t *testing.T) {
	t.Parallel()
	c := serve(t)
	listed, err := c.session.ListResources(t.Context(), nil)
	require.NoError(t, err)
	assert.Len(t, listed.Resources, 4)
	assert.Contains(t, c.resource("godot://scene/current")["note"], "no game")
	for uri, words := range map[string]string{"godot://project/info": "project_path", "godot://class/Buton": "Button"} {
		_, err = c.session.ReadResource(t.Context(), &sdk.ReadResourceParams{URI: uri})
		assert.ErrorContains(t, err, words)
	}
	_, err = c.session.ReadResource(t.Context(), &sdk.ReadResourceParams{URI: "godot://class/Buton"})
	assert.ErrorIs(t, err, sdk.ResourceNotFoundError("godot://class/Buton"))

	c.ok("godot_launch", obj{"instance_id": "only", "project_path": filepath.Join(fixtures, "faults"), "headless": true, "extra_args": []string{"warning"}})
	assert.Subset(t, c.resource("godot://scene/current"), obj{"source": "game", "scene": "res://main.tscn"})
	assert.Equal(t, "res://main.tscn", c.resource("godot://project/info")["main_scene"])
	assert.Contains(t, c.resource("godot://project/settings")["settings"], "application/run/main_scene")
	assert.Contains(t, c.resource("godot://logs/recent")["game"].(obj)["lines"], obj{"frame": 1.0, "text": "WARNING: only a warning"})
	assert.Equal(t, "Button", c.resource("godot://class/Button")["name"])
}
