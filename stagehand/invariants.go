package stagehand

import (
	"fmt"
	"strings"

	"github.com/godot-stagehand/godot-stagehand/internal/variant"
)

// ToKeep asserts that an expression, as for [Expectation.ToSatisfy], is true of
// every match at the end of each frame while during runs. There may be no match
// at times, but not all the time. It takes no frames of its own, and fails when
// during has returned, naming the first frame on which the expression was false.
func (e *Expectation) ToKeep(expression string, during func()) {
	e.subject.game.t.Helper()
	call, index := fmt.Sprintf("ToKeep(%.200q)", expression), 0
	var began *run
	e.assert(call, func(o *op) {
		o.require(during != nil, "there is no action to check")
		o.require(!e.negated && e.within == nil && e.throughout == nil && e.watch == nil, "it goes with neither Not, Within, Throughout nor a watch")
		index, began = o.startInvariant(e.subject, expression), o.in.run
	})
	during()
	e.assert(call, func(o *op) {
		o.require(o.in.run == began, "the game was restarted meanwhile")
		seen := o.ask("invariants.report", args{"index": index, "stop": true})
		if seen.Code == "not_found" {
			o.fail(failure(ErrNotFound, "nothing matched on any frame"))
		} else if failed := invariantFailure(seen, expression); failed != nil {
			o.fail(failed)
		}
	})
}

func (o *op) startInvariant(l *Locator, expression string) (index int) {
	return o.must("invariants.start", o.compile(l, expression)).Count
}

// invariantFailure words the agent's report on an invariant, or returns nil.
func invariantFailure(seen sight, expression string) *Error {
	switch {
	case seen.Code == "ok" || seen.Code == "not_found":
		return nil
	case seen.Code != "broken":
		return refusalFor(seen).failed
	case seen.Value != false:
		return failure(ErrInvalid, "%s gives %s, and must give a bool", expression, variant.Describe(seen.Value))
	}
	return failure(ErrAssertion, "%s was false of %s on frame %d", expression, seen.Node.Path, seen.Count).with("where", strings.Join(seen.Names, "\n"))
}
