package stagehand

import (
	"bufio"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/godot-stagehand/godot-stagehand/internal/projectfs"
	"github.com/godot-stagehand/godot-stagehand/internal/trace"
	"github.com/godot-stagehand/godot-stagehand/internal/variant"
)

const (
	// maxTapedResult is the largest result that is kept to check a replay against.
	maxTapedResult = 16 << 10
	// maxTape bounds the requests and files on a tape, in bytes. Past it, there is no replay.
	maxTape = 256 << 20
)

// A tape records a test's steps, and all that it asked of the game, on disk. It
// asks the game for nothing itself, so it cannot change what the game does. Its
// methods do nothing on a nil tape.
type tape struct {
	// t is nil outside a test.
	t testing.TB
	// launched is the configuration with which the game first started.
	launched config
	file     *os.File
	buffer   *bufio.Writer
	encoder  *gob.Encoder
	err      error
	size     int
	pending  []*record

	steps int
	// place and source stand in for the caller's line, if they are set.
	place, source string
	// earlier counts the frames of the runs before a restart, and stepStart those
	// before the current step.
	earlier, stepStart int
	log                []trace.Line
	output             string
	// noReplay says why the test must not be played again, if it must not.
	noReplay string
	path     string
	// summary has a line for each failure.
	summary string
	// last is the game as it was when the test ended.
	last *moment
}

// A record is one entry on a tape. Frame counts on across restarts.
type record struct {
	Frame int
	// A request to the agent, and its result.
	Request, Result []byte
	// A moment that is worth a picture, and the query for its target.
	Mark    string
	Query   []byte
	Pointer *Vector2
	// The end of a step, and the stack that called it.
	Step    *trace.Step
	Callers []uintptr
	// A launch, and the files in user://.
	Launch bool
	Files  map[string][]byte

	// These become Query and a line of Step when the record is written.
	target *Locator
	read   any
}

func newTape(t test, c config) (*tape, error) {
	tb, inTest := t.(testing.TB)
	if !inTest && !c.trace {
		return nil, nil
	}
	file, err := os.CreateTemp("", "stagehand-tape-")
	if err != nil {
		return nil, err
	}
	os.Remove(file.Name()) // Where the system allows it, a kill then leaves nothing behind.
	tp := &tape{t: tb, launched: c, file: file, buffer: bufio.NewWriterSize(file, 64<<10)}
	if inTest {
		tp.err = resetIndex(t)
	}
	tp.encoder = gob.NewEncoder(tp.buffer)
	if c.realTime {
		tp.noReplay = "it ran in real time"
	} else if c.shared {
		tp.noReplay = "it uses the player's own user://"
	} else if switchedOn("noreplay") {
		tp.noReplay = "replays are switched off"
	}
	return tp, nil
}

func (tp *tape) close() {
	if tp != nil {
		tp.file.Close()
		os.Remove(tp.file.Name())
	}
}

func (tp *tape) add(r *record) { tp.pending = append(tp.pending, r) }

// flush writes what has been added. It is called while the game works on a
// request, so that the test does not wait for it.
func (tp *tape) flush() {
	if tp == nil {
		return
	}
	for _, r := range tp.pending {
		if r.target != nil && r.target.invalid == nil {
			r.Query, _ = variant.Marshal(r.target.parts) // They have been sent.
		}
		if r.read != nil {
			r.Step.Saw = append(r.Step.Saw, "read "+briefly(r.read))
		}
		if tp.err == nil {
			tp.err = tp.encoder.Encode(r)
		}
	}
	clear(tp.pending)
	tp.pending = tp.pending[:0]
}

// exchanged records the request that r has just had answered.
func (tp *tape) exchanged(r *run, networked bool) {
	switch {
	case tp == nil || tp.noReplay != "":
	case networked:
		tp.noReplay = "it uses the network, and would do so again"
	case tp.size > maxTape:
		tp.noReplay = "the test is too long"
	case r.sent != nil && !strings.HasPrefix(r.asked, "screen.") && r.asked != "snapshot.take":
		entry := record{Frame: tp.earlier + r.frame, Request: r.sent}
		if len(r.received) <= maxTapedResult {
			entry.Result = r.received
		}
		tp.size += len(entry.Request) + len(entry.Result)
		tp.add(&entry)
	}
}

// starting notes a launch, which follows the run old if there was one, with
// the files that the game will find in its user://.
func (tp *tape) starting(old *run, userDir string) {
	if tp == nil {
		return
	}
	if old != nil {
		tp.earlier += old.frame
	}
	launch := record{Frame: tp.earlier, Launch: true, Files: map[string][]byte{}}
	if tp.noReplay != "" {
		return
	}
	saved, _ := projectfs.Scan(userDir) // It may not exist yet.
	for _, file := range saved {
		if top, _, _ := strings.Cut(file.Path, "/"); top != "shader_cache" && top != "vulkan" && top != "logs" {
			if tp.size += int(file.Size); tp.size <= maxTape {
				launch.Files[file.Path], _ = os.ReadFile(filepath.Join(userDir, file.Path)) // A replay notices a difference.
			}
		}
	}
	tp.add(&launch)
}

// ended keeps what a run has logged.
func (tp *tape) ended(r *run) {
	if tp == nil {
		return
	}
	const shownLines = 2000
	for _, line := range r.journal.lines[max(0, len(r.journal.lines)-shownLines):] {
		tp.log = append(tp.log, trace.Line{Frame: tp.earlier + line.Frame, Text: fmt.Sprintf("%.500s", line.Text)})
	}
	for _, e := range r.journal.errors {
		tp.log = append(tp.log, trace.Line{Frame: tp.earlier + e.Frame, Text: counted(e), Error: true})
	}
	tp.output = r.log()
}

func (tp *tape) mark(label string, l *Locator, pointer *Vector2) {
	if tp != nil {
		tp.add(&record{Mark: label, target: l, Pointer: pointer})
	}
}

// addStep records the end of an operation.
func (tp *tape) addStep(o *op, failed *Error) {
	if tp == nil {
		return
	}
	tp.steps++
	step := trace.Step{Number: tp.steps, Name: o.name, From: tp.stepStart, To: tp.earlier + o.in.run.frame, Saw: o.saw, Visual: o.visual}
	tp.stepStart = step.To
	if failed != nil && !o.in.expects(failed) {
		step.Error = failed.Error()
	}
	if o.in.peers != nil {
		tp.noReplay = "it shares its clock with other games"
	}
	if step.Place, step.Source = tp.place, tp.source; tp.place != "" {
		tp.add(&record{Frame: step.To, Step: &step, target: o.locator, read: o.result})
		return
	}
	var callers [10]uintptr
	tp.add(&record{Frame: step.To, Step: &step, target: o.locator, read: o.result, Callers: callers[:runtime.Callers(3, callers[:])]})
}

// briefly shows a value that was read, without the cost of formatting a large one.
func briefly(result any) string {
	if v, ok := result.(Value); ok {
		result = v.variant
	}
	if text, ok := result.(string); ok {
		return fmt.Sprintf("%.200q", text)
	}
	if size := variant.Len(result); size > 20 {
		return fmt.Sprintf("a %s of %d", variant.TypeName(result), size)
	}
	return variant.Describe(result)
}

// addFailure records a failure that no operation raised.
func (tp *tape) addFailure(in *Instance, err error) {
	if failed := (*Error)(nil); errors.As(err, &failed) {
		tp.addStep(&op{in: in, name: failed.Op}, failed)
	}
}

// tracePath returns where the trace will be written when the test ends.
func (tp *tape) tracePath() string {
	if tp == nil {
		return ""
	}
	if tp.path == "" && tp.t != nil {
		tp.path, _ = artifactPath(tp.t, "trace.html") // Writing it says what is wrong.
	}
	return tp.path
}

// records reads the tape back. One that could not be written ends early.
func (tp *tape) records() iter.Seq[*record] {
	return func(yield func(*record) bool) {
		tp.flush()
		tp.err = errors.Join(tp.err, tp.buffer.Flush())
		decoder := gob.NewDecoder(bufio.NewReader(io.NewSectionReader(tp.file, 0, 1<<62)))
		for r := new(record); decoder.Decode(r) == nil && yield(r); r = new(record) {
		}
	}
}
