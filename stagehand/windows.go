package stagehand

import (
	"fmt"
	"image"
)

// Resize sets the size of the game's window in pixels, and runs a frame.
func (g *Game) Resize(w, h int) *Game {
	g.t.Helper()
	return g.act(fmt.Sprintf("Resize(%d, %d)", w, h), func(o *op) {
		var valid config
		Size(w, h)(&valid)
		o.check(ErrInvalid, valid.invalid)
		o.must("windows.resize", args{"size": vector(valid.size), "changes": true})
		o.settle()
		if got := o.must("windows.size", nil).Size; image.Pt(int(got.X), int(got.Y)) != valid.size {
			o.fail(failure(ErrNotActionable, "the window is %vx%v afterwards", got.X, got.Y).hint("the game limits its size"))
		}
	})
}

// CloseWindow does what the close button of the game's window does. Most games
// then quit, which [Expectation.ToQuit] can assert. It takes no frames.
func (g *Game) CloseWindow() *Game {
	g.t.Helper()
	return g.act("CloseWindow()", func(o *op) { o.must("windows.close_game", args{"changes": true}) })
}

func (o *op) awaitWindow(l *Locator) sight {
	return o.await(wait{op: "windows.kind", args: l.query(nil), awaited: "one visible node"})
}

func (o *op) clickTitleBar(window *Locator, closeButton bool) {
	o.takePointer()
	o.await(wait{op: "windows.aim", args: window.query(args{"close": closeButton, "changes": true}), awaited: "an uncovered title bar"})
	o.hold(o.settle, LeftButton.input(false))
}

func (o *op) isFocused(l *Locator) bool {
	return o.must("nodes.aspect", l.query(args{"aspect": "focused"})).Value == true
}

// Close clicks the close button of a Window or dialog, or presses Escape for a
// popup. The game may keep a Window open; a popup that stays open is a failure.
func (l *Locator) Close() *Locator {
	l.game.t.Helper()
	return l.act("Close()", func(o *op) {
		seen := o.awaitWindow(l)
		window := l.pinned(seen.Node)
		o.require(seen.Detail == "window" || seen.Detail == "popup", "only a Window inside the game can be closed")
		if seen.Detail == "popup" {
			o.hold(o.settle, o.chord("Escape")...)
			if o.must("nodes.aspect", window.query(args{"aspect": "visible"})).Value == true {
				o.fail(failure(ErrNotActionable, "Escape did not close it"))
			}
			return
		}
		asked := o.watch(window, args{"kind": "signal", "name": "close_requested"})
		o.deferred = append(o.deferred, func() { o.ask("watch.stop", asked.id) })
		o.clickTitleBar(window, true)
		if o.must("watch.count", asked.id).Count == 0 {
			o.fail(failure(ErrNotActionable, "the click did not reach its close button"))
		}
	})
}

// Focus gives the keyboard to a Window by clicking its title bar, or to a
// Control by pressing Tab until it has the focus.
func (l *Locator) Focus() *Locator {
	l.game.t.Helper()
	return l.act("Focus()", func(o *op) {
		const mostTabs = 200
		seen := o.awaitWindow(l)
		o.require(seen.Detail != "", "only a Control or a Window can have the focus")
		node, window := l.pinned(seen.Node), l.pinned(seen.Nodes[0])
		if !o.isFocused(window) {
			if o.awaitWindow(window).Detail == "window" {
				o.clickTitleBar(window, false)
			} else {
				o.must("windows.raise", window.query(args{"changes": true}))
				o.settle()
			}
		}
		for tabs := 0; !o.isFocused(node); tabs++ {
			if tabs == mostTabs || seen.Detail != "control" {
				o.fail(failure(ErrNotActionable, "the focus does not reach it"))
			}
			o.hold(o.settle, o.chord("Tab")...)
		}
	})
}
