package stagehand

import (
	"fmt"
	"strings"
)

// ToBeReachableByGamepad asserts that the four directions can move the focus,
// from where it is now, to every visible and enabled control in the node or the
// game. Buttons that have a shortcut are left out.
func (e *Expectation) ToBeReachableByGamepad() {
	e.subject.game.t.Helper()
	e.audit("ToBeReachableByGamepad()", "audits.reach", args{"tab": false}, "every control to be reachable")
}

// ToBeReachableByKeyboard is [Expectation.ToBeReachableByGamepad] with Tab and
// Shift+Tab as well.
func (e *Expectation) ToBeReachableByKeyboard() {
	e.subject.game.t.Helper()
	e.audit("ToBeReachableByKeyboard()", "audits.reach", args{"tab": true}, "every control to be reachable")
}

// ToHaveReadableText asserts that no visible text in the node or the game is
// cut off, off screen, or left as a translation key such as MENU_START.
func (e *Expectation) ToHaveReadableText() {
	e.subject.game.t.Helper()
	e.audit("ToHaveReadableText()", "audits.texts", nil, "every text to be readable")
}

func (e *Expectation) audit(call, name string, arguments args, wanted string) {
	e.subject.game.t.Helper()
	e.assert(call, func(o *op) {
		e.check(o, condition{name, e.subject.query(arguments), wanted, func(seen sight) claim {
			const most = 20
			state := fmt.Sprintf("%d at fault", len(seen.Nodes))
			return claim{len(seen.Nodes) == 0, state, func() *Error {
				var faults strings.Builder
				for i, node := range seen.Nodes[:min(most, len(seen.Nodes))] {
					fmt.Fprintf(&faults, "%v: %s\n", node, seen.Names[i])
				}
				return failure(ErrAssertion, "found %s", state).with("faults", faults.String())
			}}
		}})
	})
}
