package stagehand

import (
	"fmt"
	"slices"
	"time"
)

// An event is one of Godot's input events: its class and its properties.
type event struct {
	Type       string `json:"type"`
	Properties args   `json:"properties"`
}

// An input is something that can be pressed and released.
type input struct {
	// name tells it from every other input.
	name     string
	down, up event
}

// A heldInput is pressed, and must be released when its scope ends.
type heldInput struct {
	input
	scope *scope
}

// press queues the presses for the next frame.
func (o *op) press(inputs ...input) {
	var events []event
	for _, in := range inputs {
		events = append(events, in.down)
		if !o.isHeld(in.name) {
			o.in.held = append(o.in.held, heldInput{in, o.game.scope})
		}
	}
	o.must("input.send", args{"events": events})
}

// release queues the releases, last pressed first, of those that are held.
func (o *op) release(inputs ...input) {
	var events []event
	for _, in := range slices.Backward(inputs) {
		if o.isHeld(in.name) {
			events = append(events, in.up)
			o.in.held = slices.DeleteFunc(o.in.held, func(h heldInput) bool { return h.name == in.name })
		}
	}
	if len(events) > 0 {
		o.must("input.send", args{"events": events})
	}
}

func (o *op) isHeld(name string) bool {
	return slices.ContainsFunc(o.in.held, func(h heldInput) bool { return h.name == name })
}

// hold presses inputs, calls while, releases them, and lets the game handle that.
// They are released even if the operation fails.
func (o *op) hold(while func(), inputs ...input) {
	o.deferred = append(o.deferred, func() { o.release(inputs...) })
	o.press(inputs...)
	while()
	o.release(inputs...)
	o.settle()
}

func (o *op) down(inputs ...input) {
	o.press(inputs...)
	o.settle()
}

func (o *op) up(inputs ...input) {
	o.require(o.isHeld(inputs[len(inputs)-1].name), "it is not held down")
	o.release(inputs...)
	o.settle()
}

// strike presses and releases each set of inputs, all within the next frame.
func (o *op) strike(strokes ...[]input) {
	const batch = 4000
	var events []event
	for _, inputs := range strokes {
		for _, in := range inputs {
			events = append(events, in.down)
		}
		for _, in := range slices.Backward(inputs) {
			events = append(events, in.up)
		}
	}
	for some := range slices.Chunk(events, batch) {
		o.must("input.send", args{"events": some})
	}
}

// releaseWhere releases some of what is held, and lets the game handle that.
func (o *op) releaseWhere(which func(heldInput) bool) {
	var inputs []input
	for _, h := range o.in.held {
		if which(h) {
			inputs = append(inputs, h.input)
		}
	}
	o.release(inputs...)
	o.settle()
}

func (g *Game) holdsInput() bool {
	g.in.busy.Lock()
	defer g.in.busy.Unlock()
	return g.in.run.ended == nil && slices.ContainsFunc(g.in.held, func(h heldInput) bool { return h.scope == g.scope })
}

// passHeld makes the inputs that one scope holds another's to release.
func (in *Instance) passHeld(from, to *scope) {
	if in.busy.TryLock() { // If not, the misuse has been reported.
		defer in.busy.Unlock()
		for i := range in.held {
			if in.held[i].scope == from {
				in.held[i].scope = to
			}
		}
	}
}

func (o *op) action(name string) input {
	o.must("input.check_action", args{"name": name})
	return input{
		name: "action " + name,
		down: event{"InputEventAction", args{"action": name, "pressed": true, "strength": 1.0}},
		up:   event{"InputEventAction", args{"action": name, "pressed": false}},
	}
}

// PressAction presses an action of the input map for one frame and one physics
// tick, and releases it.
func (g *Game) PressAction(name string) *Game {
	g.t.Helper()
	return g.act(fmt.Sprintf("PressAction(%q)", name), func(o *op) { o.hold(o.settle, o.action(name)) })
}

// ActionDown presses an action and runs a frame. It stays down until
// [Game.ActionUp] or the end of the test.
func (g *Game) ActionDown(name string) *Game {
	g.t.Helper()
	return g.act(fmt.Sprintf("ActionDown(%q)", name), func(o *op) { o.down(o.action(name)) })
}

// ActionUp releases an action and runs a frame.
func (g *Game) ActionUp(name string) *Game {
	g.t.Helper()
	return g.act(fmt.Sprintf("ActionUp(%q)", name), func(o *op) { o.up(o.action(name)) })
}

// HoldUntil keeps an action pressed until an expression is true of a node, as
// [Expectation.ToSatisfy] would wait for it, and runs one more frame for the
// release:
//
//	game.HoldUntil("move_right", player, "position.x > 300")
func (g *Game) HoldUntil(action string, node *Locator, expression string) *Game {
	g.t.Helper()
	return g.act(fmt.Sprintf("HoldUntil(%q, %v, %q)", action, node, expression), func(o *op) {
		o.holdUntil(node, expression, o.action(action))
	})
}

func (o *op) holdUntil(node *Locator, expression string, inputs ...input) {
	o.locator = o.own(node)
	o.hold(func() {
		o.settle()
		(&Expectation{subject: node}).satisfy(o, expression)
	}, inputs...)
}

// Hold keeps an action pressed for exactly the frames of d, and runs one more
// for the release.
func (g *Game) Hold(action string, d time.Duration) *Game {
	g.t.Helper()
	return g.act(fmt.Sprintf("Hold(%q, %v)", action, d), func(o *op) {
		o.require(d > 0, "the duration must be positive")
		o.hold(func() { o.run(o.spanOf(d)) }, o.action(action))
	})
}
