package stagehand

import (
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

// A playback is one call of Replay.
type playback struct {
	path            string
	speed           float64
	lenient, accept bool
	tell            func(time.Duration)
	file            *recording.File
	// now says of this game what the file's header says of the recorded one.
	now    recording.Header
	events []recording.Event
	// unchecked says why the state is not compared.
	unchecked string
	golden    golden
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
	g.do(fmt.Sprintf("Replay(%q)", path), func(o *op) { played = p.run(o) })
	p.golden.report(g.t)
	if t, inTest := g.t.(testing.TB); inTest && played.Unchecked != "" {
		t.Log("stagehand: the replay did not check the game's state, because " + played.Unchecked)
	}
	return played
}

func (p *playback) run(o *op) Recording {
	o.require(p.speed >= 0.01 && p.speed <= 100, "the speed must be from 0.01 to 100")
	o.must("recording.is_idle", nil)
	p.file = o.readRecording(p.path)
	var frames, milliseconds int
	p.events, frames, milliseconds = p.file.Paced(p.speed)
	o.require(int64(milliseconds) <= recording.MaxLength.Milliseconds(), "it would play for longer than the limit of %v", recording.MaxLength)
	o.check(ErrInternal, variant.IntoPartial(o.must("recording.circumstances", nil).Value, &p.now))
	p.now.Launch = o.in.config.recorded()
	p.decide(o)
	length := time.Duration(milliseconds) * time.Millisecond
	if p.tell != nil {
		p.tell(length)
	}
	p.send(o)
	if slices.ContainsFunc(p.events, func(e recording.Event) bool { return e.Position != recording.XY{} }) {
		o.takePointer()
	}
	ended := false
	o.deferred = append(o.deferred, func() {
		if !ended {
			o.in.run.call(context.WithoutCancel(o.game.ctx), request{op: "replay.end", args: args{"complete": false}})
		}
	})
	if o.must("replay.begin", args{
		"check": p.unchecked == "", "if_same": p.lenient && !p.accept, "keep": p.accept, "ignore": p.file.Ignore, "view": p.file.View,
		"frames": frames, "duration_ms": milliseconds, "cut_short": p.file.CutShort,
	}).Value == false && p.lenient && !p.accept {
		p.unchecked = "the game did not start from the recorded state"
	}
	p.play(o)
	var result replayResult
	o.check(ErrInternal, variant.IntoPartial(o.must("replay.end", args{"complete": true}).Value, &result))
	if ended = true; result.DiffersOn >= 0 && !p.accept {
		o.fail(p.explain(o, result))
	}
	if p.unchecked != "" && (!p.file.Lockstep || !p.now.Lockstep || p.speed != 1) {
		o.settle() // The last event has only been queued.
	}
	played := describe(p.path, p.file)
	played.Unchecked, played.Duration = p.unchecked, length
	if p.accept && (result.DiffersOn >= 0 || p.file.Launch != p.now.Launch) {
		played.Changed = p.rewrite(o, result)
	}
	return played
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
	o.must("replay.open", nil)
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

// play runs the frames. In lockstep the agent sends the events by itself, and
// reports back only when it needs the game to stand still.
func (p *playback) play(o *op) {
	b, eachFrame := o.budgetOf(span{frames: math.MaxInt32}), request{}
	if !p.now.Lockstep {
		eachFrame.op = "replay.play"
	}
	for o.must("replay.play", args{"changes": true}).Value == true {
		o.advance(b, eachFrame)
		o.ask("", args{"changes": true}) // The frame's deferred calls.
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
