package stagehand

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/godot-stagehand/godot-stagehand/internal/suggest"
)

// A Gamepad is one of the player's controllers. It is plugged in when it is
// first used, and what it holds is released when the test ends.
//
// Buttons have an Xbox pad's names, in any letter case: A, B, X, Y, Back, Guide,
// Start, LeftStick, RightStick, LB, RB, Up, Down, Left and Right, and the
// triggers LT and RT.
type Gamepad struct {
	game   *Game
	device int
}

// The buttons in the order of Godot's JoyButton, and the axes in that of JoyAxis.
var (
	padButtons  = strings.Fields("A B X Y Back Guide Start LeftStick RightStick LB RB Up Down Left Right")
	padSticks   = []string{"Left", "Right"}
	padTriggers = []string{"LT", "RT"}
)

const (
	padDevices       = 16
	firstTriggerAxis = 4
)

// Gamepad returns the controller with this device number, from 0 to 15.
func (g *Game) Gamepad(device int) *Gamepad { return &Gamepad{g, device} }

func (p *Gamepad) act(call string, body func(*op)) *Gamepad {
	p.game.t.Helper()
	p.game.do(fmt.Sprintf("Gamepad(%d).%s", p.device, call), func(o *op) {
		o.require(p.device >= 0 && p.device < padDevices, "gamepads are numbered from 0 to %d", padDevices-1)
		o.must("input.plug", args{"device": p.device, "connected": true, "changes": true})
		body(o)
	})
	return p
}

// pick returns the place of a name in a list.
func (o *op) pick(what, name string, names []string) int {
	i := slices.IndexFunc(names, func(known string) bool { return strings.EqualFold(known, name) })
	if i < 0 {
		o.fail(failure(ErrUnknown, "there is no %s %q", what, name).hint(suggest.Hint(name, names)))
	}
	return i
}

func (p *Gamepad) prefix() string { return fmt.Sprintf("pad %d ", p.device) }

func (p *Gamepad) button(o *op, name string) input {
	index := o.pick("button", name, slices.Concat(padButtons, padTriggers))
	if index >= len(padButtons) {
		return p.axis(firstTriggerAxis+index-len(padButtons), 1)
	}
	button := func(pressed bool) event {
		return event{"InputEventJoypadButton", args{"device": p.device, "button_index": index, "pressed": pressed}}
	}
	return input{fmt.Sprint(p.prefix(), "button ", index), button(true), button(false)}
}

func (p *Gamepad) axis(index int, value float64) input {
	motion := func(value float64) event {
		return event{"InputEventJoypadMotion", args{"device": p.device, "axis": index, "axis_value": value}}
	}
	return input{fmt.Sprint(p.prefix(), "axis ", index), motion(value), motion(0)}
}

// move queues an axis's movement. An axis that rests at zero is not held.
func (p *Gamepad) move(o *op, index int, value float64) {
	if value == 0 {
		o.release(p.axis(index, value))
	} else {
		o.press(p.axis(index, value))
	}
}

// Press presses a button for one frame and one physics tick, and releases it.
func (p *Gamepad) Press(button string) *Gamepad {
	p.game.t.Helper()
	return p.act(fmt.Sprintf("Press(%q)", button), func(o *op) { o.hold(o.settle, p.button(o, button)) })
}

// Down presses a button and runs a frame.
func (p *Gamepad) Down(button string) *Gamepad {
	p.game.t.Helper()
	return p.act(fmt.Sprintf("Down(%q)", button), func(o *op) { o.down(p.button(o, button)) })
}

// Up releases a button and runs a frame.
func (p *Gamepad) Up(button string) *Gamepad {
	p.game.t.Helper()
	return p.act(fmt.Sprintf("Up(%q)", button), func(o *op) { o.up(p.button(o, button)) })
}

// HoldUntil is [Game.HoldUntil] for a button.
func (p *Gamepad) HoldUntil(button string, node *Locator, expression string) *Gamepad {
	p.game.t.Helper()
	return p.act(fmt.Sprintf("HoldUntil(%q, %v, %q)", button, node, expression), func(o *op) {
		o.holdUntil(node, expression, p.button(o, button))
	})
}

// Tilt moves the "left" or "right" stick and runs a frame. x and y run from -1
// to 1, rightward and downward. The stick stays there until it is tilted to 0, 0.
func (p *Gamepad) Tilt(stick string, x, y float64) *Gamepad {
	p.game.t.Helper()
	return p.act(fmt.Sprintf("Tilt(%q, %v, %v)", stick, x, y), func(o *op) {
		o.require(math.Abs(x) <= 1 && math.Abs(y) <= 1, "a stick runs from -1 to 1")
		first := 2 * o.pick("stick", stick, padSticks)
		p.move(o, first, x)
		p.move(o, first+1, y)
		o.settle()
	})
}

// Pull moves the trigger "LT" or "RT" to an amount from 0 to 1, where it stays,
// and runs a frame.
func (p *Gamepad) Pull(trigger string, amount float64) *Gamepad {
	p.game.t.Helper()
	return p.act(fmt.Sprintf("Pull(%q, %v)", trigger, amount), func(o *op) {
		o.require(amount >= 0 && amount <= 1, "a trigger runs from 0 to 1")
		p.move(o, firstTriggerAxis+o.pick("trigger", trigger, padTriggers), amount)
		o.settle()
	})
}

// Connect plugs the gamepad in without pressing anything, and runs a frame.
func (p *Gamepad) Connect() *Gamepad {
	p.game.t.Helper()
	return p.act("Connect()", (*op).settle)
}

// Disconnect releases what the gamepad holds, unplugs it, and runs a frame.
func (p *Gamepad) Disconnect() *Gamepad {
	p.game.t.Helper()
	return p.act("Disconnect()", func(o *op) {
		o.releaseWhere(func(h heldInput) bool { return strings.HasPrefix(h.name, p.prefix()) })
		o.must("input.plug", args{"device": p.device, "connected": false, "changes": true})
		o.settle()
	})
}
