package stagehand

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/godot-stagehand/godot-stagehand/internal/enginelog"
)

// A LogEntry is an error that the game raised, or a line that it printed.
type LogEntry struct {
	// Frame is the first frame on which it happened.
	Frame int    `json:"frame"`
	Text  string `json:"text"`
	File  string `json:"file,omitempty"`
	Line  int    `json:"line,omitempty"`
	// Count is how often an error was raised.
	Count int `json:"count,omitempty"`
	// Aborted is true for an error that stopped a script's function, unlike one of push_error or of the engine.
	Aborted bool `json:"aborted,omitempty"`
}

// Diagnostics are what a game has logged. Reading them removes nothing.
type Diagnostics struct {
	Frame int `json:"frame"`
	// Errors are the first 100 different ones of the run, allowed ones too.
	Errors []LogEntry `json:"errors"`
	Lines  []LogEntry `json:"lines"`
	// OmittedLines counts the earlier lines that were asked for and are not given.
	OmittedLines int `json:"omitted_lines"`
}

// Diagnostics returns the game's errors, and the last lines that it has printed
// after a frame. It takes no frames, and also works after a quit or a crash.
func (g *Game) Diagnostics(afterFrame, lines int) (d Diagnostics) {
	g.t.Helper()
	g.do("Diagnostics()", func(o *op) {
		o.require(lines >= 0, "the number of lines is negative")
		run := o.in.run
		if run.ended == nil {
			run.call(g.ctx, request{}) // If that fails, what is known so far says why.
		}
		j := &run.journal
		first, _ := slices.BinarySearchFunc(j.lines, afterFrame+1, func(e enginelog.Entry, frame int) int { return e.Frame - frame })
		kept := j.lines[max(first, len(j.lines)-lines):]
		d = Diagnostics{run.frame, logEntries(j.errors), logEntries(kept), len(j.lines) - first - len(kept)}
		if first == 0 {
			d.OmittedLines += j.forgotten
		}
	})
	return d
}

// Errors returns [Diagnostics.Errors] as of the last call. It asks the game nothing.
func (g *Game) Errors() []LogEntry {
	g.in.busy.Lock()
	defer g.in.busy.Unlock()
	return logEntries(g.in.run.journal.errors)
}

func logEntries(entries []enginelog.Entry) []LogEntry {
	list := make([]LogEntry, len(entries))
	for i, e := range entries {
		list[i] = LogEntry{e.Frame, e.Text, e.File, e.Line, e.Count, e.Script}
	}
	return list
}

// Log returns what the game has printed, warnings included: at least the last
// 10,000 entries. It takes no frames.
func (g *Game) Log() (lines []string) {
	g.t.Helper()
	g.do("Log()", func(o *op) {
		o.ask("", nil)
		lines = textsOf(o.in.run.journal.lines)
	})
	return lines
}

func textsOf(entries []enginelog.Entry) []string {
	texts := make([]string, len(entries))
	for i, entry := range entries {
		texts[i] = entry.Text
	}
	return texts
}

// ToHaveLogged asserts that the game has printed, at any time since its start,
// something that matches a regular expression. With Not, it fails if some of
// that is no longer kept: see [Game.Log].
func (e *Expectation) ToHaveLogged(expression string) {
	e.subject.game.t.Helper()
	e.assertOnGame(fmt.Sprintf("ToHaveLogged(%q)", expression), func(o *op) {
		pattern, err := regexp.Compile(expression)
		o.check(ErrInvalid, err)
		j := &o.in.run.journal
		checked, found, missed := 0, false, false
		e.ofEvents().check(o, condition{"watch.printed", nil, "a line that matches", func(seen sight) claim {
			missed = missed || j.forgotten > checked
			fresh := j.lines[max(0, checked-j.forgotten):]
			found = found || slices.ContainsFunc(fresh, func(line enginelog.Entry) bool { return pattern.MatchString(line.Text) })
			checked = j.forgotten + len(j.lines)
			o.require(found || !e.negated || !missed && seen.Count <= checked, "some of what the game printed is no longer kept, so it may have been among that")
			state := map[bool]string{true: "logged", false: "not logged"}[found]
			return claim{found, state, func() *Error {
				return failure(ErrAssertion, "it was %s", state).with("last lines", lastLines(strings.Join(textsOf(j.lines), "\n"), 10))
			}}
		}})
	})
}
