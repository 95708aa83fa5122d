package stagehand

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"
)

// A Press is one input of a sequence. Set one of Key, Action, Button and Touch.
type Press struct {
	// At is when it begins, from the start of the sequence, and For how long it
	// lasts: at least one frame and one physics tick.
	At, For time.Duration
	// Key is named as for [Game.PressKey].
	Key    string
	Action string
	// Strength is that of the action, from 0 to 1. Nil stands for 1.
	Strength *float64
	// Button is pressed where the pointer is.
	Button MouseButton
	// Touch is where Finger goes down, as for [Game.TouchDown], and SlideTo
	// where it has moved by the end.
	Touch, SlideTo *Vector2
	Finger         int
}

// maxPresses bounds a sequence, all of which the agent looks at on each frame.
const maxPresses = 1000

// noLimit is over a year: a sequence takes as long as its presses say.
const noLimit time.Duration = 1 << 55

// A timed is an input as the agent's ops/schedule.gd takes it.
type timed struct {
	Name string `json:"name"`
	Down event  `json:"down"`
	Up   event  `json:"up"`
	// Moves are spread evenly over the press.
	Moves []event       `json:"moves"`
	At    time.Duration `json:"at"`
	Until time.Duration `json:"until"`
}

// Sequence plays presses, which may overlap if they are of different inputs, and
// advances frames until the game has handled the last release. Whatever ends it
// early, nothing stays down.
func (g *Game) Sequence(presses ...Press) *Game {
	g.t.Helper()
	return g.act(fmt.Sprintf("Sequence(%s)", plural(len(presses), "press", "presses")), func(o *op) {
		o.require(len(presses) > 0 && len(presses) <= maxPresses, "a sequence has from 1 to %d presses", maxPresses)
		var all []timed
		for _, p := range presses {
			all = append(all, o.timedInputs(p)...)
		}
		slices.SortStableFunc(all, func(a, b timed) int { return cmp.Compare(a.At, b.At) })
		all = o.apart(all)
		o.deferred = append(o.deferred, func() {
			o.in.run.call(context.WithoutCancel(g.ctx), request{op: "schedule.cancel", args: namesOf(all)})
		})
		o.schedule(all)
		o.await(wait{op: "schedule.pending", args: namesOf(all), within: new(noLimit), judge: func(seen sight) verdict {
			if seen.Count == 0 {
				return verdict{}
			}
			return verdict{state: "playing", failed: func() *Error { return failure(ErrInternal, "the sequence did not end") }}
		}})
		o.settle()
	})
}

// apart refuses two presses of one input at once, but makes one of a modifier's.
func (o *op) apart(sorted []timed) (list []timed) {
	latest := map[string]int{}
	for _, t := range sorted {
		if i, pressed := latest[t.Name]; pressed && t.At < list[i].Until {
			code, _ := t.Down.Properties["keycode"].(int)
			o.require(modifierFlags[code] != "", "%s is pressed again at %v, while it is still down", t.Name, t.At)
			list[i].Until = max(list[i].Until, t.Until)
			continue
		}
		latest[t.Name], list = len(list), append(list, t)
	}
	return list
}

// Begin starts a press and runs a frame. The game releases it by itself when its
// time is up, during later calls or, in real time, between them. The modifiers
// of a key are let go after that frame, so that they reach no later input.
func (g *Game) Begin(press Press) *Game {
	g.t.Helper()
	what := "touch"
	if press.Touch == nil {
		what = "button"
	}
	return g.act(fmt.Sprintf("Begin(%q, %v)", cmp.Or(press.Key, press.Action, what), press.For), func(o *op) {
		o.require(press.At == 0, "it begins at once; use Sequence for a later press")
		inputs := o.timedInputs(press)
		for i := range inputs[:len(inputs)-1] {
			inputs[i].Until = 0
		}
		o.schedule(inputs)
		o.settle()
	})
}

// EndPresses releases what [Game.Begin] still holds, and lets the game handle that.
// If it holds nothing, this takes no frames.
func (g *Game) EndPresses() *Game {
	g.t.Helper()
	return g.act("EndPresses()", func(o *op) {
		if o.must("schedule.cancel", nil).Count > 0 {
			o.settle()
		}
	})
}

func (o *op) timedInputs(p Press) (list []timed) {
	var inputs []input
	kinds := 0
	if p.Key != "" {
		o.must("schedule.unblocked", nil)
		inputs, kinds = o.chord(p.Key), kinds+1
	}
	if p.Action != "" {
		inputs, kinds = []input{o.action(p.Action)}, kinds+1
		if p.Strength != nil {
			o.require(*p.Strength >= 0 && *p.Strength <= 1, "the strength must be from 0 to 1")
			inputs[0].down.Properties["strength"] = *p.Strength
		}
	}
	if p.Button != 0 {
		inputs, kinds = []input{o.button(p.Button).input(false)}, kinds+1
	}
	if p.Touch != nil {
		o.must("schedule.unblocked", args{"point": *p.Touch})
		inputs, kinds = []input{o.touch(p.Finger, *p.Touch)}, kinds+1
	}
	o.require(kinds == 1, "a press needs exactly one of a key, an action, a button and a touch")
	o.require(p.At >= 0 && p.For >= 0, "the times of a press cannot be negative")
	for _, in := range inputs {
		o.require(!o.isHeld(in.name), "%s is down already", in.name)
		list = append(list, timed{in.name, in.down, in.up, nil, p.At, p.At + p.For})
	}
	if p.SlideTo != nil {
		o.require(p.Touch != nil, "only a touch can slide")
		o.must("input.check_point", args{"point": *p.SlideTo})
		steps := min(max(1, int(p.For*frameRate/time.Second)), maxPresses)
		step := scaled(sum(*p.SlideTo, scaled(*p.Touch, -1)), 1/float64(steps))
		for left := steps - 1; left >= 0; left-- {
			list[0].Moves = append(list[0].Moves, fingerDrag(p.Finger, sum(*p.SlideTo, scaled(step, -float64(left))), step))
		}
		list[0].Up.Properties["position"] = *p.SlideTo
	}
	return list
}

// schedule first ends earlier presses of the same inputs, so that the game sees new ones.
func (o *op) schedule(list []timed) {
	if o.must("schedule.cancel", namesOf(list)).Count > 0 {
		o.settle()
	}
	o.must("schedule.add", args{"presses": list})
}

func namesOf(list []timed) args {
	names := map[string]bool{}
	for _, t := range list {
		names[t.Name] = true
	}
	return args{"names": names}
}
