package scenario_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/godot-stagehand/godot-stagehand/internal/gametest"
	"github.com/godot-stagehand/godot-stagehand/mcp/scenario"
)

func TestRunListsItsFailuresInTheIndex(t *testing.T) {
	const globVariable = "SCENARIOS_OF_THE_CHILD"
	if glob := os.Getenv(globVariable); glob != "" {
		scenario.Run(t, glob)
		return
	}
	t.Parallel()
	dir, report := t.TempDir(), t.TempDir()
	write := func(name, project, action string) {
		text := fmt.Sprintf(`{"target": {"mode": "launch", "project_path": %q, "headless": true}, "steps": [{"action": %s}]}`, gametest.Path(project), action)
		require.NoError(t, os.WriteFile(filepath.Join(dir, name+".json"), []byte(text), 0o666))
	}
	run := func() (output, index string, err error) {
		child := exec.CommandContext(t.Context(), os.Args[0], "-test.v", "-test.run=^"+t.Name()+"$")
		child.Env = append(os.Environ(), globVariable+"="+filepath.Join(dir, "*.json"), "STAGEHAND_ARTIFACTS="+report)
		printed, err := child.CombinedOutput()
		return string(printed), gametest.Read(t, report, "index.html"), err
	}

	write("step", "testdata/menu", `"click", "with": {"selector": "name:Nobody"}`)
	write("launch", "docs", `"ping"`)
	write("file", "testdata/menu", `"pong"`)
	output, index, err := run()
	assert.Error(t, err)
	for _, want := range []string{"name:Nobody", "/step/trace.html", "project.godot", "/launch/report.json", "pong"} {
		assert.Contains(t, index, want)
	}
	assert.NotContains(t, index, "/launch/trace.html")
	assert.Regexp(t, `=== ATTR +\S+/step stagehand.trace .*trace.html\n`, output)
	assert.Contains(t, output, "/step stagehand.index "+filepath.Join(report, "index.html"))

	write("step", "testdata/menu", `"ping"`)
	require.NoError(t, os.Remove(filepath.Join(dir, "launch.json")))
	require.NoError(t, os.Remove(filepath.Join(dir, "file.json")))
	output, index, err = run()
	assert.NoError(t, err, output)
	assert.NotContains(t, index, t.Name(), "a pass clears the last run's failures")
}
