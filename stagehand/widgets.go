package stagehand

import (
	"fmt"
	"math"
	"runtime"
	"strconv"
	"strings"

	"github.com/godot-stagehand/godot-stagehand/internal/variant"
)

// shortcutKey is the modifier of Select All.
var shortcutKey = map[bool]string{true: "Meta", false: "Ctrl"}[runtime.GOOS == "darwin"]

// Fill replaces the text of a LineEdit, TextEdit, CodeEdit or SpinBox, or the
// file name in a FileDialog. It clicks the field, selects its text and types
// over it, all of it within one frame. It fails if the field then holds anything
// else, as it does past its max_length; use [Game.Type] to test that.
func (l *Locator) Fill(text string) *Locator {
	l.game.t.Helper()
	return l.act(fmt.Sprintf("Fill(%.200q)", text), func(o *op) { o.fill(l, strings.ReplaceAll(text, "\r\n", "\n")) })
}

func (o *op) fill(l *Locator, text string) {
	seen := o.await(wait{op: "widgets.field", args: l.query(nil), awaited: "a field that can be edited"})
	kind, field, widget := seen.Detail, l.pinned(seen.Node), l.pinned(seen.Nodes[0])
	number, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	o.require(kind != "number" || err == nil, "a SpinBox takes a number")
	o.require(kind == "text" || kind == "code" || !strings.ContainsAny(text, "\n\t"), "this field holds one line, without tabs")
	strokes := o.typedText(text)
	o.clickOn(field)
	if o.must("nodes.aspect", field.query(args{"aspect": "focused"})).Value == false {
		o.fail(failure(ErrNotActionable, "the field did not take the focus"))
	}
	o.must("input.ready_to_type", args{"changes": true})
	if o.must("widgets.field", field.query(nil)).Value != "" {
		o.strike(o.chord(shortcutKey + "+A"))
		if text == "" {
			o.strike(o.chord("Backspace"))
		}
	}
	if kind == "code" {
		aids := o.must("widgets.plain_typing", field.query(nil)).Value
		o.deferred = append(o.deferred, func() { o.ask("widgets.plain_typing", field.query(args{"restore": aids})) })
		// Each new line starts with the indentation of the last, which has to go.
		strokes = nil
		for line := range strings.Lines(text) {
			strokes = append(strokes, o.typedText(line)...)
			if strings.HasSuffix(line, "\n") {
				strokes = append(strokes, o.chord("Shift+Home"), o.chord("Delete"))
			}
		}
	}
	if kind == "number" {
		strokes = append(strokes, o.chord("Enter"))
	}
	o.strike(strokes...)
	o.settle()
	if kind == "number" {
		o.confirmValue(widget, number, 1e-9*math.Abs(number))
	} else if now := o.ask("widgets.field", field.query(nil)); now.Value != nil && now.Value != text {
		o.fail(failure(ErrNotActionable, "the field holds %.200q after typing", now.Value).
			hint("its max_length or the game changed the text; Type does not check it"))
	}
}

// confirmValue checks a Range's value, unless the game has removed the node.
func (o *op) confirmValue(widget *Locator, want, leeway float64) {
	seen := o.ask("properties.read", widget.query(args{"name": "value"}))
	if got, ok := seen.Value.(float64); ok && math.Abs(got-want) > leeway {
		o.fail(failure(ErrNotActionable, "the value is %s afterwards", variant.Format(got)).
			hint("its range, its step or the game changed the value"))
	}
}

// Check clicks a check box, toggle button or checkable item unless it is on. It
// fails if the click does not turn it on.
func (l *Locator) Check() *Locator {
	l.game.t.Helper()
	return l.act("Check()", func(o *op) { o.setChecked(l, true) })
}

// Uncheck is the opposite of [Locator.Check].
func (l *Locator) Uncheck() *Locator {
	l.game.t.Helper()
	return l.act("Uncheck()", func(o *op) { o.setChecked(l, false) })
}

func (o *op) setChecked(l *Locator, want bool) {
	if o.await(wait{op: "nodes.aspect", args: l.query(args{"aspect": "checked"}), awaited: "one node"}).Value == want {
		return
	}
	at := o.aim(l, true, nil)
	state := at.query(args{"aspect": "checked"})
	if o.must("nodes.aspect", state).Value == want { // It changed while it was waited for.
		return
	}
	o.click(at, LeftButton, false)
	if now := o.ask("nodes.aspect", state); now.Code == "ok" && now.Value != want {
		o.fail(failure(ErrNotActionable, "the click did not change it").
			hint("it is one of a group that needs a choice, or the game set it back"))
	}
}

// SlideTo sets a slider by clicking where the value lies on it, or a SpinBox by
// typing it. It fails for a value that is out of range or between two steps.
func (l *Locator) SlideTo(value float64) *Locator {
	l.game.t.Helper()
	return l.act(fmt.Sprintf("SlideTo(%v)", value), func(o *op) {
		slider := l.query(args{"value": value, "pressed": false})
		if o.await(wait{op: "widgets.slider_point", args: slider, awaited: "one slider"}).Detail == "number" {
			o.fill(l, strconv.FormatFloat(value, 'f', -1, 64))
			return
		}
		// Where a value lies is known only once the slider has its size.
		at := o.aim(l, true, nil)
		seen := o.must("widgets.slider_point", at.query(slider))
		o.confirmed(o.aim(at.Locator, true, args{"at": seen.Point}), 0, func() {
			o.hold(func() {
				o.settle()
				o.ask("widgets.slider_point", at.query(args{"value": value, "pressed": true, "changes": true}))
			}, LeftButton.input(false))
		})
		o.confirmValue(at.Locator, value, seen.Value.(float64))
	})
}

// Select clicks the item that shows this text, in an OptionButton, MenuButton,
// MenuBar, PopupMenu, TabBar, TabContainer, ItemList or Tree, or the link in a
// RichTextLabel. It opens menus, unfolds rows and scrolls on the way. Where the
// text alone is not enough, give its path: "File > Recent > a.txt".
//
// In a FileDialog it picks a file, such as "saves/slot1.dat", and confirms.
func (l *Locator) Select(item string) *Locator {
	l.game.t.Helper()
	return l.act(fmt.Sprintf("Select(%q)", item), func(o *op) {
		o.require(item != "", "the text is empty")
		dialog := o.await(wait{op: "widgets.file_dialog", args: l.query(nil), awaited: "one node"}).Nodes
		if len(dialog) == 0 {
			widget := o.awaitOne(l)
			if found := o.reach(widget, item); found != nil {
				o.clickOn(found)
				if index, err := strconv.Atoi(found.parts[0].Key); err == nil {
					o.must("widgets.kept_choice", widget.query(args{"index": index}))
				}
			}
			return
		}
		files, names := l.pinned(dialog[0]), strings.Split(item, "/")
		for _, folder := range names[:len(names)-1] {
			o.doubleClickOn(o.reach(files, folder))
		}
		o.clickOn(o.reach(files, names[len(names)-1]))
		o.clickOn(l.pinned(dialog[1]))
	})
}

// reach opens what leads to an item of a widget, and returns the item, or nil if
// a click would deselect it. If it fails, it closes the menus that it opened.
func (o *op) reach(widget *Locator, name string) *Locator {
	const deepest = 32
	opened, arrived := 0, false
	o.deferred = append(o.deferred, func() {
		for ; !arrived && opened > 0 && o.ask("widgets.has_open_menu", widget.query(nil)).Value == true; opened-- {
			o.hold(o.settle, o.chord("Escape")...)
		}
	})
	for previous := (target{}); opened < deepest; opened++ {
		next := o.await(wait{op: "widgets.next_click", args: widget.query(args{"name": name}), awaited: fmt.Sprintf("an enabled item %q", name)})
		if arrived = next.Value == true; arrived && next.Detail == "selected" {
			return nil
		} else if arrived {
			return widget.pinned(next.Node)
		}
		if next.Node == previous {
			break
		}
		previous = next.Node
		o.clickOn(widget.pinned(next.Node))
	}
	o.fail(failure(ErrNotActionable, "a menu or row on the way to the item does not open"))
	return nil
}
