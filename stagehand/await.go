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
