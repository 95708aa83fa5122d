package cli

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"image/png"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/godot-stagehand/godot-stagehand/internal/gametest"
)

type obj = map[string]any

// A ran is what one run of the binary gave.
type ran struct {
	code           int
	stdout, stderr string
}

func runBinary(t *testing.T, args ...string) ran {
	t.Helper()
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), gametest.Binary(t), args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = t.TempDir(), &stdout, &stderr
	_ = cmd.Run() // The exit code says the same.
	return ran{cmd.ProcessState.ExitCode(), stdout.String(), stderr.String()}
}

func (r ran) data(t *testing.T) (data obj) {
	t.Helper()
	require.NoError(t, json.Unmarshal([]byte(r.stdout), &data), "%+v", r)
	return data
}

func scenarioFile(t *testing.T, target obj, steps ...obj) string {
	path := filepath.Join(t.TempDir(), "case.json")
	data, err := json.Marshal(obj{"target": target, "steps": steps})
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(path, data, 0o666))
	return path
}

func headlessMenu() obj {
	return obj{"mode": "launch", "project_path": gametest.Path("testdata/menu"), "headless": true}
}

func TestEachExitCodeOfRun(t *testing.T) {
	t.Parallel()
	on := func(action string, with obj) obj { return obj{"action": action, "with": with} }
	score := func(operator string, expected any) obj {
		return on("assert_property", obj{"selector": "%Score", "property": "text", "operator": operator, "expected": expected})
	}
	for name, tc := range map[string]struct {
		code  int
		step  obj
		flags []string
	}{
		"":           {0, score("equals", "Score: 0"), nil},
		"internal":   {1, score("less_than", 1), nil},
		"usage":      {2, on("press_key", obj{"key": "Nokey"}), nil},
		"connection": {3, on("ping", nil), []string{"-project-path", "."}},
		"remote":     {4, on("click", obj{"selector": "text:Nobody"}), nil},
		"assertion":  {5, score("equals", "Score: 1"), nil},
		"timeout":    {6, on("wait_for_node", obj{"selector": "name:Nobody"}), nil},
	} {
		t.Run(fmt.Sprint(tc.code), func(t *testing.T) {
			t.Parallel()
			junit := filepath.Join(t.TempDir(), "junit.xml")
			r := runBinary(t, append([]string{"run", "--quiet", scenarioFile(t, headlessMenu(), tc.step), "-junit=" + junit}, tc.flags...)...)
			assert.Equal(t, tc.code, r.code, r.stderr)
			failure, _ := r.data(t)["failure"].(obj)
			kind, _ := failure["kind"].(string)
			assert.Equal(t, name, kind)
			assert.Equal(t, tc.code > 0, strings.Contains(r.stderr, "\nerror: "))
			assert.FileExists(t, junit)
		})
	}
}

func TestASignalCancelsARun(t *testing.T) {
	t.Parallel()
	out, hour := t.TempDir(), obj{"action": "sleep", "with": obj{"duration_ms": 3600000}}
	cmd := exec.Command(gametest.Binary(t), "run", "--out-dir", out, scenarioFile(t, headlessMenu(), obj{"action": "ping"}, hour, hour, hour, hour))
	progress, err := cmd.StderrPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	line, _ := bufio.NewReader(progress).ReadString('\n')
	assert.Contains(t, line, "step 0 ping: passed")
	require.NoError(t, cmd.Process.Signal(syscall.SIGTERM))
	_, _ = io.Copy(io.Discard, progress)
	assert.Error(t, cmd.Wait())
	assert.Equal(t, 7, cmd.ProcessState.ExitCode())
	assert.FileExists(t, filepath.Join(out, "report.json"))
}

func TestCommandLines(t *testing.T) {
	t.Parallel()
	for line, want := range map[string]struct {
		code  int
		words string
	}{
		"--version":                        {0, "godot-stagehand 0."},
		"-version":                         {0, "protocol: gwp/1"},
		"help":                             {0, "Available Commands"},
		"-h":                               {0, "Available Commands"},
		"input click -help":                {0, "--double"},
		"clip --help":                      {0, "summary|state|track|when|picture|clips"},
		"spatial query --help":             {0, "nearest|radius|ray"},
		"__complete dashcam ":              {0, "mark"},
		"cover x --min NaN":                {2, "--min must be from 0 to 100"},
		"actions":                          {0, "required: selector, operator, expected"},
		"clip clips":                       {0, "clips"},
		"skill":                            {0, "name: stagehand"},
		"completion bash":                  {0, "complete "},
		"__complete wait ":                 {0, "signal"},
		"__complete input click --button ": {0, "middle"},
		"serve extra":                      {2, "error: "},
		"serve --tools every":              {2, "--tools must be one of game, "},
		"serve --profile root":             {2, "--profile must be one of readonly, "},
		"tre":                              {2, `did you mean "tree"?`},
		"input":                            {2, "needs a subcommand"},
		"input clik":                       {2, `did you mean "click"?`},
		"tree --nope":                      {2, "unknown flag"},
		"tree --port":                      {2, "needs an argument"},
		"tree --token x":                   {2, "--port is required"},
		"tree --port 1":                    {2, "there is no token"},
		"tree --max-depth 51":              {2, "--max-depth: must be at most 50"},
		"find":                             {2, "accepts 1 arg"},
		"find name:":                       {2, "bad selector"},
		"call x queue_free":                {2, "is blocked"},
		"wait property a b":                {2, "--operator is required"},
		"screenshot -diff a -baseline b":   {2, "not both"},
		"run missing.json":                 {2, "missing.json"},
		"hostcompat-probe":                 {2, "project-path"},
	} {
		r := runBinary(t, strings.Split(line, " ")...)
		assert.Equal(t, want.code, r.code, "%s: %+v", line, r)
		assert.Contains(t, map[bool]string{true: r.stdout, false: r.stderr}[want.code == 0], want.words, line)
	}
}

func TestHostcompatProbe(t *testing.T) {
	t.Parallel()
	traits := runBinary(t, "hostcompat-probe", "--project-path", gametest.Path("testdata/menu")).data(t)
	assert.Subset(t, traits, obj{"autoloads": []any{"Bank"}, "autoload_count": 1.0, "paused_at_boot": false, "gui_embed_subwindows": true, "axes": []any{}})
	assert.Subset(t, traits["content_scale"], obj{"mode": "disabled", "factor": 1.0})
	assert.Len(t, traits, 14)
}

func TestTheTypeScriptClientPlays(t *testing.T) {
	t.Parallel()
	played := gametest.PlayInTypeScript(t,
		gametest.Call{Name: "godot_launch", Arguments: obj{"project_path": gametest.Path("examples/starfall")}},
		gametest.Call{Name: "godot_click", Arguments: obj{"selector": "text=Play"}},
		gametest.Call{Name: "godot_wait_for_node", Arguments: obj{"selector": "name:Boat", "state": "visible"}},
		gametest.Call{Name: "godot_screenshot"},
		gametest.Call{Name: "godot_status"})
	assert.Equal(t, "godot-stagehand", played.Server)
	assert.Subset(t, played.Tools, strings.Fields(strings.ReplaceAll(` launch connect status list_instances disconnect get_game_state get_tree find_nodes
		 get_accessibility_tree get_property set_property call_method evaluate change_scene click mouse_move press_key press_action type_text touch
		 focus_window screenshot screenshot_save_baseline screenshot_diff wait_for_node wait_for_signal wait_for_property get_performance
		 assert_performance record_start record_stop replay`, " ", " godot_")))
	picture, err := png.DecodeConfig(bytes.NewReader(played.Results[3].Content[0].Data))
	require.NoError(t, err)
	assert.Greater(t, picture.Width, 600)
}
