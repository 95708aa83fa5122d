// Package gametest holds what the tests of several packages share: the built
// binary, a game that is already running, and the official TypeScript client.
package gametest

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/godot-stagehand/godot-stagehand/internal/files"
)

// Path returns the absolute path of a file of this repository.
func Path(parts ...string) string {
	_, here, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(here), "..", "..", filepath.Join(parts...))
}

var binary = sync.OnceValues(func() (string, error) {
	path, err := files.Cache("projects", "binary-"+files.Digest(Path()), "godot-stagehand")
	if err != nil {
		return "", err
	}
	// The tests of another package may be building it, or running it.
	unlock, err := files.Lock(context.Background(), filepath.Dir(path)+".lock")
	if err != nil {
		return "", err
	}
	defer unlock()
	build := exec.Command("go", "build", "-buildvcs=false", "-o", path, "./examples/cmd/godot-stagehand")
	build.Dir, build.Stderr = Path(), os.Stderr
	return path, build.Run()
})

// Binary builds godot-stagehand, once, and returns its path.
func Binary(t testing.TB) string {
	t.Helper()
	path, err := binary()
	require.NoError(t, err)
	return path
}

// A Call is one tool call.
type Call struct {
	Name      string         `json:"name"`
	Arguments map[string]any `json:"arguments,omitempty"`
}

// A Played is what the TypeScript client saw.
type Played struct {
	Server  string
	Tools   []string
	Results []struct {
		IsError bool
		Content []struct {
			Type, Text string
			Data       []byte
		}
	}
}

// PlayInTypeScript makes calls that must succeed, with the official client and the built binary.
func PlayInTypeScript(t testing.TB, calls ...Call) (played Played) {
	t.Helper()
	input, err := json.Marshal(calls)
	require.NoError(t, err)
	var stderr bytes.Buffer
	node := exec.CommandContext(t.Context(), "node", Path("internal/gametest/client/play.mjs"), Binary(t))
	node.Dir, node.Stdin, node.Stderr = t.TempDir(), bytes.NewReader(input), &stderr
	output, err := node.Output()
	require.NoError(t, err, "make helpers installs the client\n%s", &stderr)
	require.NoError(t, json.Unmarshal(output, &played))
	for i, result := range played.Results {
		require.False(t, result.IsError, "%s: %v", calls[i].Name, result.Content)
	}
	return played
}
