package stagehand

import (
	"fmt"
	"strings"

	"github.com/google/go-cmp/cmp"

	"github.com/godot-stagehand/godot-stagehand/internal/variant"
)

// ToExist asserts that at least one node matches, visible or not.
func (e *Expectation) ToExist() {
	e.subject.game.t.Helper()
	e.assertOnNode("ToExist()", func(o *op) {
		e.countNodes(o, "a match", func(n int) bool { return n > 0 }, refusalFor(sight{Code: "not_found"}).failed)
	})
}

// ToHaveCount asserts that exactly n nodes match, visible or not, or that a
// [Watch] has seen exactly n events.
func (e *Expectation) ToHaveCount(n int) {
	e.subject.game.t.Helper()
	e.finish(fmt.Sprintf("ToHaveCount(%d)", n), func(o *op) {
		o.require(n >= 0, "the count is negative")
		if e.watch != nil {
			e.countEvents(o, n)
			return
		}
		o.requireNode()
		e.countNodes(o, matchCount(n), func(got int) bool { return got == n }, nil)
	})
}

func matchCount(n int) string { return plural(n, "match", "matches") }

// countNodes waits for a number of matches. ifNone, if set, is the failure when there is no match.
func (e *Expectation) countNodes(o *op, wanted string, holds func(int) bool, ifNone *Error) {
	e.check(o, condition{"nodes.count", e.subject.query(nil), wanted, func(seen sight) claim {
		n := int(seen.Value.(int64))
		return claim{holds(n), matchCount(n), func() *Error {
			if n == 0 && ifNone != nil {
				return ifNone
			}
			return failure(ErrAssertion, "found %s, %s", matchCount(n), e.want(wanted))
		}}
	}})
}

// ToBeVisible asserts that the node is drawn: it and everything around it is
// shown and not fully transparent. It may be off screen or covered.
func (e *Expectation) ToBeVisible() {
	e.subject.game.t.Helper()
	e.state("ToBeVisible()", "visible", "hidden", true)
}

// ToBeHidden asserts that no matching node is visible. It holds if none exists.
func (e *Expectation) ToBeHidden() {
	e.subject.game.t.Helper()
	e.state("ToBeHidden()", "visible", "hidden", false)
}

// ToBeEnabled asserts that the node is neither disabled nor read-only.
func (e *Expectation) ToBeEnabled() {
	e.subject.game.t.Helper()
	e.state("ToBeEnabled()", "enabled", "disabled", true)
}

// ToBeChecked asserts that a check box or toggle button is on.
func (e *Expectation) ToBeChecked() {
	e.subject.game.t.Helper()
	e.state("ToBeChecked()", "checked", "unchecked", true)
}

// ToBeSelected asserts that an item, such as a tab or a row, is selected.
func (e *Expectation) ToBeSelected() {
	e.subject.game.t.Helper()
	e.state("ToBeSelected()", "selected", "not selected", true)
}

// ToBeFocused asserts that key presses go to the node.
func (e *Expectation) ToBeFocused() {
	e.subject.game.t.Helper()
	e.state("ToBeFocused()", "focused", "not focused", true)
}

// state asserts on a yes-or-no aspect, which is named for its true state.
func (e *Expectation) state(call, aspect, opposite string, want bool) {
	e.subject.game.t.Helper()
	words := map[bool]string{true: aspect, false: opposite}
	e.assertOnNode(call, func(o *op) {
		e.check(o, condition{"nodes.aspect", e.subject.query(args{"aspect": aspect}), "a node that is " + words[want], func(seen sight) claim {
			got := seen.Value.(bool)
			if seen.Detail == "not_found" {
				missing := refusalFor(sight{Code: seen.Detail})
				return claim{got == want, missing.state, func() *Error { return missing.failed }}
			}
			return claim{got == want, words[got], func() *Error { return failure(ErrAssertion, "node is %s", words[got]) }}
		}})
	})
}

// ToHaveText asserts that the node's [Locator.Text] is exactly text.
func (e *Expectation) ToHaveText(text string) {
	e.subject.game.t.Helper()
	e.text("ToHaveText", text, "", func(got string) bool { return got == text })
}

// ToContainText asserts that text is part of the node's [Locator.Text], in the
// same letter case.
func (e *Expectation) ToContainText(text string) {
	e.subject.game.t.Helper()
	e.text("ToContainText", text, "it to contain ", func(got string) bool { return strings.Contains(got, text) })
}

func (e *Expectation) text(verb, want, relation string, holds func(string) bool) {
	e.subject.game.t.Helper()
	wanted := fmt.Sprintf("%s%.200q", relation, want)
	e.assertOnNode(fmt.Sprintf("%s(%.200q)", verb, want), func(o *op) {
		o.require(relation == "" || want != "", "every text contains the empty one, so this checks nothing")
		e.check(o, condition{"nodes.aspect", e.subject.query(args{"aspect": "text"}), "a text: " + wanted, func(seen sight) claim {
			got := seen.Value.(string)
			return claim{holds(got), fmt.Sprintf("%.30q", got), func() *Error {
				failed := failure(ErrAssertion, "the text is %.200q, %s", got, e.want(wanted))
				if relation == "" && (len(want) > 40 || strings.Contains(want+got, "\n")) {
					failed.with(labelDiff, difference(want, got))
				}
				return failed
			}}
		}})
	})
}

// ToHaveProperty asserts that a property, named as for [Locator.Get], equals
// want. The property is converted to want's type and compared with go-cmp under
// opts. Numbers compare by value, at float32 precision where the engine stores
// that.
func (e *Expectation) ToHaveProperty(name string, want any, opts ...cmp.Option) {
	e.subject.game.t.Helper()
	e.assert(fmt.Sprintf("ToHaveProperty(%q, %s)", name, showArguments(want)), func(o *op) {
		wanted := variant.Describe(o.toVariant(want))
		e.check(o, condition{"properties.read", e.subject.query(args{"name": name}), name + " to be " + wanted, func(seen sight) claim {
			o.require(!e.negated || scalarKind(want)*scalarKind(seen.Value) == 0 || scalarKind(want) == scalarKind(seen.Value),
				"%s is %s, which never equals %s, so this checks nothing", name, variant.Describe(seen.Value), wanted)
			return claim{o.matches(want, seen, opts...), fmt.Sprintf("%.30s", variant.Format(seen.Value)), func() *Error {
				failed := failure(ErrAssertion, "%s is %s, %s", name, variant.Describe(seen.Value), e.want(wanted))
				if want, got := o.alike(want, seen); variant.Depth(seen.Value) <= deepestForCmp {
					failed.with(labelDiff, difference(want, got, cmp.Options(opts), sameObject))
				}
				return failed
			}}
		}})
	})
}

// ToSatisfy asserts that a GDScript expression, as for [Locator.Eval], is true.
// The expression must give a bool.
func (e *Expectation) ToSatisfy(expression string) {
	e.subject.game.t.Helper()
	e.assert(fmt.Sprintf("ToSatisfy(%.200q)", expression), func(o *op) { e.satisfy(o, expression) })
}

func (e *Expectation) satisfy(o *op, expression string) {
	e.check(o, condition{"code.test", o.compile(e.subject, expression), expression, func(seen sight) claim {
		holds, isBool := seen.Value.(bool)
		o.require(isBool, "the expression gives %s, and must give a bool", variant.Describe(seen.Value))
		return claim{holds, fmt.Sprint(holds), func() *Error {
			return failure(ErrAssertion, "the expression is %v", holds).with("where", o.operands(e.subject, expression))
		}}
	}})
}
