package scenario_test

import (
	"context"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/godot-stagehand/godot-stagehand/internal/failure"
	"github.com/godot-stagehand/godot-stagehand/internal/gametest"
	"github.com/godot-stagehand/godot-stagehand/mcp/scenario"
)

type obj = map[string]any

func saved(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "case.json")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o666))
	return path
}

// on returns a scenario for a headless fixture. target and rest are further members of those objects.
func on(t *testing.T, fixture, target, rest string) *scenario.Scenario {
	s, err := scenario.Load(saved(t, fmt.Sprintf(`{"target": {"mode": "launch", "project_path": %q, "headless": true, "allow_unsafe": true %s}, %s}`,
		gametest.Path("testdata", fixture), target, rest)))
	require.NoError(t, err)
	return s
}

func statuses(steps []scenario.StepResult) (list []string) {
	for _, step := range steps {
		list = append(list, step.Status)
	}
	return list
}

func TestEveryAction(t *testing.T) {
	t.Parallel()
	s, err := scenario.Load("testdata/every_action.json")
	require.NoError(t, err)
	out := t.TempDir()
	report := s.Execute(t.Context(), scenario.Options{OutDir: out, BaselineDir: t.TempDir()})
	require.NoError(t, report.Err())
	for _, op := range scenario.Actions() {
		assert.Contains(t, gametest.Read(t, out, "report.json"), `"action": "`+op.Action+`"`)
	}
	for _, name := range []string{"screenshots/the__menu____all.png", "screenshots/deep/swatch.png", "screenshots/teardown-1.png", "trace.html"} {
		assert.FileExists(t, filepath.Join(out, name))
	}
	assert.Contains(t, gametest.Read(t, out, "godot.log"), "Godot Engine")

	var written struct {
		Name, Status string
		Target, RPC  obj
		Artifacts    map[string]string
	}
	require.NoError(t, json.Unmarshal([]byte(gametest.Read(t, out, "report.json")), &written))
	assert.Equal(t, "every_action passed launch", written.Name+" "+written.Status+" "+written.Target["mode"].(string))
	assert.Len(t, written.Artifacts, 5)
	assert.Equal(t, float64(len(report.Steps)+1), written.RPC["count"], "all but the sleep")
	assert.Subset(t, written.RPC["calls"].([]any)[3], obj{"seq": 4.0, "phase": "step", "step": 3.0, "method": "query_nodes"})
	trace, _ := json.Marshal(written.RPC)
	assert.JSONEq(t, string(trace), gametest.Read(t, out, "rpc-trace.json"))
}

func TestAFailureSkipsTheRestAndStillTearsDown(t *testing.T) {
	t.Parallel()
	out := t.TempDir()
	report := on(t, "menu", "", `"name": "<&\u0001>", "steps": [
		{"action": "get_property", "with": {"selector": "name:Nobody", "property": "x"}, "continue_on_failure": true},
		{"action": "assert_property", "name": "a ]]> b", "with": {"selector": "%Score", "property": "text", "operator": "contains", "expected": "<b>"}},
		{"action": "ping"}],
		"teardown": [{"action": "assert_node_count", "with": {"selector": "name:Main", "operator": "equals", "expected": 0}}, {"action": "ping"}]`,
	).Execute(t.Context(), scenario.Options{OutDir: out})
	assert.Equal(t, []string{"failed", "failed", "skipped"}, statuses(report.Steps))
	assert.Equal(t, []string{"failed", "passed"}, statuses(report.Teardown))
	message := `assert_property: text of %Score is "Score: 0", want contains "<b>"`
	assert.Equal(t, &scenario.Failure{StepIndex: new(1), StepName: "a ]]> b", Phase: "step", Kind: "assertion", Message: message}, report.Failure)
	assert.Contains(t, gametest.Read(t, out, "report.json"), `"error_kind": "remote"`)
	assert.Contains(t, gametest.Read(t, out, "trace.html"), "want contains")
	assert.Contains(t, gametest.Read(t, out, "trace.html"), "step 0: get_property")
	assert.NotContains(t, gametest.Read(t, out, "trace.html"), "execute.go")

	type problem struct {
		Message string `xml:"message,attr"`
		Type    string `xml:"type,attr"`
	}
	var junit struct {
		Tests    int `xml:"tests,attr"`
		Failures int `xml:"failures,attr"`
		Errors   int `xml:"errors,attr"`
		Skipped  int `xml:"skipped,attr"`
		Cases    []struct {
			Name    string  `xml:"name,attr"`
			Class   string  `xml:"classname,attr"`
			Failure problem `xml:"failure"`
			Error   problem `xml:"error"`
		} `xml:"testsuite>testcase"`
	}
	require.NoError(t, xml.Unmarshal([]byte(gametest.Read(t, out, "junit.xml")), &junit))
	assert.Equal(t, []int{4, 1, 2, 1}, []int{junit.Tests, junit.Failures, junit.Errors, junit.Skipped})
	assert.Equal(t, "01 a ]]> b", junit.Cases[1].Name)
	assert.Equal(t, problem{message, "assertion"}, junit.Cases[1].Failure)
	assert.Equal(t, "assertion", junit.Cases[3].Error.Type)
	assert.True(t, strings.HasSuffix(junit.Cases[3].Class, ".teardown.assert_node_count"))
}

func TestHowARunEnds(t *testing.T) {
	t.Parallel()
	const fault = `{"action": "call_method", "with": {"selector": "name:Main", "method": "%s"} %s}`
	for name, tc := range map[string]struct {
		target, steps string
		phase         string
		kind          failure.Outcome
		words         string
	}{
		"a script error":      {"", fmt.Sprintf(fault, "null_access", ""), "step", failure.Assertion, "res://main.gd:24"},
		"an excused step":     {"", fmt.Sprintf(fault, "null_access", `, "continue_on_failure": true`), "step", failure.Assertion, "code=script_error"},
		"an allowed error":    {`, "allow_errors": ["unreadable"]`, fmt.Sprintf(fault, "pushed_error", ""), "", 0, ""},
		"an error in _ready":  {`, "extra_args": ["pushed_error"]`, `{"action": "ping"}`, "connect", failure.Assertion, "allow_errors"},
		"an error on exit":    {"", `{"action": "call_method", "with": {"selector": "name:Main", "method": "set_meta", "args": ["on_exit", "null_access"]}}`, "teardown", failure.Assertion, "main.gd:24"},
		"a crash":             {"", fmt.Sprintf(fault, "crash", ""), "step", failure.Connection, "crashed"},
		"an excused crash":    {"", fmt.Sprintf(fault, "crash", `, "continue_on_failure": true`), "step", failure.Connection, "crashed"},
		"a quit that fails":   {"", fmt.Sprintf(fault, "quit", ""), "step", failure.Connection, "exit code 3"},
		"a clean quit":        {"", `{"action": "evaluate", "with": {"expression": "get_tree().quit()"}}`, "", 0, ""},
		"an error a frame on": {"", `{"action": "set_property", "with": {"selector": "name:Main", "property": "in_process", "value": "null_access"}}`, "step", failure.Assertion, "main.gd:24"},
		"an error on release": {"", `{"action": "evaluate", "with": {"expression": "window_input.connect(func(e): if e.is_released(): push_error('let go'))"}},
			{"action": "press_key", "with": {"key": "A"}}`, "step", failure.Assertion, "let go"},
		"no engine":            {`, "godot_bin": "no-such-godot"`, `{"action": "ping"}`, "connect", failure.Connection, "no-such-godot"},
		"a start that hangs":   {`, "extra_args": ["endless_loop"], "timeout_ms": 1000`, `{"action": "ping"}`, "connect", failure.Connection, "timeout_ms"},
		"types that don't fit": {"", `{"action": "assert_property", "with": {"selector": "name:Main", "property": "name", "operator": "less_than", "expected": 1}}`, "step", failure.Internal, "cannot compare"},
		"a value that doesn't": {"", `{"action": "set_property", "with": {"selector": "name:Main", "property": "process_priority", "value": 0.5}}`, "step", failure.Usage, "invalid_value"},
		"a wait":               {"", `{"action": "wait_for_node", "with": {"selector": "name:Nobody", "timeout_ms": 60000}}`, "step", failure.Timeout, "nothing matches"},
		"an excused failure":   {"", `{"action": "wait_for_node", "with": {"selector": "name:Nobody"}, "continue_on_failure": true}`, "", 0, ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			report := on(t, "faults", tc.target, `"steps": [`+tc.steps+`]`).Execute(t.Context(), scenario.Options{})
			if tc.kind == 0 {
				assert.NoError(t, report.Err())
				return
			}
			require.ErrorContains(t, report.Err(), tc.words)
			assert.Equal(t, tc.phase+" "+tc.kind.String(), report.Failure.Phase+" "+report.Failure.Kind, report.Err())
		})
	}
}

type onProgress func()

func (f onProgress) Write(p []byte) (int, error) {
	f()
	return len(p), nil
}

func TestACancelledRunTearsDownAndReports(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	out := t.TempDir()
	report := on(t, "menu", "", `"steps": [{"action": "ping"}, {"action": "sleep", "with": {"duration_ms": 3600000}, "continue_on_failure": true}, {"action": "ping"}],
		"teardown": [{"action": "ping"}]`).Execute(ctx, scenario.Options{OutDir: out, Progress: onProgress(cancel)})
	assert.Equal(t, []string{"passed", "failed", "skipped", "passed"}, statuses(append(report.Steps, report.Teardown...)))
	assert.Contains(t, gametest.Read(t, out, "report.json"), `"kind": "cancelled"`)
}

func TestAFailedLaunchLeavesNoEarlierTrace(t *testing.T) {
	t.Parallel()
	out := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(out, "trace.html"), nil, 0o666))
	report := on(t, "nowhere", "", `"steps": [{"action": "ping"}]`).Execute(t.Context(), scenario.Options{OutDir: out})
	assert.Error(t, report.Err())
	assert.NoFileExists(t, filepath.Join(out, "trace.html"))
}

func TestAReportThatCannotBeWritten(t *testing.T) {
	t.Parallel()
	blocked := filepath.Join(saved(t, ""), "junit.xml")
	report := on(t, "menu", "", `"steps": [{"action": "ping"}]`).Execute(t.Context(), scenario.Options{JUnit: blocked})
	assert.Equal(t, "artifacts internal", report.Failure.Phase+" "+report.Failure.Kind)
	report = on(t, "menu", "", `"steps": [{"action": "wait_for_node", "with": {"selector": "x"}}]`).Execute(t.Context(), scenario.Options{JUnit: blocked})
	assert.Equal(t, "timeout", report.Failure.Kind)
	assert.Error(t, report.Unwritten)
}

func TestAFileIsCheckedWhole(t *testing.T) {
	t.Parallel()
	const launch, ping = `"target": {"mode": "launch", "project_path": "nowhere"}`, `"steps": [{"action": "ping"}]`
	second := func(step string) string { return `{` + launch + `, "steps": [{"action": "ping"}, ` + step + `]}` }
	for text, words := range map[string]string{
		"{\n\n  nope":                   "line 3: invalid character",
		"":                              "unexpected end",
		"[]":                            "must be an object",
		`{` + launch + `, "steps": []}`: "steps: there must be at least one",
		`{` + launch + `, ` + ping + `, ` + ping + `}`: `the field "steps" is given twice`,
		`{` + ping + `}`: "target is required",
		`{` + launch + `, ` + ping + `, "taerdown": []}`:                                                             `unknown field "taerdown"; did you mean "teardown"?`,
		`{` + launch + `, ` + ping + `, "baseline_dir": "../x"}`:                                                     "baseline_dir: ",
		`{` + launch + `, ` + ping + `, "teardown": [{"action": "sleep"}]}`:                                          "teardown[0] (sleep): with: duration_ms is required",
		`{"target": {"mode": "connect"}, ` + ping + `}`:                                                              "target: port is required",
		`{"target": {"mode": "connect", "port": 1, "headless": false}, ` + ping + `}`:                                "headless does not apply in connect mode",
		`{"target": {"mode": "launch", "project_path": "x", "token": "s3cret"}, ` + ping + `}`:                       "token does not apply in launch mode",
		`{"target": {"mode": "launch", "project_path": "x", "allow_errors": ["("]}, ` + ping + `}`:                   "target: allow_errors[0]: error parsing regexp",
		`{"target": {"mode": "launch", "project_path": "x", "headless": true}, "steps": [{"action": "screenshot"}]}`: "steps[0] (screenshot): a headless game",

		second(`{"action": "clik"}`):                                                                    `steps[1]: action: there is no action "clik"; did you mean "click"?`,
		second(`{"action": "ping", "whit": {}}`):                                                        `steps[1]: unknown field "whit"`,
		second(`{"action": "ping", "with": {"instance_id": "a"}}`):                                      `steps[1] (ping): with: unknown field "instance_id"`,
		second(`{"action": "click", "with": {"selector": "name:"}}`):                                    "steps[1] (click): with: selector: bad selector at column 6",
		second(`{"action": "click", "with": {"position": {"x": 1}}}`):                                   "with: position: y is required",
		second(`{"action": "tree", "with": {"properties": [], "include_properties": []}}`):              "not both",
		second(`{"action": "screenshot", "with": {"output": "a/../../b.png"}}`):                         "with: output: ",
		second(`{"action": "call_method", "with": {"selector": "x", "method": "_ready"}}`):              "is blocked",
		second(`{"action": "set_property", "with": {"selector": "x", "property": "y", "value": null}}`): "value is required",
		second(`{"action": "press_key", "with": {"key": "A", "modifiers": ["hyper"]}}`):                 "with: modifiers[0]: must be one of",
	} {
		path := saved(t, text)
		_, err := scenario.Load(path)
		assert.ErrorContains(t, err, path+": ", text)
		assert.ErrorContains(t, err, words, text)
	}

	s, err := scenario.Load(saved(t, "\ufeff"+strings.ReplaceAll(gametest.Read(t, "testdata/every_action.json"), "\n", "\r\n")))
	require.NoError(t, err)
	assert.Equal(t, "Uses each action once.", s.Description)
}
