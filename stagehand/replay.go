package stagehand

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/godot-stagehand/godot-stagehand/internal/recording"
	"github.com/godot-stagehand/godot-stagehand/internal/variant"
)

// A ReplayOption changes how a recording is played.
type ReplayOption func(*playback)

// CheckIfPossible plays a recording also where the game's state cannot be
// expected to repeat: in real time, at another speed, with another seed, or from
// another start. The result's Unchecked then says so.
func CheckIfPossible() ReplayOption { return func(p *playback) { p.lenient = true } }

// Speed divides the time of each event by a factor from 0.01 to 100. It implies
// [CheckIfPossible].
func Speed(factor float64) ReplayOption {
	return func(p *playback) { p.speed, p.lenient = factor, true }
}

// AcceptChanges replaces the recorded state with this run's, as -update does.
func AcceptChanges() ReplayOption { return func(p *playback) { p.accept = true } }

// OnLength has a function told, before the replay begins, how much game time it will take.
func OnLength(tell func(time.Duration)) ReplayOption { return func(p *playback) { p.tell = tell } }

// At calls then when this many of the recording's frames have run. It may read
// and assert, and must not run frames.
func At(frame int, then func()) ReplayOption {
	return func(p *playback) { p.stops = append(p.stops, replayStop{frame, then}) }
}

type replayStop struct {
	frame int
	then  func()
}

// A playback is one call of Replay.
type playback struct {
	path            string
	speed           float64
	lenient, accept bool
	tell            func(time.Duration)
	stops           []replayStop
	file            *recording.File
	// now says of this game what the file's header says of the recorded one.
	now    recording.Header
	events []recording.Event
	// unchecked says why the state is not compared.
	unchecked string
	golden    golden
	length    time.Duration
	// isOpen is true while the agent has the recording, and reached is the game's frame at the last stop.
	isOpen, hasPointer bool
	reached            int
}

// Replay sends the input of a recording, each event on its frame, and runs as
// many frames as were recorded. It fails if the game's state is not the recorded
// one, naming the first frame, node and property that differ; -update accepts
// the new state. What the recording leaves held is released on the next frame.
//
// Launch the game with [AsRecorded]. A recording of version 1 has no state, so
// its input is sent and nothing is checked.
func (g *Game) Replay(path string, opts ...ReplayOption) (played Recording) {
	g.t.Helper()
	p := playback{path: path, speed: 1}
	for _, option := range opts {
		option(&p)
	}
	slices.SortStableFunc(p.stops, func(a, b replayStop) int { return cmp.Compare(a.frame, b.frame) })
	defer p.abandon(g)
	// Each stop ends one operation, so that its function can use the game.
	for next := 0; next == 0 || p.isOpen; next++ {
		g.do(fmt.Sprintf("Replay(%q)", path), func(o *op) {
			if next == 0 {
				p.begin(o)
			}
			if next == len(p.stops) || !p.playUntil(o, p.stops[next].frame) {
				played = p.finish(o)
			}
		})
		if p.isOpen {
			p.stops[next].then()
		}
	}
	p.golden.report(g.t)
	if t, inTest := g.t.(testing.TB); inTest && played.Unchecked != "" {
		t.Log("stagehand: the replay did not check the game's state, because " + played.Unchecked)
	}
	return played
}

func (p *playback) begin(o *op) {
	o.require(p.speed >= 0.01 && p.speed <= 100, "the speed must be from 0.01 to 100")
	o.must("recording.is_idle", nil)
	p.file = o.readRecording(p.path)
	var frames, milliseconds int
	p.events, frames, milliseconds = p.file.Paced(p.speed)
	o.require(int64(milliseconds) <= recording.MaxLength.Milliseconds(), "it would play for longer than the limit of %v", recording.MaxLength)
	o.check(ErrInternal, variant.IntoPartial(o.must("recording.circumstances", nil).Value, &p.now))
	p.now.Launch, p.length, p.reached = o.in.config.recorded(), time.Duration(milliseconds)*time.Millisecond, o.in.run.frame
	for _, stop := range p.stops {
		o.require(p.now.Lockstep, "At needs a game in lockstep")
		o.require(stop.frame >= 0 && stop.frame <= frames, "At(%d) is outside the recording's %d frames", stop.frame, frames)
	}
	if p.decide(o); p.tell != nil {
		p.tell(p.length)
	}
	o.must("replay.open", nil)
	p.isOpen = true
	p.send(o)
	isPicky := p.lenient && !p.accept
	if o.must("replay.begin", args{
		"check": p.unchecked == "", "if_same": isPicky, "keep": p.accept, "ignore": p.file.Ignore, "view": p.file.View,
		"frames": frames, "duration_ms": milliseconds, "cut_short": p.file.CutShort,
	}).Value == false && isPicky {
		p.unchecked = "the game did not start from the recorded state"
	}
}

// playUntil runs the frames up to one of the recording's or, for -1, to its end.
// It returns false if the game differs first. In lockstep the agent sends the
// events by itself, and reports back only when it needs the game to stand still.
func (p *playback) playUntil(o *op, frame int) bool {
	o.require(!p.now.Lockstep || o.in.run.frame == p.reached, "a function given to At has run frames, which belong to the recording")
	if p.hasPointer {
		o.takePointer()
	}
	arguments := args{"until": frame, "changes": true}
	b, eachFrame := o.budgetOf(span{frames: math.MaxInt32}), request{}
	if !p.now.Lockstep {
		eachFrame = request{op: "replay.play", args: arguments}
	}
	for {
		if seen := o.must("replay.play", arguments); seen.Value == false {
			p.reached = o.in.run.frame
			return seen.Count == 0
		}
		o.advance(b, eachFrame)
		o.ask("", args{"changes": true}) // The frame's deferred calls.
	}
}

func (p *playback) finish(o *op) Recording {
	p.playUntil(o, -1)
	var result replayResult
	o.check(ErrInternal, variant.IntoPartial(o.must("replay.end", args{"complete": true}).Value, &result))
	if p.isOpen = false; result.DiffersOn >= 0 && !p.accept {
		o.fail(p.explain(o, result))
	}
	if p.unchecked != "" && (!p.file.Lockstep || !p.now.Lockstep || p.speed != 1) {
		o.settle() // The last event has only been queued.
	}
	played := describe(p.path, p.file)
	played.Unchecked, played.Duration = p.unchecked, p.length
	if p.accept && (result.DiffersOn >= 0 || p.file.Launch != p.now.Launch) {
		played.Changed = p.rewrite(o, result)
	}
	return played
}

// abandon ends a replay that a failure has cut short, which releases what it holds.
func (p *playback) abandon(g *Game) {
	if p.isOpen && g.in.busy.TryLock() {
		defer g.in.busy.Unlock()
		g.in.run.call(context.WithoutCancel(g.ctx), request{op: "replay.end", args: args{"complete": false}})
		g.in.run.resume()
	}
}

// decide settles whether the state is compared, replaced or left alone.
func (p *playback) decide(o *op) {
	_, inTest := o.game.t.(testing.TB)
	canTake := p.file.Lockstep && p.now.Lockstep && p.speed == 1
	o.require(canTake || !p.accept, "only a recording that is made and played in lockstep, at its own speed, can hold state")
	if inTest && updating() && canTake && !p.lenient && !p.accept && !isInGame(p.path) {
		path, err := filepath.Abs(p.path)
		o.checkFile("write", p.path, err)
		// As with a golden, a second use compares.
		updated, _ := usedGoldens.Swap(path, true)
		p.accept, p.golden = updated != true, golden{path: path, shown: p.path}
	}
	kind, hint := ErrUnsupported, "to send its input all the same, pass CheckIfPossible()"
	switch {
	case p.file.NoState != "" && !p.accept:
		p.unchecked = "the recording holds none: " + p.file.NoState
		if p.file.Lockstep {
			hint = "take its state with -update or, " + hint
		}
	case !p.now.Lockstep:
		p.unchecked = "the game runs in real time"
	case p.speed != 1:
		p.unchecked = "it was played at another speed"
	case p.file.Launch.Seed != p.now.Launch.Seed:
		p.unchecked = fmt.Sprintf("the recording has the seed %d, and this game %d", p.file.Launch.Seed, p.now.Launch.Seed)
		kind, hint = ErrInvalid, fmt.Sprintf("launch with AsRecorded(%q)", p.path)
	case p.lenient && !p.accept && (p.file.StartFrame != p.now.StartFrame || p.file.Launch != p.now.Launch):
		p.unchecked = "the game did not start from the recorded state"
	}
	if p.unchecked != "" && (p.accept || !p.lenient && p.file.Version >= recording.Version) {
		o.fail(failure(kind, "the game's state cannot be checked, because %s", p.unchecked).hint(hint))
	}
}

// send gives the recording to the agent, in parts that fit a request.
func (p *playback) send(o *op) {
	const part = 4000
	p.hasPointer = slices.ContainsFunc(p.events, func(e recording.Event) bool { return e.Position != recording.XY{} })
	for events := range slices.Chunk(p.events, part) {
		o.must("replay.add", args{"events": events})
	}
	if p.unchecked != "" {
		return
	}
	for notes := range slices.Chunk(p.file.Notes, part/4) {
		o.must("replay.add", args{"notes": notes})
	}
	for digests := range slices.Chunk(p.file.Digests, 100*part) {
		o.must("replay.add", args{"digests": variant.PackedInt32Array(digests)})
	}
}

// rewrite gives the file this run's state, and says what was different.
func (p *playback) rewrite(o *op, result replayResult) string {
	how := "it was launched with other options"
	if p.file.NoState != "" {
		how = "it had no state"
	} else if result.DiffersOn >= 0 {
		how = result.summary()
	}
	f := p.file
	f.Notes, f.Digests, f.NoState = result.Notes.List(), result.Digests, ""
	f.Launch, f.StartFrame, f.StartScene, f.EngineVersion, f.Platform = p.now.Launch, p.now.StartFrame, p.now.StartScene, p.now.EngineVersion, p.now.Platform
	if p.golden.path == "" {
		o.writeRecording(p.path, f)
	} else {
		p.golden.write(o, nil, how, func() error {
			o.writeRecording(p.path, f)
			return nil
		})
	}
	return how
}
