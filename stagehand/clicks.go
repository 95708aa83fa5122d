package stagehand

import "fmt"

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

// ClickAt clicks at a point of the game's screen, whatever is there. The point
// is in the root viewport's coordinates, which are those that the game sees in
// its events.
func (g *Game) ClickAt(x, y float64) *Game {
	g.t.Helper()
	return g.act(fmt.Sprintf("ClickAt(%v, %v)", x, y), func(o *op) { o.clickAt(Vector2{X: x, Y: y}, LeftButton) })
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

func (o *op) clickAt(point Vector2, button MouseButton) {
	hit := "no Control"
	if under := o.moveTo(point); under.ID != 0 {
		hit = under.String()
	}
	o.aimedAt(point, o.game.root(), hit)
	o.hold(o.settle, button.input(false))
}
