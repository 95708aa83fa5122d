// Package enginelog reads errors and printed lines out of Godot's output, for
// engines before 4.5, whose scripts cannot listen to them, and for runs without the agent.
package enginelog

import (
	"bytes"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// Mark is the line that the agent prints with each reply.
const Mark = "--stagehand-mark--"

// maxEntries bounds a [Batch], as the agent bounds a reply.
const maxEntries = 10000

// An Entry is an error or a printed line.
type Entry struct {
	Text  string
	File  string
	Line  int
	Frame int
	// Count is how often an error was raised.
	Count int
	// Script is true for an error in a script, as against one in the engine.
	Script bool
}

// A Batch is what was printed up to one mark.
type Batch struct{ Errors, Lines []Entry }

// A Reader is an io.Writer for the engine's output.
type Reader struct {
	// Batches delivers one Batch for each mark. There is one mark for each
	// reply, so it never holds more than a few.
	Batches chan Batch
	batch   Batch
	partial []byte
	// open is the error whose location line is still to come.
	open    *Entry
	started bool
}

// NewReader returns a Reader that ignores what comes before the first mark.
func NewReader() *Reader { return &Reader{Batches: make(chan Batch, 16)} }

// Errors returns the errors in all that an engine has printed, whatever marks that has.
func Errors(output string) []Entry {
	r := NewReader()
	fmt.Fprintln(r, strings.ReplaceAll(output, Mark, ""))
	return r.batch.Errors
}

var (
	colour   = regexp.MustCompile("\x1b\\[[0-9;]*m")
	heading  = regexp.MustCompile(`^(?:USER )?(SCRIPT |SHADER )?ERROR: (.*)`)
	location = regexp.MustCompile(`^\s+at: .*? \((.*):(\d+)\)$`)
	gameLine = regexp.MustCompile(`^\s+\[\d+\] .*? \((res://.*):(\d+)\)$`)
)

func (r *Reader) Write(p []byte) (int, error) {
	r.partial = append(r.partial, p...)
	for {
		line, rest, whole := bytes.Cut(r.partial, []byte("\n"))
		if !whole {
			return len(p), nil
		}
		r.line(colour.ReplaceAllString(strings.TrimSuffix(string(line), "\r"), ""))
		r.partial = rest
	}
}

func (r *Reader) line(line string) {
	if before, marked := strings.CutSuffix(line, Mark); marked {
		if before != "" {
			r.line(before)
		}
		if r.started {
			select {
			case r.Batches <- r.batch:
			default: // Nobody is asking any more.
			}
		}
		r.batch, r.open, r.started = Batch{}, nil, true
		return
	}
	if m := heading.FindStringSubmatch(line); m != nil && len(r.batch.Errors) < maxEntries {
		r.batch.Errors = append(r.batch.Errors, Entry{Text: m[2], Script: m[1] == "SCRIPT ", Count: 1})
		r.open = &r.batch.Errors[len(r.batch.Errors)-1]
		return
	}
	for _, pattern := range []*regexp.Regexp{location, gameLine} {
		if m := pattern.FindStringSubmatch(line); m != nil {
			if r.open != nil && !strings.HasPrefix(r.open.File, "res://") {
				r.open.File = m[1]
				r.open.Line, _ = strconv.Atoi(m[2])
			}
			return
		}
	}
	if strings.HasPrefix(line, "WARNING: ") || strings.HasPrefix(line, "USER WARNING: ") {
		r.open = nil
	}
	if len(r.batch.Lines) < maxEntries {
		r.batch.Lines = append(r.batch.Lines, Entry{Text: line})
	}
}
