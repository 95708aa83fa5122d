package stagehand

import (
	"fmt"

	"github.com/godot-stagehand/godot-stagehand/godotproc"
)

// Godot's mouse buttons.
const buttonLeft = 1

func mouseButton(index int, double bool) input {
	button := func(pressed bool) event {
		return event{"InputEventMouseButton", args{"button_index": index, "pressed": pressed, "double_click": double && pressed}}
	}
	return input{fmt.Sprint("mouse ", index), button(true), button(false)}
}

// takePointer waits for the game's turn with the desktop's pointer, where it has
// no pointer of its own, and puts that back after the operation.
func (o *op) takePointer() {
	if !o.in.config.display.OnDesktop() || o.hasPointer {
		return
	}
	release, err := godotproc.TakePointer(o.game.ctx)
	o.check(ErrCanceled, err)
	o.hasPointer = true
	o.deferred = append(o.deferred, release, func() { o.ask("input.give_back", nil) })
}

// aim waits until the pointer is on l's node. It returns that node, pinned, and
// what was seen. With press, the node must also be able to take a press.
func (o *op) aim(l *Locator, press bool, more args) (*Locator, sight) {
	o.takePointer()
	arguments := l.query(more)
	arguments["press"], arguments["changes"] = press, true
	awaited := "one node that is visible, still and uncovered"
	if press {
		awaited = "one node that is visible, enabled, still and uncovered"
	}
	seen := o.await(wait{op: "aim.aim", args: arguments, awaited: awaited})
	return l.pinned(seen.Node), seen
}

// click presses and releases a button where the last aim left the pointer, and
// confirms that the press arrived.
func (o *op) click(button int, double bool) {
	o.must("receipt.watch", args{"mask": 1 << (button - 1)})
	o.hold(o.settle, mouseButton(button, double))
	o.must("receipt.confirm", nil)
}

// Click presses the left mouse button on the node and releases it a frame
// later. It first scrolls the node into view, and advances frames until it is
// visible, enabled, still, not paused and really under the pointer. It fails,
// naming what was in the way, if that never happens or the press does not arrive.
func (l *Locator) Click() *Locator {
	l.game.t.Helper()
	l.do("Click()", func(o *op) {
		o.aim(l, true, nil)
		o.click(buttonLeft, false)
	})
	return l
}

// ClickAt clicks at a point of the game's screen, whatever is there. The point
// is in the root viewport's coordinates, which are those that the game sees in
// its events.
func (g *Game) ClickAt(x, y float64) *Game {
	g.t.Helper()
	g.do(fmt.Sprintf("ClickAt(%v, %v)", x, y), func(o *op) {
		o.takePointer()
		o.must("input.move", args{"point": Vector2{X: x, Y: y}, "changes": true})
		o.hold(o.settle, mouseButton(buttonLeft, false))
	})
	return g
}
