package stagehand

import (
	"fmt"
	"time"
)

// ToEmit asserts that the node emits a signal while during runs, or in the wait
// that follows. The node must exist beforehand; during may be nil. With Not, it
// checks when during returns, or for as long as Throughout or Within says.
func (e *Expectation) ToEmit(signal string, during func()) {
	e.subject.game.t.Helper()
	call := fmt.Sprintf("ToEmit(%q)", signal)
	var listener args
	e.assert(call, func(o *op) {
		listener = args{"id": o.must("signals.listen", o.awaitOne(e.subject).query(args{"name": signal})).Value}
	})
	if during != nil {
		during()
	}
	e.assert(call, func(o *op) {
		o.deferred = append(o.deferred, func() { o.ask("signals.forget", listener) })
		e.ofEvents().check(o, condition{"signals.count", listener, "the signal " + signal, func(seen sight) claim {
			n := seen.Value.(int64)
			return claim{n > 0, times(n), func() *Error { return failure(ErrAssertion, "%s was emitted %s", signal, times(n)) }}
		}})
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

func times(n int64) string {
	if n == 1 {
		return "once"
	}
	return fmt.Sprintf("%d times", n)
}
