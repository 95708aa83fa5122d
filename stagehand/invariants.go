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
	var id args
	e.around(fmt.Sprintf("ToKeep(%.200q)", expression), func(o *op) request {
		e.requirePlain(o)
		o.require(e.within == nil, "the action says how long this takes, so Within does not apply")
		o.require(during != nil, "there is no action to check")
		// The compiler's errors would otherwise count as the game's.
		if seen := o.ask("code.test", o.compile(e.subject.First(), expression)); seen.Code == "bad_expression" {
			o.accept(seen)
		}
		id = args{"index": o.startInvariant(e.subject, expression)}
		return request{op: "invariants.stop", args: id}
	}, during, func(o *op) {
		seen := o.ask("invariants.report", id)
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
