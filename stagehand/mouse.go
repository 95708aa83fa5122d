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

func (b MouseButton) input(double bool) input {
	button := func(pressed bool) event {
		return event{"InputEventMouseButton", args{"button_index": b, "pressed": pressed, "double_click": double && pressed}}
	}
	return input{fmt.Sprint("mouse ", int(b)), button(true), button(false)}
}

// click presses and releases a button on a target.
func (o *op) click(at aimed, button MouseButton, double bool) {
	o.confirmed(at, 1<<(button-1), func() {
		o.hold(func() {
			o.settle()
			o.follow(&at)
		}, button.input(double))
	})
}

func (o *op) clickOn(l *Locator) aimed {
	at := o.aim(l, true, nil)
	o.click(at, LeftButton, false)
	return at
}

func (o *op) doubleClickOn(l *Locator) { o.clickAgain(o.clickOn(l), LeftButton) }

func (o *op) clickAgain(at aimed, button MouseButton) {
	// The second press follows at once, so it has no frames to wait for anything.
	at.arguments["still"] = false
	if seen := o.ask("aim.aim", at.query(at.arguments)); seen.Code != "ok" {
		o.fail(failure(ErrNotActionable, "the first click landed, and then: %s", refusalFor(seen).failed.Reason))
	}
	o.confirmed(at, 0, func() { o.hold(o.settle, button.input(true)) })
}

// Click presses the left mouse button on the node and releases it a frame
// later. It first scrolls the node into view, and advances frames until it is
// visible, enabled, still, not paused and really under the pointer. It fails,
// naming what was in the way, if that never happens or the press does not arrive.
//
// A node in the 2D or 3D world need not be still: it is aimed at for the press,
// and again for the release.
func (l *Locator) Click() *Locator {
	l.game.t.Helper()
	return l.act("Click()", func(o *op) { o.clickOn(l) })
}

// DoubleClick is two clicks, the second marked as a double click.
func (l *Locator) DoubleClick() *Locator {
	l.game.t.Helper()
	return l.act("DoubleClick()", func(o *op) { o.doubleClickOn(l) })
}

// RightClick is [Locator.Click] with the right button.
func (l *Locator) RightClick() *Locator {
	l.game.t.Helper()
	return l.act("RightClick()", func(o *op) { o.click(o.aim(l, true, nil), RightButton, false) })
}

// MiddleClick is [Locator.Click] with the middle button.
func (l *Locator) MiddleClick() *Locator {
	l.game.t.Helper()
	return l.act("MiddleClick()", func(o *op) { o.click(o.aim(l, true, nil), MiddleButton, false) })
}

// ClickWith is [Locator.Click] while keys such as "Shift" or "Ctrl+Alt" are down.
func (l *Locator) ClickWith(keys string) *Locator {
	l.game.t.Helper()
	return l.act(fmt.Sprintf("ClickWith(%q)", keys), func(o *op) {
		o.hold(func() {
			o.settle()
			o.clickOn(l)
		}, o.chord(keys)...)
	})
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

// aimedAt tells the trace where the pointer is, and on what.
func (o *op) aimedAt(point Vector2, l *Locator, hit string) {
	o.saw = append(o.saw, fmt.Sprintf("pointer at (%.0f, %.0f), on %s", point.X, point.Y, hit))
	o.in.tape.mark("aimed", l, &point)
}

// moveTo returns the Control that is then under the pointer, if any.
func (o *op) moveTo(point Vector2) target {
	o.takePointer()
	return o.await(wait{op: "input.move", args: args{"point": point, "changes": true}, awaited: "the pointer"}).Node
}

// ClickAt clicks at a point of the game's screen, whatever is there. The point
// is in the root viewport's coordinates, which are those that the game sees in
// its events.
func (g *Game) ClickAt(x, y float64) *Game {
	g.t.Helper()
	return g.act(fmt.Sprintf("ClickAt(%v, %v)", x, y), func(o *op) { o.clickAt(Vector2{X: x, Y: y}, LeftButton) })
}

func (o *op) clickAt(point Vector2, button MouseButton) {
	hit := "no Control"
	if under := o.moveTo(point); under.ID != 0 {
		hit = under.String()
	}
	o.aimedAt(point, o.game.root(), hit)
	o.hold(o.settle, button.input(false))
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
