package stagehand

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/godot-stagehand/godot-stagehand/internal/enginelog"
)

// What a journal keeps, and what a message shows, of a game that is noisy.
const (
	keptErrors  = 100
	shownErrors = 5
	keptLines   = 10000
)

// chatter matches the sources of errors that say something about the machine
// and nothing about the game. An error that a script caused has its file instead.
var chatter = regexp.MustCompile(`^(\./)?(drivers/(alsa|pulseaudio|vulkan|egl|sdl|accesskit|wasapi|coreaudio)|platform)/`)

// A journal keeps what a game has logged.
type journal struct {
	allowed []*regexp.Regexp
	// secret is an attached game's token, which the game may print.
	secret string
	// ofEditor is set if the process is an editor.
	ofEditor bool
	// errors are all that were raised, and fatal those that have yet to fail an
	// operation. Equal ones are folded.
	errors, fatal []enginelog.Entry
	lines         []enginelog.Entry
	// forgotten counts the lines that came before those.
	forgotten int
}

// record files one reply's entries. While the game is quitting, only errors in
// its scripts count: the engine's own are notices of leaks.
func (j *journal) record(batch enginelog.Batch, frame int, quitting bool) {
	for _, line := range batch.Lines {
		line.Frame, line.Text = cmp.Or(line.Frame, frame), j.masked(line.Text)
		j.lines = append(j.lines, line)
	}
	if len(j.lines) > 2*keptLines {
		j.forgotten += len(j.lines) - keptLines
		j.lines = slices.Clone(j.lines[len(j.lines)-keptLines:])
	}
	for _, e := range batch.Errors {
		e.Frame, e.Text = cmp.Or(e.Frame, frame), j.masked(e.Text)
		if chatter.MatchString(e.File) || quitting && frame > 0 && !e.Script && !strings.HasPrefix(e.File, "res://") {
			continue
		}
		j.errors = fold(j.errors, e)
		if !slices.ContainsFunc(j.allowed, func(r *regexp.Regexp) bool { return r.MatchString(located(e)) || r.MatchString(e.Text) }) {
			j.fatal = fold(j.fatal, e)
		}
	}
}

func (j *journal) masked(text string) string {
	if len(j.secret) < 8 { // A shorter one is part of too many words.
		return text
	}
	return strings.ReplaceAll(text, j.secret, "[token]")
}

func fold(list []enginelog.Entry, e enginelog.Entry) []enginelog.Entry {
	i := slices.IndexFunc(list, func(old enginelog.Entry) bool {
		return old.Text == e.Text && old.File == e.File && old.Line == e.Line
	})
	if i >= 0 {
		list[i].Count += e.Count
	} else if len(list) < keptErrors {
		list = append(list, e)
	}
	return list
}

// takeFailure returns the errors that are due to fail the test, once.
func (j *journal) takeFailure() *Error {
	if len(j.fatal) == 0 {
		return nil
	}
	fatal := j.fatal
	j.fatal = nil
	first := max(0, slices.IndexFunc(fatal, func(e enginelog.Entry) bool { return strings.HasPrefix(e.File, "res://") }))
	who := "game"
	if j.ofEditor {
		who = "editor"
	}
	return failure(ErrGame, "the %s raised an error: %s", who, located(fatal[first])).
		hint("if that is expected, launch with AllowErrors").with(labelGameErrors, listErrors(fatal))
}

const labelGameErrors = "game errors"

func located(e enginelog.Entry) string {
	if e.File == "" || strings.HasPrefix(e.Text, "res://") {
		return e.Text
	}
	return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Text)
}

func counted(e enginelog.Entry) string {
	if e.Count > 1 {
		return fmt.Sprintf("%s (%d times)", located(e), e.Count)
	}
	return located(e)
}

func listErrors(list []enginelog.Entry) string {
	var out strings.Builder
	for _, e := range list[:min(len(list), shownErrors)] {
		fmt.Fprintf(&out, "frame %d, %s\n", e.Frame, counted(e))
	}
	if len(list) > shownErrors {
		out.WriteString("and more, which are in the log")
	}
	return out.String()
}
