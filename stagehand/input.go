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

// releaseOwn releases what the operation's handle has pressed.
func (o *op) releaseOwn() {
	var own []input
	for _, h := range o.in.held {
		if h.scope == o.game.scope {
			own = append(own, h.input)
		}
	}
	o.release(own...)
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
	g.do(fmt.Sprintf("PressAction(%q)", name), func(o *op) { o.hold(o.settle, o.action(name)) })
	return g
}

// ActionDown presses an action and runs a frame. It stays down until
// [Game.ActionUp] or the end of the test.
func (g *Game) ActionDown(name string) *Game {
	g.t.Helper()
	g.do(fmt.Sprintf("ActionDown(%q)", name), func(o *op) { o.down(o.action(name)) })
	return g
}

// ActionUp releases an action and runs a frame.
func (g *Game) ActionUp(name string) *Game {
	g.t.Helper()
	g.do(fmt.Sprintf("ActionUp(%q)", name), func(o *op) { o.up(o.action(name)) })
	return g
}

// Hold keeps an action pressed for exactly the frames of d, and runs one more
// for the release.
func (g *Game) Hold(action string, d time.Duration) *Game {
	g.t.Helper()
	g.do(fmt.Sprintf("Hold(%q, %v)", action, d), func(o *op) {
		o.require(d > 0, "the duration must be positive")
		o.hold(func() { o.run(o.spanOf(d)) }, o.action(action))
	})
	return g
}
