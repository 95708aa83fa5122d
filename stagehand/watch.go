package stagehand

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/godot-stagehand/godot-stagehand/internal/conditions"
	"github.com/godot-stagehand/godot-stagehand/internal/variant"
)

// A Watch collects events from the moment that it is made. Make it before the
// action, and look at it afterwards.
type Watch struct {
	// subject carries the watch's name into messages.
	subject *Locator
	run     *run
	id      args
	events  []Event
}

// An Event is one thing that a [Watch] saw.
type Event struct {
	Frame int
	// Args are a signal's arguments. For a sound they are its file (or else the
	// name of its player), that player, and every file that it may have been. For an animation they are its name and
	// the node that plays it. For a property they are its new value and its node. For
	// a condition they are whether it now holds, the node, and the property's value.
	Args []Value
}

// maxEvents is how many events of a watch are kept.
const maxEvents = 10_000

// WatchProperty collects the changes of a property, named as for [Locator.Get],
// in up to 1,000 matching nodes. They are read at the end of every frame, and a
// node that matches only later gives its first value too. It takes no frames.
func (l *Locator) WatchProperty(property string) *Watch {
	l.game.t.Helper()
	return l.follow(fmt.Sprintf("WatchProperty(%q)", property), func(o *op) conditions.Condition {
		return conditions.Condition{Property: o.properties([]string{property})[0]}
	})
}

// WatchCondition is [Locator.WatchProperty] for the moments at which a condition
// comes to hold, now included, and at which it ceases to. A condition is a
// property, one of == != < <= > >= and contains, and a JSON value:
// `position.y > 500`, `state == "dead"`.
func (l *Locator) WatchCondition(condition string) *Watch {
	l.game.t.Helper()
	return l.follow(fmt.Sprintf("WatchCondition(%.200q)", condition), func(o *op) conditions.Condition {
		c, err := conditions.Parse(condition)
		o.check(ErrInvalid, err)
		return c
	})
}

func (l *Locator) follow(call string, what func(*op) conditions.Condition) (w *Watch) {
	l.game.t.Helper()
	l.do(call, func(o *op) {
		c := what(o)
		seen := o.must("watch.start", l.query(args{"kind": "property", "name": c.Property, "comparison": c.Comparison, "wanted": c.Wanted}))
		w = &Watch{subject: l.then(call), run: o.in.run, id: args{"id": seen.Value}}
	})
	return w
}

func init() {
	wordings["no_watch"] = wording{ErrInvalid, "", "there is no such watch: it was stopped, or never started", ""}
	wordings["too_many_watches"] = wording{ErrInvalid, "", "64 properties are being watched, which is the limit", "stop a watch"}
	wordings["too_many_nodes"] = wording{ErrInvalid, "", "{detail} nodes match, and a watch follows at most 1,000", "narrow the selector"}
}

// ID returns the number by which [Game.WatchByID] finds the watch.
func (w *Watch) ID() int { return int(w.id["id"].(int64)) }

// WatchByID returns a watch that was made through another handle on the game,
// such as that of an earlier Try. It does not touch the game.
func (g *Game) WatchByID(id int) *Watch {
	return &Watch{subject: g.root().then(fmt.Sprintf("WatchByID(%d)", id)), run: g.in.run, id: args{"id": int64(id), "asked": true}}
}

// Watch collects the emissions of one of the node's signals. It first advances
// frames until the node exists, and goes on after the node is freed.
func (l *Locator) Watch(signal string) *Watch {
	l.game.t.Helper()
	return l.startWatch(fmt.Sprintf("Watch(%q)", signal), "signal", signal)
}

// WatchSounds collects the sounds that start anywhere in the game.
func (g *Game) WatchSounds() *Watch {
	g.t.Helper()
	return g.root().startWatch("WatchSounds()", "sounds", "")
}

// WatchAnimations collects the animations that start anywhere in the game, in an
// AnimationPlayer, an AnimationTree or an animated sprite.
func (g *Game) WatchAnimations() *Watch {
	g.t.Helper()
	return g.root().startWatch("WatchAnimations()", "animations", "")
}

func (l *Locator) startWatch(call, kind, name string) (w *Watch) {
	l.game.t.Helper()
	l.do(call, func(o *op) { w = o.watch(o.awaitOne(l), kind, name) })
	w.subject = l.then(call)
	return w
}

func (o *op) watch(l *Locator, kind, name string) *Watch {
	id := o.must("watch.start", l.query(args{"kind": kind, "name": name})).Value
	return &Watch{subject: l, run: o.in.run, id: args{"id": id}}
}

func (w *Watch) ask(o *op) sight {
	o.require(w.run == o.in.run, "the watch ended when the game was restarted")
	seen := o.ask("watch.count", w.id)
	if seen.Code != "ok" && seen.Code != "not_found" { // A node may yet come to match.
		o.fail(refusalFor(seen).failed)
	}
	return seen
}

// Count returns how many events there have been. It takes no frames.
func (w *Watch) Count() (n int) {
	w.subject.game.t.Helper()
	w.subject.do("Count()", func(o *op) { n = w.ask(o).Count })
	return n
}

// Events returns the events so far, up to the first 10,000. It takes no frames.
func (w *Watch) Events() (events []Event) {
	w.subject.game.t.Helper()
	w.subject.do("Events()", func(o *op) {
		w.ask(o)
		events = append(events, w.fetch(o)...)
	})
	return events
}

func (w *Watch) fetch(o *op) []Event {
	var fresh []struct {
		Frame   int
		Encoded []byte
	}
	o.check(ErrInternal, variant.Into(o.must("watch.events", args{"id": w.id["id"], "from": len(w.events)}).Value, &fresh))
	for _, raw := range fresh {
		var passed sight
		o.check(ErrInternal, decode(raw.Encoded, &passed))
		event := Event{Frame: raw.Frame}
		list, _ := passed.Value.(variant.Array) // Arguments above the limits are left out.
		for i, item := range list.Items {
			event.Args = append(event.Args, Value{o.game, fmt.Sprintf("%s.Events()[%d].Args[%d]", w.subject, len(w.events), i), item})
		}
		w.events = append(w.events, event)
	}
	return w.events
}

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
	e.assert(fmt.Sprintf("ToHaveSeen(%s)", showArguments(arguments...)), func(o *op) {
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

func (e *Expectation) awaitEvent(o *op, w *Watch, wanted string, fits func(Event) bool) {
	checked, found := 0, false
	e.ofEvents().check(o, condition{"watch.count", w.id, wanted, func(seen sight) claim {
		for events := w.fetch(o); checked < len(events); checked++ {
			found = found || fits(events[checked])
		}
		o.require(found || seen.Count <= maxEvents, "there have been %s, and only the first 10,000 are kept to be checked", times(seen.Count))
		return claim{found, times(seen.Count), func() *Error {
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
	e.assert(call, func(o *op) { w = o.watch(o.awaitOne(e.subject), kind, name) })
	if action != nil {
		action()
	}
	e.assert(call, func(o *op) {
		w.ask(o)
		o.deferred = append(o.deferred, func() { o.ask("watch.stop", w.id) })
		e.awaitEvent(o, w, wanted, fits)
	})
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

func times(n int) string { return plural(n, "event", "events") }
