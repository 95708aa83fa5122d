package stagehand

import "fmt"

func (o *op) button(button MouseButton) MouseButton {
	o.require(button >= LeftButton && button <= MiddleButton, "there is no such button")
	return button
}

// ClickAs is [Locator.Click] with any button and, if double is set, a second
// click that is marked as a double click.
func (l *Locator) ClickAs(button MouseButton, double bool) *Locator {
	l.game.t.Helper()
	return l.act(fmt.Sprintf("ClickAs(%d, %v)", button, double), func(o *op) {
		at := o.aim(l, true, nil)
		if o.click(at, o.button(button), false); double {
			o.clickAgain(at, button)
		}
	})
}

// ClickAtAs is [Locator.ClickAs] for a point, given as for [Game.ClickAt]. It
// fails if an exclusive dialog is open and the point is outside it.
func (g *Game) ClickAtAs(x, y float64, button MouseButton, double bool) *Game {
	g.t.Helper()
	return g.act(fmt.Sprintf("ClickAtAs(%v, %v, %d, %v)", x, y, button, double), func(o *op) {
		o.must("schedule.unblocked", args{"point": Vector2{X: x, Y: y}})
		o.clickAt(Vector2{X: x, Y: y}, o.button(button))
		if double {
			o.hold(o.settle, button.input(true))
		}
	})
}

// Pointer returns where Stagehand has put the mouse. It takes no frames.
func (g *Game) Pointer() (point Vector2) {
	g.t.Helper()
	g.do("Pointer()", func(o *op) { point = o.must("schedule.pointer", nil).Point })
	return point
}
