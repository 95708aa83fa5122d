package stagehand

import (
	"slices"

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
		list[i] = LogEntry{e.Frame, e.Text, e.File, e.Line, e.Count}
	}
	return list
}
