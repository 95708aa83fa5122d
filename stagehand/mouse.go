package stagehand

import "fmt"

// A MouseButton is one of the mouse's buttons.
type MouseButton int

// The mouse's buttons.
const (
	LeftButton MouseButton = iota + 1
	RightButton
	MiddleButton
	wheelUp
	wheelDown
	wheelLeft
	wheelRight
)

func (o *op) button(button MouseButton) MouseButton {
	o.require(button >= LeftButton && button <= MiddleButton, "there is no such button")
	return button
}

func (b MouseButton) input(double bool) input {
	button := func(pressed bool) event {
		return event{"InputEventMouseButton", args{"button_index": b, "pressed": pressed, "double_click": double && pressed}}
	}
	return input{fmt.Sprint("mouse ", int(b)), button(true), button(false)}
}

// Hover moves the pointer onto the node, waiting as [Locator.Click] does except
// that the node may be disabled, and runs a frame.
func (l *Locator) Hover() *Locator {
	l.game.t.Helper()
	return l.act("Hover()", func(o *op) {
		o.aim(l, false, nil)
		o.settle()
	})
}

// Tooltip hovers over the node, advances frames until its tooltip shows, and
// returns the tooltip's text.
func (l *Locator) Tooltip() (text string) {
	l.game.t.Helper()
	l.act("Tooltip()", func(o *op) {
		o.aim(l, false, nil)
		o.settle()
		text = o.await(wait{op: "windows.tooltip", awaited: "a tooltip"}).Value.(string)
	})
	return text
}

// Scroll turns the mouse wheel over the node by whole notches: right and down if
// they are positive, left and up if not. Each notch takes a frame.
func (l *Locator) Scroll(right, down int) *Locator {
	l.game.t.Helper()
	return l.act(fmt.Sprintf("Scroll(%d, %d)", right, down), func(o *op) {
		o.require(right != 0 || down != 0, "it turns the wheel by nothing")
		o.must("receipt.watch", o.aim(l, false, nil).query(args{"mask": 0, "wheel": true}))
		for _, turn := range []struct {
			wheel   MouseButton
			notches int
		}{{wheelDown, down}, {wheelUp, -down}, {wheelRight, right}, {wheelLeft, -right}} {
			for range turn.notches {
				o.hold(func() {}, turn.wheel.input(false))
			}
		}
		o.must("receipt.confirm", nil)
	})
}

// moveTo returns the Control that is then under the pointer, if any.
func (o *op) moveTo(point Vector2) target {
	o.takePointer()
	return o.await(wait{op: "input.move", args: args{"point": point, "changes": true}, awaited: "the pointer"}).Node
}

// MoveMouse moves the pointer to a point, given as for [Game.ClickAt], and runs a frame.
func (g *Game) MoveMouse(x, y float64) *Game {
	g.t.Helper()
	return g.act(fmt.Sprintf("MoveMouse(%v, %v)", x, y), func(o *op) {
		o.moveTo(Vector2{X: x, Y: y})
		o.settle()
	})
}

// MoveMouseBy moves the mouse by a distance, and runs a frame. For a captured
// mouse, that is one event with this relative motion.
func (g *Game) MoveMouseBy(dx, dy float64) *Game {
	g.t.Helper()
	return g.act(fmt.Sprintf("MoveMouseBy(%v, %v)", dx, dy), func(o *op) {
		o.takePointer()
		o.await(wait{op: "input.move_by", args: args{"point": Vector2{X: dx, Y: dy}, "changes": true}, awaited: "the pointer"})
		o.settle()
	})
}

// MouseDown presses a button where the pointer is, and runs a frame. It stays
// down until [Game.MouseUp] or the end of the test.
func (g *Game) MouseDown(button MouseButton) *Game {
	g.t.Helper()
	return g.act(fmt.Sprintf("MouseDown(%d)", button), func(o *op) {
		o.down(o.button(button).input(false))
	})
}

// MouseUp releases a button and runs a frame.
func (g *Game) MouseUp(button MouseButton) *Game {
	g.t.Helper()
	return g.act(fmt.Sprintf("MouseUp(%d)", button), func(o *op) { o.up(button.input(false)) })
}

// Pointer returns where Stagehand has put the mouse. It takes no frames.
func (g *Game) Pointer() (point Vector2) {
	g.t.Helper()
	g.do("Pointer()", func(o *op) { point = o.must("schedule.pointer", nil).Point })
	return point
}
