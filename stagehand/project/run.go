package project

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/godot-stagehand/godot-stagehand/internal/enginelog"
	"github.com/godot-stagehand/godot-stagehand/stagehand"
)

// What a result keeps of a run.
const (
	keptOutput = 16 << 10
	keptErrors = 100
)

// An Ending says how a run ended.
type Ending string

// The endings.
const (
	TimedOut   Ending = "timeout"         // The game ran until its time was up, which is normal.
	Quit       Ending = "quit"            // The game quit by itself.
	Crashed    Ending = "crash"           // The engine crashed.
	Hung       Ending = "hang"            // A frame never ended.
	NotStarted Ending = "failed_to_start" // The scene could not be loaded.
)

// A RunError is an error that the game raised.
type RunError struct {
	Problem
	// Count is how often it was raised.
	Count int `json:"count"`
}

// A Result says what happened in a run.
type Result struct {
	Ended Ending `json:"ended"`
	// Reason says more of an ending other than [TimedOut].
	Reason string `json:"reason,omitempty"`
	// ExitCode is set if the game quit.
	ExitCode *int `json:"exit_code,omitempty"`
	Frames   int  `json:"frames"`
	// Errors are the first 100 different ones.
	Errors []RunError `json:"errors"`
	// Output is what the engine printed. Past 16 KiB, the middle is left out.
	Output string `json:"output"`
}

var (
	exitCode = regexp.MustCompile(`exit code (-?\d+)`)
	// ownAbort matches what the engine prints when a hung game is made to say where it is.
	ownAbort = regexp.MustCompile(`(?s)(=+\s+)?\w+: Program crashed with signal.*`)
)

// Run plays a scene without a renderer, or the main scene if scene is empty. It
// advances frames until limit has passed in game time or on the wall clock, or the
// game ends. user:// is private. What the game does wrong is in the result, and
// the error is for a run that could not be tried.
func (p *Project) Run(ctx context.Context, scene string, limit time.Duration) (result Result, err error) {
	if limit <= 0 {
		return result, ErrInvalid.errorf("the time to run must be more than 0")
	}
	if scene != "" {
		if scene, err = p.Resolve(scene); err != nil {
			return result, err
		} else if !p.has(scene) {
			return result, p.noFile(scene)
		}
	}
	const leastPatience = 5 * time.Second
	instance, err := stagehand.Start(ctx, p.dir, stagehand.Headless(), stagehand.Scene(scene), stagehand.AllowErrors(), stagehand.HangTimeout(max(limit, leastPatience)))
	failed, _ := errors.AsType[*stagehand.Error](err)
	if err != nil && (failed == nil || failed.Output() == "" || ctx.Err() != nil) {
		return result, err
	}
	result.Errors = []RunError{}
	if err != nil {
		for _, e := range enginelog.Errors(failed.Output()) {
			result.add(problemOf(e), 1)
		}
		result.Output = failed.Output()
	} else if err = result.play(ctx, instance, limit); ctx.Err() != nil {
		return result, context.Cause(ctx)
	}
	if result.end(err); result.Ended == Hung {
		result.Output = ownAbort.ReplaceAllString(result.Output, "[the game hung here, and was ended]\n")
	}
	if len(result.Output) > keptOutput {
		result.Output = strings.ToValidUTF8(result.Output[:keptOutput/2], "") + "\n[the middle is left out]\n" + lastOf(result.Output, keptOutput/2)
	}
	return result, nil
}

func (r *Result) play(ctx context.Context, instance *stagehand.Instance, limit time.Duration) error {
	defer instance.Close()
	const stride = time.Second / 12
	began := time.Now()
	ended := instance.Try(ctx, func(g *stagehand.Game) {
		for left := limit; left > 0 && time.Since(began) < limit; left -= stride {
			g.Advance(min(left, stride))
		}
	})
	err := instance.Try(ctx, func(g *stagehand.Game) {
		logged := g.Diagnostics(0, 0)
		for _, e := range logged.Errors {
			r.add(problemOf(enginelog.Entry{Text: e.Text, File: e.File, Line: e.Line}), e.Count)
		}
		r.Frames = logged.Frame
	})
	instance.Close() // The output is complete once the game has ended.
	if r.Output = instance.Output(); ended != nil {
		return ended
	}
	return err
}

func (r *Result) add(p Problem, count int) {
	p.Message = fmt.Sprintf("%.2000s", p.Message)
	if i := slices.IndexFunc(r.Errors, func(e RunError) bool { return e.Problem == p }); i >= 0 {
		r.Errors[i].Count += count
	} else if len(r.Errors) < keptErrors {
		r.Errors = append(r.Errors, RunError{p, count})
	}
}

func (r *Result) end(err error) {
	failed, ok := errors.AsType[*stagehand.Error](err)
	if !ok {
		r.Ended = TimedOut
		return
	}
	r.Reason, r.Ended = failed.Reason, map[stagehand.Kind]Ending{stagehand.ErrQuit: Quit, stagehand.ErrHang: Hung, stagehand.ErrLaunch: NotStarted}[failed.Kind]
	if m := exitCode.FindStringSubmatch(failed.Reason); m != nil && (r.Ended == Quit || r.Ended == NotStarted && len(r.Errors) == 0) {
		code, _ := strconv.Atoi(m[1])
		r.Ended, r.ExitCode = Quit, &code
	} else if r.Ended == "" {
		r.Ended = Crashed
	}
}

func lastOf(text string, n int) string { return strings.ToValidUTF8(text[max(0, len(text)-n):], "") }
