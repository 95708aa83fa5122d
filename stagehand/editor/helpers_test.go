package editor_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/godot-stagehand/godot-stagehand/internal/gametest"
	"github.com/godot-stagehand/godot-stagehand/stagehand"
	. "github.com/godot-stagehand/godot-stagehand/stagehand/editor"
)

func workshop(t *testing.T) string { return gametest.Copy(t, "testdata/workshop") }

func revision(ed *Editor) string { return ed.Tree(".", 0).Revision }

func read(t *testing.T, ed *Editor, name string) string {
	t.Helper()
	return gametest.Read(t, ed.Info().ProjectDir, name)
}

// contents returns the files of a project, without its data folder.
func contents(t *testing.T, dir string) map[string]string {
	all := map[string]string{}
	require.NoError(t, fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if data, unread := os.ReadFile(filepath.Join(dir, path)); unread == nil && !strings.HasPrefix(path, ".godot/") {
			all[path] = string(data)
		}
		return err
	}))
	return all
}

// step applies edits, and checks that they are one step that undoes and redoes exactly.
func step(t *testing.T, ed *Editor, edits ...Edit) Result {
	t.Helper()
	before := revision(ed)
	assert.Equal(t, before, ed.DryRun().Apply(edits...).Revision)
	require.Equal(t, before, revision(ed), "after a dry run")
	made := ed.Apply(edits...)
	require.NotEqual(t, before, made.Revision)
	require.Equal(t, before, ed.Undo().Revision, "after Undo")
	require.Equal(t, made.Revision, ed.Redo().Revision, "after Redo")
	return made
}

// fails checks the kind of a failure, and some words of its message.
func fails(t *testing.T, ed *Editor, kind stagehand.Kind, words string, work func(*Editor)) {
	t.Helper()
	err := ed.Try(t.Context(), work)
	assert.ErrorIs(t, err, kind)
	assert.ErrorContains(t, err, words)
}

// scenes runs each test on a scene of its own in one editor.
type scenes struct {
	t  *testing.T
	ed *Editor
}

// on gives the test a copy of a scene, or else a new scene with a root of that class.
func (s scenes) on(name, source string, test func(*testing.T, *Editor)) {
	s.t.Run(name, func(t *testing.T) {
		ed, path := s.ed.For(t), strings.ReplaceAll(name, " ", "_")+".tscn"
		if strings.HasSuffix(source, ".tscn") {
			require.NoError(t, os.WriteFile(filepath.Join(ed.Info().ProjectDir, path), []byte(read(t, ed, source)), 0o666))
			ed.OpenScene(path)
		} else {
			ed.CreateScene(path, "Root", source, false)
		}
		test(t, ed)
	})
}

// reopen saves the scene, loads it from its file, and returns the file's text.
func reopen(t *testing.T, ed *Editor) string {
	t.Helper()
	path := ed.SaveScene().Path
	ed.CloseScene(false)
	ed.OpenScene(path)
	return read(t, ed, strings.TrimPrefix(path, "res://"))
}
