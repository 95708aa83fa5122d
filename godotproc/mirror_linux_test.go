package godotproc_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/godot-stagehand/godot-stagehand/godotproc"
	"github.com/godot-stagehand/godot-stagehand/internal/gametest"
)

func TestAMirrorCopiesOnlyWhatHasChanged(t *testing.T) {
	engine, err := godotproc.FindEngine(t.Context(), "")
	require.NoError(t, err)
	dir := t.TempDir()
	opened(t, dir, "project.godot", "config_version=5\n", "named.gd", "class_name Named\n", "data/a.txt", "one")
	require.NoError(t, os.Chmod(dir, 0o555))
	defer os.Chmod(dir, 0o755)
	mirrored := func(name string) (path string, info os.FileInfo) {
		project := opened(t, dir)
		release, err := engine.Import(t.Context(), project)
		require.NoError(t, err)
		release()
		require.NotEqual(t, project.Source, project.Dir)
		path = filepath.Join(project.Dir, name)
		info, err = os.Stat(path)
		require.NoError(t, err)
		return path, info
	}
	mirrored("data/a.txt")
	// That copy may be from the same tick of the file clock as its source, and then is made again.
	_, first := mirrored("data/a.txt")
	_, second := mirrored("data/a.txt")
	assert.True(t, os.SameFile(first, second), "the file was copied again")

	opened(t, dir, "data/a.txt", "two")
	require.NoError(t, os.Chtimes(filepath.Join(dir, "data/a.txt"), time.Time{}, first.ModTime()))
	path, _ := mirrored("data/a.txt")
	assert.Equal(t, "two", gametest.Read(t, path), "an edit that keeps the size and the time")
}
