package gametest

import (
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/godot-stagehand/godot-stagehand/godotproc"
	"github.com/godot-stagehand/godot-stagehand/internal/addon"
)

// OpenEditor opens a copy of a project in a headless editor as a person would, with the addon
// installed, and returns the copy. The editor is still starting.
func OpenEditor(t testing.TB, project string, env ...string) (string, *godotproc.Process) {
	t.Helper()
	dir := Copy(t, project)
	require.NoError(t, addon.Install(dir))
	opened, err := godotproc.OpenProject(dir)
	require.NoError(t, err)
	scene, err := opened.FindScene("")
	require.NoError(t, err)
	return dir, Start(t, dir, godotproc.Config{
		Display: godotproc.Headless, Args: []string{"--editor", "--lsp-port", "0", "--dap-port", "0", scene},
		Env: append([]string{"STAGEHAND_CACHE=" + os.Getenv("STAGEHAND_CACHE")}, env...),
	})
}
