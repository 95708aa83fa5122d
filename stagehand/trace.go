package stagehand

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/godot-stagehand/godot-stagehand/internal/trace"
)

// A trace lists the first and the last steps of a test that has more.
const (
	firstSteps = 500
	lastSteps  = 4500
	// keptVisuals bounds the failed comparisons whose pictures a trace holds.
	keptVisuals = 3
)

// isIdle reports whether the game could take a request now.
func (in *Instance) isIdle() bool {
	if !in.busy.TryLock() {
		return false
	}
	defer in.busy.Unlock()
	return in.run.ended == nil && in.run.owed == 0
}

// lastLook takes the game's last moment for the trace, before the game is closed.
func (in *Instance) lastLook(ctx context.Context) {
	if !in.isIdle() {
		return
	}
	in.busy.Lock()
	defer in.busy.Unlock()
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
	defer cancel()
	fatal := in.run.journal.fatal
	if in.tape.last = in.run.look(ctx, nil, tracePicture, true); in.tape.last != nil {
		in.tape.last.shot = trace.Shot{Step: in.tape.steps, Frame: in.tape.earlier + in.run.frame, Label: "end of test"}
	}
	in.run.journal.fatal = fatal
}

// Caption says, for the trace, where the operations from now on come from, in
// place of the line of Go that calls them. It must not overlap a call of Try.
func (in *Instance) Caption(place, source string) {
	if in.tape != nil {
		in.tape.place, in.tape.source = place, fmt.Sprintf("%.300s", source)
	}
}

// CloseToTrace is [Instance.Close] for a game that was started with [KeepTrace],
// and writes its trace page to path. failure is why the run failed, or nil. A
// failed run in lockstep is played again for its pictures.
func (in *Instance) CloseToTrace(ctx context.Context, path, title string, failure error) error {
	if in.tape == nil {
		return errors.Join(in.Close(), errors.New("stagehand: CloseToTrace needs a game that was started with KeepTrace"))
	}
	defer in.tape.close()
	in.lastLook(ctx)
	closing := in.Close()
	if failure != nil {
		in.tape.addFailure(in, &Error{Op: title, Reason: failure.Error()})
	} else if in.tape.addFailure(in, closing); closing == nil {
		in.tape.noReplay = "it passed"
	}
	in.tape.path = path
	_, err := in.writePage(ctx, title, failure != nil || closing != nil)
	return errors.Join(closing, err)
}

// writePage writes the page at once, in case the process is about to end, and
// again with the pictures of a replay. It returns the pictures of a clip.
func (in *Instance) writePage(ctx context.Context, title string, failed bool) ([][]byte, error) {
	tp := in.tape
	steps := tp.readSteps()
	write := func(moments []*moment, notes ...string) error {
		page := &trace.Trace{
			Test: title, Project: filepath.Base(filepath.Clean(in.projectDir)), Seed: strconv.FormatInt(in.config.seed, 10),
			Failed: failed, Steps: steps, Log: tp.log, Output: tp.output,
			Notes: slices.DeleteFunc(notes, func(note string) bool { return note == "" }),
		}
		if left := tp.steps - len(steps); left > 0 {
			page.Notes = append(page.Notes, fmt.Sprintf("%d steps in the middle are left out.", left))
		}
		if tp.last != nil {
			moments = append(moments, tp.last)
		}
		for _, m := range slices.Backward(moments) {
			page.Shots = append(page.Shots, m.addTo(page))
		}
		slices.Reverse(page.Shots)
		return page.Write(tp.tracePath())
	}
	slices.SortStableFunc(tp.log, func(a, b trace.Line) int { return cmp.Compare(a.Frame, b.Frame) })
	if tp.err != nil {
		tp.noReplay = "its recording failed: " + tp.err.Error()
	}
	err := write(nil, "The game was not played again for pictures, because "+cmp.Or(tp.noReplay, "the test process ended first")+".")
	if err != nil || tp.noReplay != "" {
		return nil, err
	}
	played := replay(ctx, in)
	return played.clip, write(played.moments, played.note)
}

// writeTrace writes a test's page and clip, and lists them in the index.
func (in *Instance) writeTrace(ctx context.Context, t testing.TB) {
	t.Helper()
	tp := in.tape
	links := []trace.Link{{Label: "trace", Path: tp.tracePath()}}
	clip, err := in.writePage(ctx, t.Name(), t.Failed())
	if err == nil && len(clip) > 0 {
		var path string
		if path, err = artifactPath(t, "clip.gif"); err == nil {
			links, err = append(links, trace.Link{Label: "clip", Path: path}), trace.WriteClip(path, clip, clipDelay)
		}
	}
	var index string
	if err == nil {
		index, err = addToIndex(t, map[bool]string{true: "failed", false: "passed"}[t.Failed()], tp.summary, links...)
	}
	if err != nil {
		t.Error("stagehand: the trace was not written: ", err)
		return
	}
	if in.config.clip && len(links) == 1 {
		t.Log("stagehand: there is no clip: it needs a drawn game that can be played again")
	}
	announce(t, append(links, trace.Link{Label: "index", Path: index}))
}

func (tp *tape) readSteps() []trace.Step {
	var steps []trace.Step
	sources := map[string][]string{}
	for r := range tp.records() {
		if r.Step == nil || r.Step.Number > firstSteps && r.Step.Number <= tp.steps-lastSteps {
			continue
		}
		if caller := userFrame(r.Callers); caller.File != "" {
			if _, read := sources[caller.File]; !read {
				text, _ := os.ReadFile(caller.File) // A test may run without its sources.
				sources[caller.File] = strings.Split(string(text), "\n")
			}
			r.Step.Place = fmt.Sprintf("%s:%d", filepath.Base(caller.File), caller.Line)
			if lines := sources[caller.File]; caller.Line <= len(lines) {
				r.Step.Source = fmt.Sprintf("%.300s", strings.TrimSpace(lines[caller.Line-1]))
			}
		}
		steps = append(steps, *r.Step)
	}
	visuals := 0
	for i := range slices.Backward(steps) {
		if steps[i].Visual != nil {
			if visuals++; visuals > keptVisuals {
				steps[i].Visual = nil
			}
		}
	}
	return steps
}

// userFrame returns the first caller outside this package and the editor's.
func userFrame(callers []uintptr) runtime.Frame {
	own := reflect.TypeFor[Game]().PkgPath()
	frames := runtime.CallersFrames(callers)
	for {
		frame, more := frames.Next()
		if !strings.HasPrefix(frame.Function, own+".") && !strings.HasPrefix(frame.Function, own+"/editor.") {
			return frame
		}
		if !more {
			return runtime.Frame{}
		}
	}
}
