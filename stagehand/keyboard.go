package stagehand

import (
	"cmp"
	"fmt"
	"maps"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Godot's codes for the keys that are not characters.
const (
	keyTab   = 1<<22 | 0x02
	keyEnter = 1<<22 | 0x05
	keyShift = 1<<22 | 0x15
	keyCtrl  = 1<<22 | 0x16
	keyMeta  = 1<<22 | 0x17
	keyAlt   = 1<<22 | 0x18
)

var modifierFlags = map[int]string{keyShift: "shift_pressed", keyCtrl: "ctrl_pressed", keyMeta: "meta_pressed", keyAlt: "alt_pressed"}

// modifierNames does not depend on the system, as Godot's names for these keys do.
var modifierNames = map[string]int{
	"shift": keyShift, "ctrl": keyCtrl, "control": keyCtrl, "alt": keyAlt, "option": keyAlt,
	"meta": keyMeta, "cmd": keyMeta, "command": keyMeta, "super": keyMeta, "win": keyMeta, "windows": keyMeta,
}

// keyAliases maps what people also call a key to Godot's name for it.
var keyAliases = map[string]string{
	"esc": "escape", "return": "enter", "del": "delete",

	"arrowleft": "left", "arrowright": "right", "arrowup": "up", "arrowdown": "down",
}

// The same keys of a US keyboard, without and with Shift.
const (
	unshifted = "`1234567890-=[]\\;',./"
	shifted   = `~!@#$%^&*()_+{}|:"<>?`
)

// keyCode returns the code of a key that is named, or given by its character.
func (o *op) keyCode(name string) int {
	if r, size := utf8.DecodeRuneInString(name); size == len(name) && unicode.IsPrint(r) && r != utf8.RuneError {
		return int(unicode.ToUpper(r))
	}
	joined := strings.ToLower(strings.NewReplacer(" ", "", "_", "").Replace(name))
	if code, isModifier := modifierNames[joined]; isModifier {
		return code
	}
	return int(o.must("input.key_code", args{"names": []string{name, cmp.Or(keyAliases[joined], joined)}}).Value.(int64))
}

// chord returns the keys of a combination such as "Ctrl+Shift+S", in order.
func (o *op) chord(combination string) []input {
	names := strings.Split(combination, "+")
	if strings.HasSuffix("+"+combination, "++") {
		names = append(names[:len(names)-2], "+")
	}
	var codes []int
	for _, name := range names {
		if trimmed := strings.TrimSpace(name); trimmed != "" {
			name = trimmed
		}
		codes = append(codes, o.keyCode(name))
	}
	return o.keys(codes)
}

// keys returns an input for each key code, with the modifiers that are down by then.
func (o *op) keys(codes []int) []input {
	modifiers := args{}
	for code, flag := range modifierFlags {
		modifiers[flag] = o.isHeld(keyName(code))
	}
	last := len(codes) - 1
	if at := strings.IndexRune(shifted, rune(codes[last])); at >= 0 {
		codes = append(codes[:last:last], keyShift, int(unshifted[at]))
	}
	var inputs []input
	for i, code := range codes {
		flag, isModifier := modifierFlags[code]
		if isModifier && modifiers[flag] == true && i < len(codes)-1 {
			continue // It is down already, and stays so.
		}
		in := input{keyName(code), keyEvent(code, characterOf(code, modifiers), true, modifiers), keyEvent(code, 0, false, modifiers)}
		if isModifier { // Its own events do not carry it.
			in.down.Properties[flag], in.up.Properties[flag], modifiers[flag] = false, false, true
		}
		inputs = append(inputs, in)
	}
	return inputs
}

func keyName(code int) string { return fmt.Sprint("key ", code) }

// keyEvent sets every code, since bindings and text fields each read another.
func keyEvent(code int, character rune, pressed bool, modifiers args) event {
	properties := args{"keycode": code, "physical_keycode": code, "key_label": code, "unicode": character, "pressed": pressed}
	maps.Copy(properties, modifiers)
	return event{"InputEventKey", properties}
}

// characterOf returns what a key types, or 0.
func characterOf(code int, modifiers args) rune {
	switch r := rune(code); {
	case code > unicode.MaxRune || modifiers["ctrl_pressed"] == true || modifiers["meta_pressed"] == true || modifiers["alt_pressed"] == true:
		return 0
	case modifiers["shift_pressed"] != true:
		return unicode.ToLower(r)
	case strings.ContainsRune(unshifted, r):
		return rune(shifted[strings.IndexRune(unshifted, r)])
	default:
		return r
	}
}

// typed returns the keys that type one character. One that a US keyboard lacks
// arrives as it would from an input method, with no key code.
func (o *op) typed(r rune) []input {
	switch {
	case r == '\n':
		return o.keys([]int{keyEnter})
	case r == '\t':
		return o.keys([]int{keyTab})
	case r >= 'A' && r <= 'Z':
		return o.keys([]int{keyShift, int(r)})
	case r >= ' ' && r <= '~':
		return o.keys([]int{int(unicode.ToUpper(r))})
	}
	o.require(!unicode.IsControl(r), "the control character %q cannot be typed", r)
	return []input{{"character", keyEvent(0, r, true, nil), keyEvent(0, r, false, nil)}}
}

// typedText returns the keys for each character of text.
func (o *op) typedText(text string) [][]input {
	o.require(utf8.ValidString(text), "the text is not valid UTF-8")
	var strokes [][]input
	for _, r := range strings.ReplaceAll(text, "\r\n", "\n") {
		strokes = append(strokes, o.typed(r))
	}
	return strokes
}

// PressKey presses a key or a combination, such as "Enter", "F5" or "Ctrl+S",
// for one frame and one physics tick, and releases it. Names are Godot's, in any
// letter case; "A" is the key, and "Shift+A" types a capital.
func (g *Game) PressKey(key string) *Game {
	g.t.Helper()
	return g.act(fmt.Sprintf("PressKey(%q)", key), func(o *op) { o.hold(o.settle, o.chord(key)...) })
}

// KeyDown presses a key, named as for [Game.PressKey], and runs a frame. It
// stays down until [Game.KeyUp] or the end of the test, and a modifier applies
// to the clicks and keys in between.
func (g *Game) KeyDown(key string) *Game {
	g.t.Helper()
	return g.act(fmt.Sprintf("KeyDown(%q)", key), func(o *op) { o.down(o.chord(key)...) })
}

// KeyUp releases a key and runs a frame.
func (g *Game) KeyUp(key string) *Game {
	g.t.Helper()
	return g.act(fmt.Sprintf("KeyUp(%q)", key), func(o *op) { o.up(o.chordHeld(key)...) })
}

// HoldKeyUntil is [Game.HoldUntil] for a key.
func (g *Game) HoldKeyUntil(key string, node *Locator, expression string) *Game {
	g.t.Helper()
	return g.act(fmt.Sprintf("HoldKeyUntil(%q, %v, %q)", key, node, expression), func(o *op) {
		o.holdUntil(node, expression, o.chord(key)...)
	})
}

// chordHeld is chord for a release, which includes the modifiers that are down.
func (o *op) chordHeld(combination string) []input {
	held := o.in.held
	o.in.held = nil
	defer func() { o.in.held = held }()
	return o.chord(combination)
}

// Type types any text, one key press for each character; "\n" is Enter. It
// first advances frames until something would take the text.
func (g *Game) Type(text string) *Game {
	g.t.Helper()
	return g.act(fmt.Sprintf("Type(%.200q)", text), func(o *op) {
		strokes := o.typedText(text)
		o.await(wait{op: "input.ready_to_type", args: args{"changes": true}, awaited: "a focused field"})
		for _, keys := range strokes {
			o.hold(o.settle, keys...)
		}
	})
}
