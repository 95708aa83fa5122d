package stagehand

import (
	"context"
	"crypto/rand"
	"fmt"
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
	// Args depend on what is watched:
	//   - a signal: its arguments;
	//   - a sound: its file or else the name of its player, that player, and every file that it may have been;
	//   - an animation: its name and the node that plays it;
	//   - a property: its new value and its node;
	//   - a condition: whether it now holds, the node, and the property's value.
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
		w = o.watch(l, args{"kind": "property", "name": c.Property, "comparison": c.Comparison, "wanted": c.Exact})
		w.subject = l.then(call)
	})
	return w
}

// Watch collects the emissions of one of the node's signals. It first advances
// frames until the node exists, and goes on after the node is freed.
func (l *Locator) Watch(signal string) *Watch {
	l.game.t.Helper()
	return l.startWatch(fmt.Sprintf("Watch(%q)", signal), "signal", signal)
}

// WatchSounds collects the sounds that start anywhere in the game. It takes no frames.
func (g *Game) WatchSounds() *Watch {
	g.t.Helper()
	return g.root().startWatch("WatchSounds()", "sounds", "")
}

// WatchAnimations collects the animations that start anywhere in the game, in an
// AnimationPlayer, an AnimationTree or an animated sprite. It takes no frames.
func (g *Game) WatchAnimations() *Watch {
	g.t.Helper()
	return g.root().startWatch("WatchAnimations()", "animations", "")
}

func (l *Locator) startWatch(call, kind, name string) (w *Watch) {
	l.game.t.Helper()
	l.do(call, func(o *op) { w = o.watch(o.awaitOne(l), args{"kind": kind, "name": name}) })
	w.subject = l.then(call)
	return w
}

func (o *op) watch(l *Locator, what args) *Watch {
	if r := o.in.run.remote; r != nil && r.watcher == "" {
		r.watcher = rand.Text()
	}
	what["client"] = o.in.run.watcher()
	return o.in.run.watchOf(l, o.must("watch.start", l.query(what)).Value.(int64))
}

func (r *run) watchOf(subject *Locator, id int64) *Watch {
	return &Watch{subject: subject, run: r, id: args{"id": id, "client": r.watcher()}}
}

// watcher tells this client's watches from those of an attached game's other clients.
func (r *run) watcher() string {
	if r.remote == nil {
		return ""
	}
	return r.remote.watcher
}

// stopWatches is for leaving an attached game, which cannot do it by itself: it
// keeps a client's watches when the link drops.
func (r *run) stopWatches(within time.Duration) {
	if r.watcher() != "" && r.owed == 0 {
		ctx, cancel := context.WithTimeout(context.Background(), within)
		defer cancel()
		r.call(ctx, request{op: "watch.stop", args: args{"client": r.watcher()}})
	}
}

func (w *Watch) ask(o *op) (events int) {
	o.require(w.run == o.in.run, "the watch ended when the game was restarted")
	return o.eventsIn(o.ask("watch.count", w.id))
}

// eventsIn reads the result of watch.count.
func (o *op) eventsIn(seen sight) int {
	if seen.Code == "not_found" { // A node may yet come to match.
		return 0
	}
	return o.accept(seen).Count
}

// Count returns how many events there have been. It takes no frames.
func (w *Watch) Count() (n int) {
	w.subject.game.t.Helper()
	w.subject.do("Count()", func(o *op) { n = w.ask(o) })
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

// ID returns the number by which [Game.WatchByID] finds the watch.
func (w *Watch) ID() int { return int(w.id["id"].(int64)) }

// WatchByID returns a watch that was made through another handle on the game,
// such as that of an earlier Try. It does not touch the game.
func (g *Game) WatchByID(id int) *Watch {
	return g.in.run.watchOf(g.root().then(fmt.Sprintf("WatchByID(%d)", id)), int64(id))
}

// AwaitEvent advances frames, for at most d, until w has seen an event, and
// returns its events. Unlike an assertion, it does not fail if there are none.
// w may have been made in an earlier Try.
func (g *Game) AwaitEvent(w *Watch, d time.Duration) (events []Event) {
	g.t.Helper()
	g.do(fmt.Sprintf("AwaitEvent(%v, %v)", w.subject, d), func(o *op) {
		w.ask(o)
		o.poll("watch.count", w.id, d, func(seen sight) bool { return o.eventsIn(seen) > 0 })
		events = append(events, w.fetch(o)...)
	})
	return events
}

// StopWatch ends a watch, which would otherwise last as long as the game, or
// until an attached one is left. It takes no frames.
func (g *Game) StopWatch(w *Watch) {
	g.t.Helper()
	g.do(fmt.Sprintf("StopWatch(%v)", w.subject), func(o *op) {
		if o.own(w.subject); w.run == o.in.run { // After a restart, its id may be another watch's.
			o.must("watch.stop", w.id)
		}
	})
}
