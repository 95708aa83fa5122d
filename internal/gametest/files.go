package gametest

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

// Copy copies a project of this repository, without what Godot has imported, to a folder in which a test may change it.
func Copy(t testing.TB, project string) string {
	t.Helper()
	return CopyAs(t, project, filepath.Base(project))
}

// CopyAs is [Copy] to a folder of this name.
func CopyAs(t testing.TB, project, name string) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.CopyFS(dir, sources{os.DirFS(Path(project))}))
	return dir
}

type sources struct{ fs.FS }

func (s sources) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := fs.ReadDir(s.FS, name)
	return slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return e.Name() == ".godot" }), err
}

// Read returns the text of the file whose path has these parts.
func Read(t testing.TB, parts ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(parts...))
	require.NoError(t, err)
	return string(data)
}
