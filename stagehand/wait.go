package stagehand

import (
	"cmp"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/godot-stagehand/godot-stagehand/internal/gametime"
)

const (
	frameRate = gametime.FrameRate
	// slice is the wall time after which the agent reports back from a long
	// wait, so that a cancellation or a hang is noticed.
	slice = 100 * time.Millisecond
)

// A span is a stretch of game time: frames in lockstep, wall time otherwise.
type span struct {
	frames int
	wall   time.Duration
}

func (o *op) spanOf(d time.Duration) span {
	o.require(d >= 0, "the duration %v is negative", d)
	if d == 0 {
		return span{}
	}
	if o.in.config.realTime {
		return span{frames: math.MaxInt32, wall: d}
	}
	return span{frames: max(1, int(math.Round(d.Seconds()*frameRate)))}
}

// A budget is a span that is being used up.
type budget struct {
	span
	firstFrame int
	began      time.Time
	// pacedFrom is the number of frames after which they run in real time.
	pacedFrom int
}

func (o *op) budgetOf(s span) *budget {
	if o.in.config.realTime && s.wall == 0 && s.frames > 0 {
		o.ask("", nil) // Stop the game, so that no frame slips by uncounted.
	}
	return &budget{s, o.in.run.frame, time.Now(), s.frames}
}

// waitBudget is that of a wait: within, or else the timeout of the handle or the game.
func (o *op) waitBudget(within *time.Duration) *budget {
	return o.budgetOf(o.spanOf(*cmp.Or(within, o.game.timeout, &o.in.config.timeout)))
}

// advance runs frames until the result of req's operation changes, and returns
// that result. It returns false if the budget was already spent.
func (o *op) advance(b *budget, req request) (sight, bool) {
	used := o.in.run.frame - b.firstFrame
	req.frames, req.wall, req.paced = b.frames-used, slice, used >= b.pacedFrom
	if !req.paced {
		req.frames = b.pacedFrom - used
	}
	if b.wall > 0 {
		req.wall = min(slice, b.wall-time.Since(b.began))
	}
	if req.frames <= 0 || req.wall <= 0 {
		return sight{}, false
	}
	if o.in.peers != nil {
		return o.advanceTogether(req), true
	}
	return o.exchange(req), true
}

// run lets a span pass.
func (o *op) run(s span) {
	b := o.budgetOf(s)
	for more := true; more; {
		_, more = o.advance(b, request{})
	}
}

// settle runs one frame, and more until a physics tick has passed, so that the
// game has handled the events that are queued.
func (o *op) settle() {
	for tick := o.in.run.tick; o.in.run.tick == tick; {
		o.run(span{frames: 1})
	}
}

// A wait is a condition, checked now and after every frame.
type wait struct {
	op   string
	args args
	// awaited words the condition for a failure message.
	awaited string
	// judge decides on a result whose code is "ok". Without one, that is enough.
	judge func(sight) verdict
	// within replaces the game's timeout.
	within *time.Duration
	// throughout is how long the condition must go on holding once it does.
	throughout time.Duration
}

// A verdict is the judgement of one sight.
type verdict struct {
	// failed is nil if the condition holds. It may be costly to word, so it is lazy.
	failed func() *Error
	// state is a word or two for the history of the wait.
	state string
	// final is true if more frames cannot help.
	final bool
}

func (o *op) verdictOn(w *wait, seen sight) verdict {
	switch {
	case seen.Code != "ok":
		refused := refusalFor(seen)
		return verdict{func() *Error {
			if seen.Other {
				o.locator = o.other
			}
			return refused.failed
		}, refused.state, refused.state == ""}
	case w.judge == nil:
		return verdict{}
	}
	return w.judge(seen)
}

// await is the one wait loop. The agent runs frames until what it sees changes,
// and the change is judged here, so the game stops on the exact frame.
func (o *op) await(w wait) sight {
	seen := o.ask(w.op, w.args)
	b := o.waitBudget(w.within)
	if w.within == nil {
		// Threads, sockets and files run on the wall clock, and get time to finish.
		b.pacedFrom = b.frames - b.frames/3
	}
	var past history
	holding := false
	for {
		v := o.verdictOn(&w, seen)
		if v.failed == nil && !holding {
			o.note(w.awaited, past, b)
			holding, b, past = true, o.budgetOf(o.spanOf(w.throughout)), nil
		}
		from, more := o.in.run.frame, false
		next := seen
		if !v.final && (v.failed == nil) == holding {
			next, more = o.advance(b, request{op: w.op, args: w.args})
		}
		switch {
		case more:
			seen, past = next, past.add(cmp.Or(v.state, "as expected"), o.in.run.frame-from)
		case v.failed == nil:
			o.note(w.awaited, past, b)
			return seen
		case len(past) == 0:
			o.fail(v.failed())
		default:
			o.fail(v.failed().with("awaited", w.awaited).with("waited", past.describe(b.firstFrame, v.state)))
		}
	}
}

// poll is await for a condition that may not come about. It advances frames, for
// at most d, until done accepts the result of one of the agent's operations.
func (o *op) poll(name string, arguments args, d time.Duration, done func(sight) bool) bool {
	seen, b := o.ask(name, arguments), o.budgetOf(o.spanOf(d))
	for more := true; more; seen, more = o.advance(b, request{op: name, args: arguments}) {
		if done(seen) {
			return true
		}
	}
	return false
}

// note keeps the history of a wait that ended well for the trace.
func (o *op) note(awaited string, past history, b *budget) {
	if len(past) > 0 && o.in.tape != nil {
		o.saw = append(o.saw, "awaited "+awaited+": "+past.describe(b.firstFrame, ""))
	}
}

// A history lists the states that a wait went through.
type history []stretch

type stretch struct {
	state  string
	frames int
}

func (h history) add(state string, frames int) history {
	const longest = 7
	if n := len(h); n > 0 && h[n-1].state == state {
		h[n-1].frames += frames
		return h
	}
	if len(h) == longest { // Keep the start and the end.
		h[2] = stretch{"other states", h[2].frames + h[3].frames}
		h = append(h[:3], h[4:]...)
	}
	return append(h, stretch{state, frames})
}

func (h history) describe(firstFrame int, last string) string {
	total := 0
	var states []string
	for _, s := range h {
		total += s.frames
		states = append(states, fmt.Sprintf("%s for %d", s.state, s.frames))
	}
	if last != "" && last != h[len(h)-1].state {
		states = append(states, last)
	}
	elapsed := gametime.Rounded(total)
	return fmt.Sprintf("%s (%d-%d, %v of game time): %s", plural(total, "frame", "frames"), firstFrame+1, firstFrame+total, elapsed, strings.Join(states, ", then "))
}
