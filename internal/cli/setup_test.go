package cli

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/godot-stagehand/godot-stagehand/internal/addon"
	"github.com/godot-stagehand/godot-stagehand/stagehand"
)

// runCommandLine runs a command as the binary does. A failure is what it prints, with its exit code.
func runCommandLine(t *testing.T, command string, args ...string) (stdout, stderr string, err error) {
	var out, errOut bytes.Buffer
	if code := execute(t.Context(), append([]string{command}, args...), nil, &out, &errOut); code != 0 {
		err = exited{code, errOut.String()}
	}
	return out.String(), errOut.String(), err
}

type exited struct {
	code int
	said string
}

func (e exited) Error() string { return e.said }

// emptyGame makes a project whose project.godot has these further lines.
func emptyGame(t *testing.T, settings string) string {
	dir := t.TempDir()
	for name, text := range map[string]string{
		"project.godot": "config_version=5\n[application]\nrun/main_scene=\"res://main.tscn\"\n" + settings,
		"main.tscn":     "[gd_scene format=3]\n[node name=\"Main\" type=\"Node\"]\n",
	} {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666))
	}
	return dir
}

func TestTheAddonHasTheLibrarysVersion(t *testing.T) {
	assert.Equal(t, stagehand.Version, addon.Version())
}

func TestSetupCommand(t *testing.T) {
	dir := emptyGame(t, "")
	says := func(words string, args ...string) string {
		t.Helper()
		out, _, err := runCommandLine(t, "setup", append(args, dir)...)
		require.NoError(t, err)
		assert.Contains(t, out, words)
		return out
	}
	out := says("Installed the addon (" + stagehand.Version)
	var client struct {
		MCPServers map[string]struct{ Command string }
	}
	require.NoError(t, json.NewDecoder(strings.NewReader(out[strings.Index(out, "{"):])).Decode(&client))
	assert.FileExists(t, client.MCPServers["godot-stagehand"].Command)
	says("up to date")

	require.NoError(t, os.WriteFile(filepath.Join(dir, addon.Folder, "agent.gd"), []byte("edited"), 0o666))
	_, _, err := runCommandLine(t, "setup", "--undo", dir)
	assert.ErrorContains(t, err, "agent.gd")
	says("saved in addons/stagehand/.backup/edited-1", "--force")
	says("Took back", "--undo")
	says("nothing to undo", "--undo")
}
