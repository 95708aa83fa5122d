package project_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/godot-stagehand/godot-stagehand/internal/files"
	"github.com/godot-stagehand/godot-stagehand/internal/gametest"
	"github.com/godot-stagehand/godot-stagehand/stagehand/project"
)

type props = project.Properties

// A fixture is a project in a folder of the test's own.
type fixture struct {
	*project.Project
	t testing.TB
}

// made returns a project of these files, given as names and texts in turn.
func made(t testing.TB, namesAndTexts ...string) fixture {
	t.Helper()
	dir := t.TempDir()
	all := append([]string{"project.godot", "config_version=5\n"}, namesAndTexts...)
	for i := 0; i < len(all); i += 2 {
		require.NoError(t, files.Write(filepath.Join(dir, all[i]), []byte(all[i+1])))
	}
	p, err := project.Open(dir)
	require.NoError(t, err)
	return fixture{p, t}
}

// level returns a copy of testdata/files.
func level(t testing.TB) fixture {
	t.Helper()
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, os.DirFS("../../testdata/files")))
	p, err := project.Open(dir)
	require.NoError(t, err)
	return fixture{p, t}
}

func (f fixture) path(name string) string { return filepath.Join(f.Dir(), name) }

func (f fixture) text(name string) string {
	f.t.Helper()
	return gametest.Read(f.t, f.path(name))
}

func (f fixture) put(name, text string) {
	f.t.Helper()
	require.NoError(f.t, files.Write(f.path(name), []byte(text)))
}

// apply makes a change, and returns its notes as lines.
func (f fixture) apply(c *project.Change, err error) string {
	f.t.Helper()
	require.NoError(f.t, err)
	require.NoError(f.t, c.Apply())
	return lines(c.Notes)
}

func lines(problems []project.Problem) string {
	var out strings.Builder
	for _, p := range problems {
		out.WriteString(p.String() + "\n")
	}
	return out.String()
}

func refusal(_ *project.Change, err error) error { return err }
