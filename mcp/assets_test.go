package mcp_test

import (
	"path/filepath"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"

	"github.com/godot-stagehand/godot-stagehand/internal/assettest"
	"github.com/godot-stagehand/godot-stagehand/mcp"
)

func TestAssetTools(t *testing.T) {
	server, dir := assettest.Start(t), assettest.Project(t)
	c := serveIn(t, &mcp.Session{}, mcp.ProjectOperations())
	assert.Subset(t, c.ok("search_assets", obj{"source": "polyhaven", "kind": "texture", "query": "brick"}), obj{"total": 2.0, "credit": "Powered by Poly Haven"})
	preview := c.call("preview_asset", obj{"source": "ambientcg", "asset_id": "rock001"})
	assert.Equal(t, assettest.Picture(2), preview.Content[0].(*sdk.ImageContent).Data)
	assert.Contains(t, textOf(preview), "8k-png")
	assert.Contains(t, c.ok("preview_asset", obj{"source": "polyhaven", "asset_id": "chair"}), "no_picture")
	c.fails("preview_asset", obj{"source": "ambientcg", "asset_id": "Rock002"}, "invalid_params", "no asset")

	rock := func(name string, value any) obj {
		return obj{"project_path": dir, "source": "ambientcg", "asset_id": "Rock001", name: value}
	}
	assert.Subset(t, c.ok("import_asset", rock("dry_run", true)), obj{"variant": "1k-png", "needs_confirm": false})
	assert.NoDirExists(t, filepath.Join(dir, "assets"))
	imported := c.ok("import_asset", rock("dry_run", false))
	assert.Contains(t, imported["files"], "res://assets/ambientcg/Rock001/Rock001_Color.png")
	assert.Equal(t, imported["revision"], c.ok("import_asset", rock("dry_run", true))["revision"])
	c.fails("import_asset", rock("confirm", false), "confirm_required", "may replace 2")
	c.ok("import_asset", rock("confirm", true))
	c.fails("import_asset", rock("folder", "../x"), "invalid_params", "outside the project")
	server.SetZip([]byte("text"))
	c.fails("import_asset", rock("confirm", true), "io_error", "cannot unpack")
}
