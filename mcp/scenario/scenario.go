// Package scenario runs JSON files of steps against a game, from the command
// line or as subtests:
//
//	func TestScenarios(t *testing.T) { scenario.Run(t, "scenarios/*.json") }
//
// Its actions are those of package mcp. docs/scenarios.md describes the files.
package scenario

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/godot-stagehand/godot-stagehand/internal/failure"
	"github.com/godot-stagehand/godot-stagehand/internal/launcher"
	"github.com/godot-stagehand/godot-stagehand/internal/param"
	"github.com/godot-stagehand/godot-stagehand/internal/suggest"
	"github.com/godot-stagehand/godot-stagehand/mcp"
)

// A Scenario is a file that has been checked whole.
type Scenario struct {
	file
	dir string
}

type file struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	BaselineDir string `json:"baseline_dir" default:"stagehand-baselines"`
	Target      target `json:"target" need:""`
	Steps       []step `json:"steps" need:""`
	Teardown    []step `json:"teardown"`
}

type target struct {
	Mode    string `json:"mode" need:"" enum:"launch,connect"`
	Project string `json:"project_path"`
	launcher.Settings
	Timeout     param.Milliseconds `json:"timeout_ms" default:"30000" range:"1.."`
	Token       string             `json:"token"`
	TokenEnv    string             `json:"token_env"`
	AllowErrors []pattern          `json:"allow_errors"`
}

type pattern string

func (p pattern) Check() error {
	_, err := regexp.Compile(string(p))
	return err
}

type step struct {
	Action   string          `json:"action" need:""`
	Name     string          `json:"name"`
	With     json.RawMessage `json:"with"`
	Continue bool            `json:"continue_on_failure"`
	op       mcp.Operation
}

func (s step) takesPicture() bool { return s.op.Method == "screenshot" }

// Load reads and checks a scenario. Its error names the file, the step and the field.
func Load(path string) (*Scenario, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, failure.Usage.Errorf("%w", err)
	}
	s := &Scenario{dir: filepath.Dir(path)}
	if err := s.read(bytes.TrimPrefix(data, []byte("\ufeff"))); err != nil {
		return nil, failure.Usage.Errorf("%s: %w", path, err)
	}
	s.Name = cmp.Or(s.Name, strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)))
	return s, nil
}

func (s *Scenario) read(data []byte) error {
	var whole json.RawMessage
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(data, &whole)); ok {
		return fmt.Errorf("line %d: %w", 1+bytes.Count(data[:syntax.Offset], []byte("\n")), syntax)
	}
	bound, err := param.Strict.Bind(whole, reflect.TypeFor[file]())
	if err != nil {
		return err
	}
	s.file = bound.(file)
	if len(s.Steps) == 0 {
		return errors.New("steps: there must be at least one")
	}
	if !filepath.IsLocal(s.BaselineDir) || strings.ContainsAny(s.BaselineDir, `\:`) {
		return fmt.Errorf("baseline_dir: %q must lie inside the scenario's folder, with no backslash or drive letter", s.BaselineDir)
	}
	return cmp.Or(s.bind("steps", s.Steps), s.bind("teardown", s.Teardown))
}

func (t target) Check() error {
	launching := t.Mode == "launch"
	for _, field := range []struct {
		name             string
		given, forLaunch bool
	}{
		{"project_path", t.Project != "", true}, {"godot_bin", t.Engine != "", true}, {"headless", t.Headless != nil, true},
		{"extra_args", len(t.Args) > 0, true}, {"scene", t.Scene != "", true}, {"seed", t.Seed != nil, true},
		{"token", t.Token != "", false}, {"token_env", t.TokenEnv != "", false},
	} {
		if field.given && field.forLaunch != launching {
			return fmt.Errorf("%s does not apply in %s mode", field.name, t.Mode)
		}
	}
	switch {
	case launching && t.Project == "":
		return errors.New("project_path is required in launch mode")
	case !launching && t.Port == 0:
		return errors.New("port is required in connect mode")
	}
	return nil
}

// Actions returns the operations that a step can name, sorted.
func Actions() []mcp.Operation {
	actions := slices.DeleteFunc(mcp.Operations(), func(op mcp.Operation) bool { return op.Action == "" })
	slices.SortFunc(actions, func(a, b mcp.Operation) int { return cmp.Compare(a.Action, b.Action) })
	return actions
}

func (s *Scenario) bind(list string, steps []step) error {
	actions := Actions()
	var names []string
	for _, op := range actions {
		names = append(names, op.Action)
	}
	for i := range steps {
		step := &steps[i]
		at := slices.Index(names, step.Action)
		if at < 0 {
			return fmt.Errorf("%s[%d]: action: there is no action %q; %s", list, i, step.Action, suggest.Hint(step.Action, names))
		}
		step.op = actions[at]
		if _, err := param.Strict.Bind(step.With, step.op.Arguments()); err != nil {
			return fmt.Errorf("%s[%d] (%s): with: %w", list, i, step.Action, err)
		}
		if headless := s.Target.Headless; headless != nil && *headless && step.takesPicture() {
			return fmt.Errorf("%s[%d] (%s): a headless game has no picture; leave target.headless out", list, i, step.Action)
		}
	}
	return nil
}

// beside resolves a path that the file gives.
func (s *Scenario) beside(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(s.dir, path)
}
