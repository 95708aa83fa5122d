package stagehand

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/godot-stagehand/godot-stagehand/internal/enginelog"
)

var (
	crashSignal = regexp.MustCompile(`Program crashed with signal (\d+)`)
	scriptFrame = regexp.MustCompile(`(?m)^\s*\[\d+\] (.*\(res://.*:\d+\))\s*$`)
	// idleFrame is a line of a backtrace that has no symbol, or is the agent's own.
	idleFrame   = regexp.MustCompile(`(?m)^\s*\[\d+\] .*(\?\?|\(\+0x\w+\) \[0x\w+\]|/agent/\w+/stagehand/).*\n`)
	signalNames = map[string]string{"4": "SIGILL", "5": "SIGTRAP", "6": "SIGABRT", "8": "SIGFPE", "11": "SIGSEGV"}
)

var errUnreported = errors.New("the engine could not say where it was this time; another run should")

// lost explains why the agent is gone.
func (r *run) lost() *Error {
	if r.remote != nil {
		return r.dropped()
	}
	select {
	case <-r.process.Done():
	case <-time.After(quitTime):
		r.process.Kill()
		return r.end(failure(ErrQuit, "the game quit, but its process did not end"))
	}
	state, output := r.process.State(), r.log()
	var why *Error
	if _, reason, refused := strings.Cut(output, "Stagehand refuses: "); refused && r.frame == 0 {
		return r.end(failure(ErrLaunch, "%s", strings.SplitN(reason, "\n", 2)[0]))
	} else if m := crashSignal.FindStringSubmatch(output); m != nil {
		why = failure(ErrCrash, "the engine crashed with signal %s %s", m[1], signalNames[m[1]])
	} else if !state.Exited() {
		why = failure(ErrCrash, "the engine ended with %v", state)
	} else if r.frame == 0 && len(r.journal.errors) > 0 {
		why = failure(ErrLaunch, "the game could not start: %s", located(r.journal.errors[0])).with(labelGameErrors, listErrors(r.journal.errors))
		output = ""
	} else if r.frame == 0 {
		why = failure(ErrLaunch, "the game ended before its first frame, with exit code %d", state.ExitCode())
	} else {
		why = failure(ErrQuit, "the game quit on frame %d with exit code %d", r.frame, state.ExitCode())
		output = ""
	}
	return r.end(why.with("backtrace", backtrace(output)).with("last output", lastLines(output, 40)))
}

// stuck ends a game that has stopped answering, and says where it was.
func (r *run) stuck(silent time.Duration) *Error {
	if r.remote != nil {
		return r.unanswered(silent)
	}
	before := r.log()
	reported := r.process.Abort()
	why := failure(ErrHang, "the game has not answered for %v", silent.Round(time.Second))
	trace := backtrace(strings.TrimPrefix(r.log(), before))
	if trace != "" {
		why.Reason += ", and is stuck in " + strings.SplitN(trace, "\n", 2)[0]
	}
	why.hint("if this is slow work and not an endless loop, raise HangTimeout")
	if !reported && trace == "" {
		why.cause = errUnreported
		why.with("where", errUnreported.Error())
	}
	return r.end(why.with("backtrace", trace).with("last output", lastLines(before, 15)))
}

// log returns what a launched engine has printed.
func (r *run) log() string {
	if r.remote != nil {
		return ""
	}
	return strings.ReplaceAll(r.process.Output(), enginelog.Mark+"\n", "")
}

// backtrace returns the game's frames from the crash handler's report.
func backtrace(output string) string {
	at := crashSignal.FindStringIndex(output)
	if at == nil {
		return ""
	}
	var frames []string
	for _, m := range scriptFrame.FindAllStringSubmatch(output[at[0]:], 12) {
		frames = append(frames, m[1])
	}
	return strings.Join(frames, "\n")
}

func lastLines(text string, n int) string {
	lines := strings.FieldsFunc(idleFrame.ReplaceAllString(text, ""), func(r rune) bool { return r == '\n' })
	lines = lines[max(0, len(lines)-n):]
	for i, line := range lines {
		lines[i] = fmt.Sprintf("%.300s", line)
	}
	return strings.Join(lines, "\n")
}
