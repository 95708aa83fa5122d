package mcp_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/godot-stagehand/godot-stagehand/mcp"
)

func TestALargeProjectIsListedInPages(t *testing.T) {
	t.Parallel()
	dir, files := t.TempDir(), fstest.MapFS{"project.godot": {Data: []byte("config_version=5\n")}, "ui/menu.tscn": {}, "ui2/menu.gd": {}}
	var pictures []any
	for i := range 1200 {
		name := fmt.Sprintf("art/%04d.png", i)
		files[name], pictures = &fstest.MapFile{}, append(pictures, "res://"+name)
	}
	require.NoError(t, os.CopyFS(dir, files))
	c := serveIn(t, &mcp.Session{}, mcp.ProjectOperations())
	list := func(name string, value any) obj { return c.ok("list_project", obj{"project_path": dir, name: value}) }

	first := c.ok("list_project", obj{"project_path": dir})
	assert.Subset(t, first, obj{"scenes": []any{"res://ui/menu.tscn"}, "resources": []any{}, "assets": pictures[:998], "omitted": obj{"assets": 202.0}})
	assert.Contains(t, first["note"], "offset 998")
	rest := list("offset", 998)
	assert.Subset(t, rest, obj{"scenes": []any{}, "assets": pictures[998:]})
	assert.NotContains(t, rest, "note")
	assert.Equal(t, pictures, list("max_files", 1202)["assets"])

	for _, folder := range []string{"ui", "res://ui/", filepath.Join(dir, "ui")} {
		assert.Subset(t, list("folder", folder), obj{"scenes": []any{"res://ui/menu.tscn"}, "scripts": []any{}, "assets": []any{}}, folder)
	}
	for _, whole := range []string{".", "res://", dir} {
		assert.Equal(t, first, list("folder", whole), whole)
	}
	c.fails("list_project", obj{"project_path": dir, "folder": "iu"}, `no folder "iu"`)
	c.fails("list_project", obj{"project_path": dir, "folder": "../other"}, "outside the project")
}
