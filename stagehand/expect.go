package stagehand

import (
	"cmp"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"time"
)

// An Expectation asserts something about a locator or a game. An assertion
// checks at once, and then after every frame, until it holds or the game's
// timeout has passed. An Expectation that asserts nothing fails the test.
type Expectation struct {
	subject *Locator
	// watch is set if the assertion is about its events.
	watch  *Watch
	origin *origin
	// name is the expectation as it was written, from Expect() on.
	name       string
	negated    bool
	within     *time.Duration
	throughout *time.Duration
}

// An origin is one call of Expect.
type origin struct {
	name   string
	caller [1]uintptr
}

// Expect starts an assertion about the locator's node.
func (l *Locator) Expect() *Expectation { return l.expect() }

// Expect starts an assertion about the whole game. Where that needs a node, it
// is the root window.
func (g *Game) Expect() *Expectation { return g.root().expect() }

func (l *Locator) expect() *Expectation {
	from := &origin{name: l.then("Expect()").name}
	runtime.Callers(3, from.caller[:])
	s := l.game.scope
	s.mu.Lock()
	defer s.mu.Unlock()
	s.unfinished = append(s.unfinished, from)
	return &Expectation{subject: l, origin: from, name: "Expect()"}
}

// close ends the scope, and fails for an expectation that was left unfinished.
func (s *scope) close() *Error {
	s.over.Store(true)
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.unfinished) == 0 {
		return nil
	}
	from := s.unfinished[0]
	frame, _ := runtime.CallersFrames(from.caller[:]).Next()
	failed := failure(ErrInvalid, "the expectation at %s:%d was never finished, so it checks nothing", filepath.Base(frame.File), frame.Line)
	failed.Op = from.name
	return failed.hint("end it with an assertion, such as ToBeVisible()")
}

// Not asserts the opposite. A node that must be read still has to exist:
// Not().ToHaveText fails if nothing matches.
func (e *Expectation) Not() *Expectation {
	next := *e
	next.name, next.negated = e.name+".Not()", !e.negated
	return &next
}

// Within gives the assertion d of game time in place of the game's timeout.
// Within(0) checks once.
func (e *Expectation) Within(d time.Duration) *Expectation {
	next := *e
	next.name, next.within = fmt.Sprintf("%s.Within(%v)", e.name, d), &d
	return &next
}

// Throughout asserts that the condition holds now and on every frame for d.
// Together with [Expectation.Within], it first waits for it to hold.
func (e *Expectation) Throughout(d time.Duration) *Expectation {
	next := *e
	next.name, next.throughout = fmt.Sprintf("%s.Throughout(%v)", e.name, d), &d
	return &next
}

// finish runs an assertion as an operation.
func (e *Expectation) finish(call string, body func(*op)) {
	e.subject.game.t.Helper()
	s := e.subject.game.scope
	s.mu.Lock()
	s.unfinished = slices.DeleteFunc(s.unfinished, func(from *origin) bool { return from == e.origin })
	s.mu.Unlock()
	e.subject.do(e.name+"."+call, body)
}

// assert is finish for an assertion about a node or the game, and not a watch.
func (e *Expectation) assert(call string, body func(*op)) {
	e.subject.game.t.Helper()
	e.finish(call, func(o *op) {
		o.require(e.watch == nil, "only ToHaveCount and ToHaveSeen apply to a watch")
		body(o)
	})
}

func (e *Expectation) assertOnNode(call string, body func(*op)) {
	e.subject.game.t.Helper()
	e.assert(call, func(o *op) {
		o.requireNode()
		body(o)
	})
}

func (e *Expectation) assertOnGame(call string, body func(*op)) {
	e.subject.game.t.Helper()
	e.assert(call, func(o *op) {
		o.requireGame()
		body(o)
	})
}

func (o *op) requireNode() {
	o.require(o.locator != nil, "this assertion is about a node: start it with Find")
}

func (o *op) requireGame() {
	o.require(o.locator == nil, "this assertion is about the whole game: start it with game.Expect()")
}

// requirePlain is for an assertion that has no opposite, and cannot be held for a time.
func (e *Expectation) requirePlain(o *op) {
	o.require(!e.negated && e.throughout == nil, "Not and Throughout do not apply to this assertion")
}

// around runs an assertion about an action: start has the agent look out, during
// is the action, if any, and judge decides. The request that start returns ends
// the looking out, and is sent even if the action fails.
func (e *Expectation) around(call string, start func(*op) (stop request), during func(), judge func(*op)) {
	e.subject.game.t.Helper()
	var stop request
	var began *run
	e.assert(call, func(o *op) { stop, began = start(o), o.in.run })
	defer e.subject.game.in.tidyUp(began, stop)
	if during != nil {
		during()
	}
	e.assert(call, func(o *op) {
		o.require(o.in.run == began, "the game was restarted meanwhile")
		judge(o)
	})
}

// A claim is what an assertion says of one sight.
type claim struct {
	holds bool
	// state is what was seen, in a word or two.
	state string
	// explain words what was seen and what was wanted.
	explain func() *Error
}

// A condition is an assertion that the agent can check on each frame.
type condition struct {
	op   string
	args args
	// wanted completes "awaited: ...".
	wanted string
	claim  func(sight) claim
}

// check waits for a condition, as e's Not, Within and Throughout say.
func (e *Expectation) check(o *op, c condition) {
	w := wait{op: c.op, args: c.args, awaited: c.wanted, within: e.within}
	if e.negated {
		w.awaited = "anything but " + c.wanted
	}
	if e.throughout != nil {
		w.throughout, w.within = *e.throughout, cmp.Or(e.within, new(time.Duration))
		w.awaited += fmt.Sprintf(", on every frame for %v", w.throughout)
	}
	o.spanOf(w.throughout)
	w.judge = func(seen sight) verdict {
		said := c.claim(seen)
		if said.holds != e.negated {
			return verdict{state: said.state}
		}
		return verdict{failed: said.explain, state: said.state}
	}
	o.await(w)
}

// want words the wanted side of a message.
func (e *Expectation) want(wanted string) string {
	if e.negated {
		return "want anything else"
	}
	return "want " + wanted
}
