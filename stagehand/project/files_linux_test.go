package project_test

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/godot-stagehand/godot-stagehand/godotproc"
	"github.com/godot-stagehand/godot-stagehand/internal/gametest"
	"github.com/godot-stagehand/godot-stagehand/stagehand/project"
)

func TestWritesStayInsideAndKeepModesAndLinks(t *testing.T) {
	f, outside := made(t, "a.gd", "a", ".godot/b.gd", "b"), made(t, "secret.gd", "secret")
	for link, to := range map[string]string{
		"out": outside.Dir(), "out.gd": outside.path("secret.gd"), "dangling.gd": outside.path("new.gd"), "cache": ".godot", "alias.gd": f.path("a.gd"),
	} {
		require.NoError(t, os.Symlink(to, f.path(link)))
	}
	for _, name := range []string{"../x.gd", "res://../x.gd", `..\x.gd`, outside.path("x.gd"), "out/deep/x.gd", "out.gd", "dangling.gd", ".godot/x.gd", ".GODOT/x.gd", "cache/b.gd"} {
		assert.ErrorIs(t, refusal(f.WriteScript(name, "")), project.ErrOutside, name)
	}
	_, err := f.ReadScript("out.gd")
	assert.ErrorIs(t, err, project.ErrOutside)
	listing, err := f.List()
	require.NoError(t, err)
	assert.Equal(t, []string{"res://a.gd", "res://alias.gd", "res://cache/b.gd"}, listing.Scripts)
	assert.ErrorContains(t, refusal(f.DeleteFile("alias.gd")), "symbolic link")

	late, err := f.WriteScript("later/x.gd", "")
	require.NoError(t, err)
	require.NoError(t, os.Symlink(outside.Dir(), f.path("later")))
	assert.ErrorIs(t, late.Apply(), project.ErrOutside)

	require.NoError(t, os.Chmod(f.path("a.gd"), 0o750))
	f.apply(f.WriteScript("alias.gd", "new"))
	info, err := os.Stat(f.path("a.gd"))
	require.NoError(t, err)
	assert.Equal(t, []any{"new", os.FileMode(0o750)}, []any{f.text("a.gd"), info.Mode()})
}

func TestASceneIsRefusedOnlyWhileAnEditorHasItOpen(t *testing.T) {
	t.Parallel()
	f := level(t)
	editor := gametest.Start(t, f.Dir(), godotproc.Config{Args: []string{"--editor", "--rendering-driver", "opengl3", "res://crate.tscn"}})
	require.Eventually(t, func() bool {
		layout, _ := os.ReadFile(f.path(".godot/editor/editor_layout.cfg"))
		return strings.Contains(string(layout), "crate.tscn")
	}, 90*time.Second, 50*time.Millisecond)
	assert.ErrorIs(t, refusal(f.RemoveNode(t.Context(), "crate.tscn", "Lid")), project.ErrOpen)
	assert.ErrorIs(t, refusal(f.DeleteFile("crate.tscn")), project.ErrOpen)
	assert.NoError(t, refusal(f.RemoveNode(t.Context(), "night.tscn", "Moon")))
	editor.Kill()
	f.apply(f.RemoveNode(t.Context(), "crate.tscn", "Lid"))
}
