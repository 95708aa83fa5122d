package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/godot-stagehand/godot-stagehand/internal/gametest"
)

func TestInitAndRecordWriteTestsThatPass(t *testing.T) {
	project := gametest.Copy(t, "testdata/recording")
	dir, display := filepath.Join(project, "stagehand_tests"), gametest.Desktop(t)
	sourceOf := func(name string) string {
		source, err := os.ReadFile(filepath.Join(dir, name))
		require.NoError(t, err)
		return string(source)
	}
	_, said, err := runCommandLine(t, "init", project)
	require.NoError(t, err, said)
	assert.FileExists(t, filepath.Join(dir, ".gdignore"))
	assert.Contains(t, sourceOf("start_test.go"), `game.Find("%Score").Expect().ToBeVisible()`)
	require.NoError(t, os.WriteFile(filepath.Join(dir, "start_test.go"), []byte(sourceOf("start_test.go")+"\n// mine\n"), 0o666))
	_, said, err = runCommandLine(t, "init", project)
	require.NoError(t, err)
	assert.Contains(t, said, "stays as it is")
	assert.Contains(t, sourceOf("start_test.go"), "// mine")

	t.Setenv("DISPLAY", display)
	wait := gametest.PlayByHand(t, display,
		"to 50 25 click 1 sleep 0.2", "type --delay 60 Ann", "to 50 65 sleep 0.2 click 1 sleep 1",
		"keydown Right sleep 0.6 keyup Right sleep 0.2 key space", "to 14 280 sleep 0.3 key F8 key F9 sleep 0.3 key F10")
	out, said, err := runCommandLine(t, "record", project, "--name", "greeting", "--seed", "5", "--", "complain")
	require.NoError(t, err, said)
	wait()
	assert.Contains(t, out, "TestGreeting")
	assert.NotContains(t, said, "not quite what you saw")
	source := sourceOf("greeting_test.go")
	for _, want := range []string{
		`stagehand.Launch(t, "..", stagehand.Seed(5), stagehand.Args("complain"), stagehand.AllowErrors(` + "`no luck \\(for \\S+\\)`))",
		`game.Find("name:Name").Fill("Ann")`, `game.Hold("right", `, `game.Find("%Score").Expect().ToHaveText("1")`, `ToMatchScreenshot("picture-1")`,
	} {
		assert.Contains(t, source, want, said)
	}

	played := filepath.Join(dir, "testdata", "greeting.json")
	_, said, err = runCommandLine(t, "record", project, "--from", played, "--exact", "--", "complain")
	require.NoError(t, err, said)
	assert.Contains(t, sourceOf("play_test.go"), `game.Replay("testdata/play.json",`)
	run := exec.Command("go", "test", "-v")
	run.Dir, run.Env = dir, append(os.Environ(), "STAGEHAND_UPDATE=")
	output, err := run.CombinedOutput()
	require.NoError(t, err, "%s", output)
	assert.Equal(t, 3, strings.Count(string(output), "--- PASS"), "%s", output)

	t.Setenv("DISPLAY", "")
	t.Setenv("WAYLAND_DISPLAY", "")
	for want, args := range map[string][]string{
		"needs a desktop":              {project},
		"replace it with --force":      {project, "--name", "TestGreeting"},
		"accepts 1 arg(s), received 2": {project, "stray"},
		"not a name for a test":        {project, "--name", "a b"},
		"project.godot":                {t.TempDir()},
		"path:property":                {project, "--ignore", "Score"},
		"no such file":                 {project, "--from", "none.json"},
		"not a checkout of Stagehand":  {project, "--library", project},
	} {
		_, _, err := runCommandLine(t, "record", args...)
		assert.ErrorContains(t, err, want)
	}
}
