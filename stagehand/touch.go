package stagehand

import (
	"fmt"
	"slices"
	"time"

	"github.com/godot-stagehand/godot-stagehand/internal/variant"
)

// fingers is how many touches a game can have at once.
const fingers = 10

func fingerName(finger int) string { return fmt.Sprint("finger ", finger) }

// touch returns a finger at a point of the root viewport.
func (o *op) touch(finger int, at Vector2) input {
	o.require(finger >= 0 && finger < fingers, "fingers are numbered from 0 to %d", fingers-1)
	o.takePointer()
	o.must("input.check_point", args{"point": at})
	return fingerAt(finger, at)
}

func fingerAt(finger int, at Vector2) input {
	touch := func(pressed bool) event {
		return event{"InputEventScreenTouch", args{"index": finger, "position": at, "pressed": pressed}}
	}
	return input{fingerName(finger), touch(true), touch(false)}
}

func fingerDrag(finger int, to, by Vector2) event {
	return event{"InputEventScreenDrag", args{"index": finger, "position": to, "relative": by}}
}

// findFingers learns which fingers are down in an attached game, where another
// client may have left or lifted some.
func (o *op) findFingers() {
	if !o.in.isAttached() {
		return
	}
	var down []struct {
		Index int
		At    Vector2
	}
	o.check(ErrInternal, variant.IntoPartial(o.must("input.fingers", nil).Value, &down))
	o.in.held = slices.DeleteFunc(o.in.held, func(h heldInput) bool { return h.up.Type == "InputEventScreenTouch" })
	for _, finger := range down {
		o.in.held = append(o.in.held, heldInput{input: fingerAt(finger.Index, finger.At)})
	}
}

// heldFinger returns a finger that is down. Its release says where it is.
func (o *op) heldFinger(finger int) input {
	i := slices.IndexFunc(o.in.held, func(h heldInput) bool { return h.name == fingerName(finger) })
	o.require(i >= 0, "finger %d is not down", finger)
	return o.in.held[i].input
}

// slide queues the movement of a finger that is down.
func (o *op) slide(finger int, to Vector2) {
	release := o.heldFinger(finger).up.Properties
	from := release["position"].(Vector2)
	if to != from {
		o.must("input.check_point", args{"point": to})
		release["position"] = to
		o.must("input.send", args{"events": []event{fingerDrag(finger, to, sum(to, scaled(from, -1)))}})
	}
}

// freeFingers returns the lowest n fingers that are not down.
func (o *op) freeFingers(n int) []int {
	o.findFingers()
	var free []int
	for finger := 0; len(free) < n; finger++ {
		if !o.isHeld(fingerName(finger)) {
			free = append(free, finger)
		}
	}
	return free
}

// touchOn puts a finger on l's node while gesture runs. isTap says that the
// gesture should press a button.
func (o *op) touchOn(l *Locator, isTap bool, gesture func(finger int, at *aimed)) {
	at, finger := o.aim(l, true, args{"touch": true}), o.freeFingers(1)[0]
	mask := 0
	if isTap {
		mask = 1
	}
	o.confirmed(at, mask, func() { o.hold(func() { gesture(finger, &at) }, o.touch(finger, at.point)) })
}

// Tap touches the node for a frame, waiting and failing as [Locator.Click] does.
// It uses the first finger that is not down.
func (l *Locator) Tap() *Locator {
	l.game.t.Helper()
	return l.act("Tap()", func(o *op) {
		o.touchOn(l, true, func(finger int, at *aimed) {
			o.settle()
			o.follow(at)
			o.slide(finger, at.point)
		})
	})
}

// LongPress is [Locator.Tap] with the finger down for d.
func (l *Locator) LongPress(d time.Duration) *Locator {
	l.game.t.Helper()
	return l.act(fmt.Sprintf("LongPress(%v)", d), func(o *op) {
		o.require(d > 0, "the duration must be positive")
		o.touchOn(l, false, func(int, *aimed) { o.run(o.spanOf(d)) })
	})
}

// Swipe slides a finger from the node by a distance, in the root viewport's
// coordinates, over a few frames.
func (l *Locator) Swipe(dx, dy float64) *Locator {
	l.game.t.Helper()
	return l.act(fmt.Sprintf("Swipe(%v, %v)", dx, dy), func(o *op) {
		o.touchOn(l, false, func(finger int, at *aimed) {
			o.glide(func(share float64) { o.slide(finger, sum(at.point, scaled(Vector2{X: dx, Y: dy}, share))) })
		})
	})
}

// Pinch puts two fingers on the node and moves them until they are scale times
// as far apart: above 1 to zoom in, below 1 to zoom out.
func (l *Locator) Pinch(scale float64) *Locator {
	l.game.t.Helper()
	return l.act(fmt.Sprintf("Pinch(%v)", scale), func(o *op) {
		const widestReach = 100
		o.require(scale > 0, "the scale must be positive")
		at, two := o.aim(l, true, args{"touch": true}), o.freeFingers(2)
		room := o.must("places.on_screen", at.query(args{"measure": true})).Rect
		reach := 0.9 * min(widestReach, at.point.X-room.Position.X, room.Position.X+room.Size.X-at.point.X) / max(scale, 1)
		o.require(reach > 0, "the node has no room for two fingers")
		left := func(by float64) Vector2 { return sum(at.point, Vector2{X: -reach * by}) }
		o.confirmed(at, 0, func() {
			o.hold(func() {
				o.glide(func(share float64) {
					o.slide(two[0], left(1+(scale-1)*share))
					o.slide(two[1], left(-1-(scale-1)*share))
				})
			}, o.touch(two[0], left(1)), o.touch(two[1], left(-1)))
		})
	})
}

// TapAt touches a point, given as for [Game.ClickAt], whatever is there.
func (g *Game) TapAt(x, y float64) *Game {
	g.t.Helper()
	return g.act(fmt.Sprintf("TapAt(%v, %v)", x, y), func(o *op) {
		o.hold(o.settle, o.touch(o.freeFingers(1)[0], Vector2{X: x, Y: y}))
	})
}

// TouchDown puts a finger, numbered from 0 to 9, on a point and runs a frame. It
// stays down until [Game.TouchUp] or the end of the test.
func (g *Game) TouchDown(finger int, x, y float64) *Game {
	g.t.Helper()
	return g.act(fmt.Sprintf("TouchDown(%d, %v, %v)", finger, x, y), func(o *op) {
		o.findFingers()
		o.require(!o.isHeld(fingerName(finger)), "finger %d is down already", finger)
		o.down(o.touch(finger, Vector2{X: x, Y: y}))
	})
}

// TouchMove slides a finger that is down to a point, and runs a frame.
func (g *Game) TouchMove(finger int, x, y float64) *Game {
	g.t.Helper()
	return g.act(fmt.Sprintf("TouchMove(%d, %v, %v)", finger, x, y), func(o *op) {
		o.takePointer()
		o.findFingers()
		o.slide(finger, Vector2{X: x, Y: y})
		o.settle()
	})
}

// TouchUp lifts a finger and runs a frame.
func (g *Game) TouchUp(finger int) *Game {
	g.t.Helper()
	return g.act(fmt.Sprintf("TouchUp(%d)", finger), func(o *op) {
		o.findFingers()
		o.up(o.heldFinger(finger))
	})
}
