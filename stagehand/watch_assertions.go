package stagehand

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/godot-stagehand/godot-stagehand/internal/variant"
)

// Expect starts an assertion about the events. [Expectation.ToHaveCount] and
// [Expectation.ToHaveSeen] apply to a watch.
func (w *Watch) Expect() *Expectation {
	e := w.subject.expect()
	e.watch = w
	return e
}

// ToHaveSeen asserts that a [Watch] has seen an event that starts with these
// arguments, compared as by [Expectation.ToHaveProperty].
func (e *Expectation) ToHaveSeen(arguments ...any) {
	e.subject.game.t.Helper()
	e.finish(fmt.Sprintf("ToHaveSeen(%s)", showArguments(arguments...)), func(o *op) {
		o.require(e.watch != nil, "this assertion is about a watch: start it with Watch")
		e.watch.ask(o)
		e.awaitEvent(o, e.watch, "an event with the arguments ("+showArguments(arguments...)+")", func(event Event) bool {
			for i, want := range arguments {
				if i >= len(event.Args) || !o.matches(want, sight{Value: event.Args[i].variant, Single: true}) {
					return false
				}
			}
			return true
		})
	})
}

func (e *Expectation) countEvents(o *op, n int) {
	e.watch.ask(o)
	e.check(o, condition{"watch.count", e.watch.id, eventCount(n), func(seen sight) claim {
		got := eventCount(seen.Count)
		return claim{seen.Count == n, got, func() *Error {
			return failure(ErrAssertion, "there have been %s, %s", got, e.want(eventCount(n))).with("seen", listEvents(e.watch.fetch(o)))
		}}
	}})
}

func (e *Expectation) awaitEvent(o *op, w *Watch, wanted string, fits func(Event) bool) {
	checked, found := 0, false
	e.ofEvents().check(o, condition{"watch.count", w.id, wanted, func(seen sight) claim {
		for events := w.fetch(o); checked < len(events); checked++ {
			found = found || fits(events[checked])
		}
		o.require(found || seen.Count <= maxEvents, "there have been %s, and only the first 10,000 are kept to be checked", eventCount(seen.Count))
		return claim{found, eventCount(seen.Count), func() *Error {
			failed := failure(ErrAssertion, "there has not been %s", wanted)
			if found {
				failed = failure(ErrAssertion, "there has been %s", wanted)
			}
			return failed.with("seen", listEvents(w.events))
		}}
	}})
}

func listEvents(events []Event) string {
	const most = 10
	var out strings.Builder
	for _, event := range events[max(0, len(events)-most):] {
		fmt.Fprintf(&out, "frame %d: %.200s\n", event.Frame, fmt.Sprint(event.Args))
	}
	return out.String()
}

// during watches while an action runs, and then waits for an event that fits.
func (e *Expectation) during(call, kind, name, wanted string, action func(), fits func(Event) bool) {
	e.subject.game.t.Helper()
	var w *Watch
	e.around(call, func(o *op) request {
		w = o.watch(o.awaitOne(e.subject), args{"kind": kind, "name": name})
		return request{op: "watch.stop", args: w.id}
	}, action, func(o *op) { e.awaitEvent(o, w, wanted, fits) })
}

// ToEmit asserts that the node emits a signal while during runs, or in the wait
// that follows. The node must exist beforehand; during may be nil. With Not, it
// checks when during returns, or for as long as Throughout or Within says.
func (e *Expectation) ToEmit(signal string, during func()) {
	e.subject.game.t.Helper()
	e.during(fmt.Sprintf("ToEmit(%q)", signal), "signal", signal, "an emission of "+signal, during, func(Event) bool { return true })
}

// ToPlaySound is [Expectation.ToEmit] for a sound that starts in the node or
// below it. The name is that of its file, such as "coin.wav" or its whole res://
// path, or that of its player. Name the player if that picks among several files.
func (e *Expectation) ToPlaySound(name string, during func()) {
	e.subject.game.t.Helper()
	e.during(fmt.Sprintf("ToPlaySound(%q)", name), "sounds", "", "the sound "+name, during, func(event Event) bool {
		player, _ := event.Args[1].variant.(Object)
		var files []string
		_ = variant.Into(event.Args[2].variant, &files) // The agent sends strings.
		if len(files) > 1 && !e.negated {
			files = nil // It may have been another of them.
		}
		return name == path.Base(player.Path) || slices.ContainsFunc(files, func(file string) bool {
			return name == file || name == path.Base(file) || name+path.Ext(file) == path.Base(file)
		})
	})
}

// ToPlayAnimation is [Expectation.ToEmit] for an animation that starts in the
// node or below it.
func (e *Expectation) ToPlayAnimation(name string, during func()) {
	e.subject.game.t.Helper()
	e.during(fmt.Sprintf("ToPlayAnimation(%q)", name), "animations", "", "the animation "+name, during, func(event Event) bool {
		return event.Args[0].variant == name
	})
}

// ofEvents adapts e to something that cannot be undone once it has happened.
// There is no point in waiting for it not to have happened, so Not().Within(d)
// means that it does not happen for d.
func (e *Expectation) ofEvents() *Expectation {
	adapted := *e
	if e.negated {
		if adapted.within = new(time.Duration); e.throughout == nil {
			adapted.throughout = e.within
		}
	}
	return &adapted
}

func eventCount(n int) string { return plural(n, "event", "events") }
