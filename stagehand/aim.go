package stagehand

import (
	"fmt"

	"github.com/godot-stagehand/godot-stagehand/godotproc"
)

// takePointer waits for the game's turn with the desktop's pointer, where it has
// no pointer of its own, and puts that back after the operation.
func (o *op) takePointer() {
	if !o.in.config.display.OnDesktop() || o.hasPointer || o.in.isAttached() {
		return
	}
	release, err := godotproc.TakePointer(o.game.ctx)
	o.check(ErrCanceled, err)
	o.hasPointer = true
	o.deferred = append(o.deferred, release, func() { o.ask("input.give_back", nil) })
}

// An aimed is a target that the pointer is on.
type aimed struct {
	// Locator is pinned to the target.
	*Locator
	// point is in the root viewport's coordinates.
	point     Vector2
	mobile    bool
	arguments args
}

// aim waits until the pointer is on l's node. With press, the node must also be
// able to take a press.
func (o *op) aim(l *Locator, press bool, more args) aimed {
	o.takePointer()
	arguments := l.query(more)
	arguments["press"], arguments["changes"] = press, true
	awaited := "one node that is visible, still and uncovered"
	if press {
		awaited = "one node that is visible, enabled, still and uncovered"
	}
	landing := wait{op: "aim.aim", args: arguments, awaited: awaited}
	seen := o.await(landing)
	if seen.Mobile {
		// The physics server learns of new and moved bodies only on a tick.
		o.settle()
		seen = o.await(landing)
	}
	o.aimedAt(seen.Point, l.pinned(seen.Node), seen.Node.String())
	return aimed{l.pinned(seen.Node), seen.Point, seen.Mobile, arguments}
}

// follow aims again at a target that may have moved. If the target is out of
// reach by now, perhaps because of the press, the pointer stays where it is.
func (o *op) follow(at *aimed) {
	if at.mobile {
		at.arguments["still"] = false
		if seen := o.ask("aim.aim", at.query(at.arguments)); seen.Code == "ok" {
			at.point = seen.Point
		}
	}
}

// confirmed runs act, and fails unless its press reached the target. mask is the
// bit of the button if act is a whole click, and otherwise 0.
func (o *op) confirmed(at aimed, mask int, act func()) {
	o.must("receipt.watch", at.query(args{"mask": mask}))
	act()
	o.must("receipt.confirm", nil)
}

// aimedAt tells the trace where the pointer is, and on what.
func (o *op) aimedAt(point Vector2, l *Locator, hit string) {
	o.saw = append(o.saw, fmt.Sprintf("pointer at (%.0f, %.0f), on %s", point.X, point.Y, hit))
	o.in.tape.mark("aimed", l, &point)
}
