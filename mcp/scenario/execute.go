package scenario

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/godot-stagehand/godot-stagehand/internal/failure"
	"github.com/godot-stagehand/godot-stagehand/internal/files"
	"github.com/godot-stagehand/godot-stagehand/internal/launcher"
	"github.com/godot-stagehand/godot-stagehand/internal/plainjson"
	"github.com/godot-stagehand/godot-stagehand/mcp"
	"github.com/godot-stagehand/godot-stagehand/stagehand"
)

const (
	callTime     = 30 * time.Second
	teardownTime = 15 * time.Second
)

// Options override a scenario's own settings, and say where its results go.
type Options struct {
	// OutDir gets every report, the log, the trace and the pictures. JSON and
	// JUnit are files for those reports alone.
	OutDir, JSON, JUnit string
	BaselineDir, Engine string
	Project, Token      string
	// AllowErrors adds to the target's allow_errors.
	AllowErrors []string
	// Progress gets a line for each step.
	Progress io.Writer
}

// An execution is one run of a scenario.
type execution struct {
	*Scenario
	Options
	report   *Report
	session  *mcp.Session
	instance *stagehand.Instance
	// output is what a launched engine has printed.
	output string
	// pictures counts the uses of each name that was made from a step's.
	pictures map[string]int
}

// Execute runs the scenario, tears it down and writes its results, also if ctx ends.
func (s *Scenario) Execute(ctx context.Context, options Options) *Report {
	e := &execution{Scenario: s, Options: options, report: newReport(s), pictures: map[string]int{}}
	e.session = &mcp.Session{
		CallTimeout: callTime,
		BaselineDir: cmp.Or(options.BaselineDir, s.beside(s.BaselineDir)), DiffDir: s.beside("stagehand-diffs"),
	}
	if e.OutDir != "" {
		e.session.DiffDir = filepath.Join(e.OutDir, "diffs")
		os.Remove(e.tracePath()) // That of an earlier run must not pass for this one's.
	}
	if err := e.open(ctx); err != nil {
		if launch, ok := errors.AsType[*stagehand.Error](err); ok {
			e.output = launch.Output()
		}
		phase, failed := "connect", failure.Of(ctx, err)
		if failed.Outcome == failure.Usage {
			phase = "setup"
		}
		e.report.fail(phase, nil, failed)
	} else {
		e.play(ctx)
		e.close(ctx)
	}
	e.report.finish()
	e.writeResults()
	return e.report
}

func (e *execution) tracePath() string { return filepath.Join(e.OutDir, "trace.html") }

func (e *execution) open(ctx context.Context) (err error) {
	t := e.Target
	var opts []stagehand.Option
	for _, allowed := range t.AllowErrors {
		opts = append(opts, stagehand.AllowErrors(string(allowed)))
	}
	if len(e.AllowErrors) > 0 {
		opts = append(opts, stagehand.AllowErrors(e.AllowErrors...))
	}
	if e.OutDir != "" {
		opts = append(opts, stagehand.KeepTrace())
	}
	if t.Mode == "launch" {
		t.Settings.Timeout, t.Engine = t.Timeout, cmp.Or(e.Engine, t.Engine)
		e.instance, e.report.Warnings, err = t.Start(ctx, cmp.Or(e.Project, e.beside(t.Project)), opts...)
	} else {
		e.instance, err = e.connect(ctx, opts)
	}
	if err != nil {
		return err
	}
	e.session.Add(mcp.DefaultInstance, e.instance, t.Unsafe || t.Mode == "connect")
	info := e.instance.Info()
	e.report.EngineVersion, e.report.AddonVersion = info.EngineVersion, info.AddonVersion
	e.report.Target.Host, e.report.Target.Port = launcher.Address(info)
	if info.Launched {
		e.report.Target.PID = info.PID
	}
	return nil
}

func (e *execution) connect(ctx context.Context, opts []stagehand.Option) (*stagehand.Instance, error) {
	t := e.Target
	if e.Project != "" {
		return nil, failure.Usage.Errorf("--project-path does not apply in connect mode")
	}
	if e.Token == "" && t.TokenEnv != "" && os.Getenv(t.TokenEnv) == "" {
		return nil, failure.Connection.Errorf("target.token_env names %s, which is empty", t.TokenEnv)
	}
	token := cmp.Or(e.Token, os.Getenv(t.TokenEnv), t.Token, os.Getenv("STAGEHAND_AUTH_TOKEN"))
	if token == "" {
		return nil, failure.Connection.Errorf("there is no token: give --token, target.token_env, target.token or STAGEHAND_AUTH_TOKEN")
	}
	return launcher.Connect(ctx, t.Host, t.Port, token, t.Timeout, opts...)
}

func (e *execution) play(ctx context.Context) {
	for i, step := range e.Steps {
		if !e.runStep(ctx, "step", step, &e.report.Steps[i]) {
			break
		}
	}
	if e.report.Failure == nil { // The last tap has not happened until its release, nor a quit until its frame ends.
		if failed := e.aftermath(ctx, func(g *stagehand.Game) { g.EndPresses().Step(1) }); failed != nil {
			e.report.fail("step", nil, failed)
		}
	}
	ctx, cancel := context.WithTimeoutCause(context.WithoutCancel(ctx), teardownTime, failure.Expired("a teardown has 15 s"))
	defer cancel()
	for i, step := range e.Teardown {
		e.runStep(ctx, "teardown", step, &e.report.Teardown[i])
	}
}

// runStep reports whether the run goes on.
func (e *execution) runStep(ctx context.Context, phase string, step step, result *StepResult) bool {
	began := time.Now()
	e.instance.Caption(fmt.Sprint(phase, " ", result.Index, ": ", result.Name), strings.Join(strings.Fields(step.Action+" "+string(step.With)), " "))
	reply, err := e.session.Run(ctx, step.op, step.With)
	failed := failure.Of(ctx, err)
	if failed == nil && step.op.Tier == mcp.Acts && !step.takesPicture() && e.Target.Mode == "launch" {
		// In real time a frame passes between two steps, and a later one may count on that.
		failed = e.aftermath(ctx, func(g *stagehand.Game) { g.Step(1) })
	}
	if failed == nil && step.Action == "screenshot" && e.OutDir != "" {
		path := filepath.Join(e.OutDir, "screenshots", e.pictureName(phase, step, result.Index))
		if err := files.Write(path, reply.Images[0]); err != nil {
			failed = failure.Internal.Errorf("%w", err)
		} else {
			reply.Data.(mcp.Fields)["path"] = path
		}
	}
	e.report.record(phase, step, result, began, reply.Data, failed)
	if e.Progress != nil {
		fmt.Fprintf(e.Progress, "%s %d %s: %s (%d ms)\n", phase, result.Index, result.Name, result.Status, result.DurationMS)
	}
	goesOn := failed == nil || step.Continue && ctx.Err() == nil && failed.Outcome != failure.Connection
	// An error in the game's scripts is not the step's own, so the step cannot excuse it.
	if !goesOn || failed != nil && failed.Code == failure.ScriptError {
		e.report.fail(phase, result, failed)
	}
	return goesOn
}

// aftermath lets the game follow up on a step. It may quit then, with exit code 0.
func (e *execution) aftermath(ctx context.Context, play func(*stagehand.Game)) *failure.Error {
	err := e.instance.Try(ctx, play)
	if err == nil || errors.Is(err, stagehand.ErrQuit) && e.instance.Info().ExitCode == 0 {
		return nil
	}
	return failure.Of(ctx, err)
}

var unsafeInName = regexp.MustCompile(`[^\w-]`)

func (e *execution) pictureName(phase string, step step, index int) string {
	var with struct{ Output string }
	_ = json.Unmarshal(step.With, &with) // It has been checked, or is absent.
	if with.Output != "" {
		return with.Output
	}
	name := cmp.Or(unsafeInName.ReplaceAllString(step.Name, "_"), fmt.Sprint(phase, "-", index))
	if e.pictures[name]++; e.pictures[name] > 1 {
		name = fmt.Sprint(name, ".", e.pictures[name])
	}
	return name + ".png"
}

// close ends the game. An error of its last moments fails the run too.
func (e *execution) close(ctx context.Context) {
	var err error
	if e.OutDir == "" {
		err = e.instance.Close()
	} else {
		path := e.tracePath()
		err = e.instance.CloseToTrace(ctx, path, e.Name, e.report.Err())
		if _, missing := os.Stat(path); missing == nil {
			e.report.Artifacts["trace"] = path
		}
	}
	if _, ok := errors.AsType[*stagehand.Error](err); ok {
		e.report.fail("teardown", nil, failure.Of(context.Background(), err))
	} else if err != nil {
		e.report.lose(err)
	}
	e.output = e.instance.Output()
}

// writeResults writes the report last, so that it tells of the others.
func (e *execution) writeResults() {
	r := e.report
	write := func(key, name, also string, content func() ([]byte, error)) {
		paths := []string{also}
		if e.OutDir != "" {
			paths = append(paths, filepath.Join(e.OutDir, name))
		}
		for _, path := range paths {
			if path == "" {
				continue
			}
			r.Artifacts[key] = path
			data, err := content()
			if err == nil {
				err = files.Write(path, data)
			}
			if err != nil {
				delete(r.Artifacts, key)
				r.lose(err)
			}
		}
	}
	if e.Target.Mode == "launch" {
		write("godot_log", "godot.log", "", func() ([]byte, error) { return []byte(e.output), nil })
	}
	write("rpc_trace", "rpc-trace.json", "", func() ([]byte, error) { return plainjson.Marshal(r.RPC, "  ") })
	write("junit", "junit.xml", e.JUnit, r.junit)
	write("report", "report.json", e.JSON, func() ([]byte, error) { return plainjson.Marshal(r, "  ") })
}
