package stagehand

import (
	"fmt"
	"time"
)

// poll is await for a condition that may not come about. It advances frames, for
// at most d, until done accepts the result of one of the agent's operations.
func (o *op) poll(name string, arguments args, d time.Duration, done func(sight) bool) bool {
	seen, b := o.ask(name, arguments), o.budgetOf(o.spanOf(d))
	for more := true; more; seen, more = o.advance(b, request{op: name, args: arguments}) {
		if seen.Code != "ok" {
			o.fail(refusalFor(seen).failed)
		}
		if done(seen) {
			return true
		}
	}
	return false
}

// Await advances frames, for at most d, until done accepts what
// [Locator.Inspect] returns, and reports whether it did. done must not use the game.
func (l *Locator) Await(d time.Duration, what Inspection, done func(nodes []*NodeInfo, matches int) bool) (accepted bool) {
	l.game.t.Helper()
	l.do(fmt.Sprintf("Await(%v)", d), func(o *op) {
		accepted = o.poll("inspect.list", o.inspection(l, what), d, func(seen sight) bool { return done(o.listed(seen, what), seen.Count) })
	})
	return accepted
}

// AwaitEvent advances frames, for at most d, until w has seen an event, and
// returns its events. w may have been made in an earlier Try.
func (g *Game) AwaitEvent(w *Watch, d time.Duration) (events []Event) {
	g.t.Helper()
	g.do(fmt.Sprintf("AwaitEvent(%v, %v)", w.subject, d), func(o *op) {
		w.ask(o)
		o.poll("watch.count", w.id, d, func(seen sight) bool { return seen.Count > 0 })
		events = append(events, w.fetch(o)...)
	})
	return events
}

// StopWatch ends a watch, which would otherwise last as long as the game.
func (g *Game) StopWatch(w *Watch) {
	g.t.Helper()
	g.do(fmt.Sprintf("StopWatch(%v)", w.subject), func(o *op) { o.must("watch.stop", w.id) })
}
