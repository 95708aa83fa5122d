package stagehand

import (
	"fmt"
	"strings"
)

// ToHaveNoOverlaps asserts that [Locator.Overlaps] finds nothing. Bodies at rest
// sink in by up to 0.02, so 0.05 is a good tolerance.
func (e *Expectation) ToHaveNoOverlaps(tolerance float64) {
	e.subject.game.t.Helper()
	e.findNothing(fmt.Sprintf("ToHaveNoOverlaps(%v)", tolerance), "perception.overlaps", tolerance, "no body to overlap another")
}

// ToBeGrounded asserts that [Locator.Floating] finds nothing.
func (e *Expectation) ToBeGrounded(gap float64) {
	e.subject.game.t.Helper()
	e.findNothing(fmt.Sprintf("ToBeGrounded(%v)", gap), "perception.floating", gap, "every body to be held up")
}

// ToBeLit asserts that [Locator.Unlit] finds nothing.
func (e *Expectation) ToBeLit() {
	e.subject.game.t.Helper()
	e.findNothing("ToBeLit()", "perception.unlit", 0, "a light to reach each")
}

// ToBeInView asserts that the 3D camera sees some of the meshes at or below the
// node: they are in its frustum, and not all behind opaque ones.
func (e *Expectation) ToBeInView() {
	e.subject.game.t.Helper()
	e.assertOnNode("ToBeInView()", func(o *op) {
		e.check(o, condition{"perception.view", e.subject.query(args{"one": true, "limit": 1}), "a node that is in view", func(seen sight) claim {
			found := o.findings(seen).Found[0]
			return claim{found.State == "visible", found.State, func() *Error { return failure(ErrAssertion, "%v", found) }}
		}})
	})
}

func (e *Expectation) findNothing(call, name string, tolerance float64, wanted string) {
	e.subject.game.t.Helper()
	e.assert(call, func(o *op) {
		const most = 20
		e.check(o, condition{name, e.subject.query(o.perception(tolerance, most)), wanted, func(seen sight) claim {
			found := o.findings(seen)
			count := len(found.Found) + found.Omitted
			return claim{count == 0, plural(count, "fault", "faults"), func() *Error {
				var faults strings.Builder
				for _, f := range found.Found {
					fmt.Fprintln(&faults, f)
				}
				return failure(ErrAssertion, "found %s in %s", plural(count, "fault", "faults"), plural(found.Checked, "node", "nodes")).with("faults", faults.String())
			}}
		}})
	})
}
