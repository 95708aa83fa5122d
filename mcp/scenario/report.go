package scenario

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/godot-stagehand/godot-stagehand/internal/failure"
	"github.com/godot-stagehand/godot-stagehand/internal/param"
	"github.com/godot-stagehand/godot-stagehand/mcp"
	"github.com/godot-stagehand/godot-stagehand/stagehand"
)

// A Report is what report.json holds.
type Report struct {
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
	// Status is "passed" or "failed".
	Status           string    `json:"status"`
	StartedAt        time.Time `json:"started_at"`
	FinishedAt       time.Time `json:"finished_at"`
	DurationMS       int64     `json:"duration_ms"`
	StagehandVersion string    `json:"stagehand_version"`
	Protocol         string    `json:"protocol"`
	EngineVersion    string    `json:"engine_version,omitempty"`
	AddonVersion     string    `json:"addon_version,omitempty"`
	Target           struct {
		Mode string `json:"mode"`
		Host string `json:"host,omitempty"`
		Port int    `json:"port,omitempty"`
		PID  int    `json:"pid,omitempty"`
	} `json:"target"`
	Steps    []StepResult `json:"steps"`
	Teardown []StepResult `json:"teardown,omitempty"`
	// Failure is the first one.
	Failure   *Failure          `json:"failure,omitempty"`
	Warnings  []string          `json:"warnings,omitempty"`
	Artifacts map[string]string `json:"artifacts,omitempty"`
	RPC       rpcTrace          `json:"rpc"`
	// Unwritten says which results could not be written.
	Unwritten error `json:"-"`
	// outcome is that of Failure.
	outcome failure.Outcome
}

// A StepResult is one entry of [Report.Steps] or [Report.Teardown].
type StepResult struct {
	Index  int    `json:"index"`
	Name   string `json:"name"`
	Action string `json:"action"`
	// Status is "passed", "failed" or "skipped".
	Status     string    `json:"status"`
	StartedAt  time.Time `json:"started_at,omitzero"`
	DurationMS int64     `json:"duration_ms"`
	Result     any       `json:"result,omitempty"`
	Error      string    `json:"error,omitempty"`
	// ErrorKind is as [Failure.Kind].
	ErrorKind string   `json:"error_kind,omitempty"`
	Artifacts []string `json:"artifacts,omitempty"`
}

// A Failure says where and why a run failed.
type Failure struct {
	StepIndex *int   `json:"step_index,omitempty"`
	StepName  string `json:"step_name,omitempty"`
	// Phase is "setup", "connect", "step", "teardown" or "artifacts".
	Phase string `json:"phase"`
	// Kind is "internal", "usage", "connection", "remote", "assertion", "timeout" or "cancelled".
	Kind    string `json:"kind"`
	Message string `json:"message"`
}

type rpcTrace struct {
	Count     int       `json:"count"`
	TotalMS   int64     `json:"total_duration_ms"`
	Slowest   string    `json:"slowest_method,omitempty"`
	SlowestMS int64     `json:"slowest_duration_ms,omitempty"`
	Calls     []rpcCall `json:"calls"`
}

func (t *rpcTrace) add(call rpcCall) {
	t.Count++
	t.TotalMS += call.DurationMS
	t.Calls = append(t.Calls, call)
	if t.Slowest == "" || call.DurationMS > t.SlowestMS {
		t.Slowest, t.SlowestMS = call.Method, call.DurationMS
	}
}

type rpcCall struct {
	Seq        int       `json:"seq"`
	Phase      string    `json:"phase"`
	Step       int       `json:"step"`
	Method     string    `json:"method"`
	StartedAt  time.Time `json:"started_at"`
	DurationMS int64     `json:"duration_ms"`
	Error      string    `json:"error,omitempty"`
}

func newReport(s *Scenario) *Report {
	r := &Report{
		Name: s.Name, Description: s.Description, Status: "passed", StartedAt: time.Now().UTC(),
		StagehandVersion: stagehand.Version, Protocol: param.Protocol,
		Steps: skipped(s.Steps), Teardown: skipped(s.Teardown), Artifacts: map[string]string{},
	}
	r.Target.Mode, r.Target.Host, r.Target.Port, r.RPC.Calls = s.Target.Mode, s.Target.Host, s.Target.Port, []rpcCall{}
	return r
}

func skipped(steps []step) []StepResult {
	results := make([]StepResult, len(steps))
	for i, step := range steps {
		results[i] = StepResult{Index: i, Name: cmp.Or(step.Name, step.Action), Action: step.Action, Status: "skipped"}
	}
	return results
}

func (r *Report) record(phase string, step step, result *StepResult, began time.Time, data any, failed *failure.Error) {
	result.Status, result.StartedAt, result.DurationMS, result.Result = "passed", began.UTC(), time.Since(began).Milliseconds(), data
	fields, _ := data.(mcp.Fields)
	for _, key := range []string{"path", "actual_image_path", "diff_image_path"} {
		if path, written := fields[key].(string); written && step.takesPicture() {
			result.Artifacts = append(result.Artifacts, path)
		}
	}
	call := rpcCall{r.RPC.Count + 1, phase, result.Index, step.op.Method, result.StartedAt, result.DurationMS, ""}
	if failed != nil {
		result.Status, result.Error, result.ErrorKind = "failed", step.Action+": "+failed.Error(), failed.Outcome.String()
		if failed.Outcome != failure.Assertion {
			call.Error = failed.Error()
		}
	}
	if step.Action != "sleep" {
		r.RPC.add(call)
	}
}

// fail records the run's failure, unless it has one. step is nil outside a step.
func (r *Report) fail(phase string, step *StepResult, failed *failure.Error) {
	if r.Failure != nil {
		return
	}
	r.Status, r.outcome = "failed", failed.Outcome
	r.Failure = &Failure{Phase: phase, Kind: failed.Outcome.String(), Message: failed.Error()}
	if step != nil {
		r.Failure.StepIndex, r.Failure.StepName, r.Failure.Message = &step.Index, step.Name, step.Error
	}
}

func (r *Report) lose(err error) {
	r.Unwritten = errors.Join(r.Unwritten, err)
	r.fail("artifacts", nil, failure.Internal.Errorf("%w", err))
}

func (r *Report) finish() {
	r.FinishedAt = time.Now().UTC()
	r.DurationMS = r.FinishedAt.Sub(r.StartedAt).Milliseconds()
}

// Err returns the failure, or nil if the run passed.
func (r *Report) Err() error {
	switch f := r.Failure; {
	case f == nil:
		return nil
	case f.StepIndex == nil:
		return r.outcome.Errorf("%s: %s", f.Phase, f.Message)
	default:
		return r.outcome.Errorf("%s %d (%s): %s", f.Phase, *f.StepIndex, f.StepName, f.Message)
	}
}

// Summary says in one line how the run went.
func (r *Report) Summary() string {
	counts := map[string]int{}
	for _, step := range r.Steps {
		counts[step.Status]++
	}
	return fmt.Sprintf("%s %s: %d passed, %d failed, %d skipped in %d ms",
		strings.ToUpper(r.Status), r.Name, counts["passed"], counts["failed"], counts["skipped"], r.DurationMS)
}
