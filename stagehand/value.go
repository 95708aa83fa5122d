package stagehand

import (
	"encoding/json"
	"fmt"
	"io"
	"reflect"

	"github.com/godot-stagehand/godot-stagehand/internal/variant"
)

// A Value is a Godot value that was read from the game. Asking for a type that
// it does not have fails the test; it never gives a zero. Passed back to the
// game, it is exactly what it was.
type Value struct {
	game *Game
	// source is the operation that gave the value.
	source  string
	variant any
}

// Int returns an int, or a float that is a whole number.
func (v Value) Int() (n int64) {
	v.game.t.Helper()
	v.into("Int()", &n)
	return n
}

// Float returns a float or an int.
func (v Value) Float() (n float64) {
	v.game.t.Helper()
	v.into("Float()", &n)
	return n
}

// Bool returns a bool.
func (v Value) Bool() (b bool) {
	v.game.t.Helper()
	v.into("Bool()", &b)
	return b
}

// String returns a String, a StringName or a NodePath. To print a value of any
// type, pass it to the fmt package.
func (v Value) String() (s string) {
	v.game.t.Helper()
	v.into("String()", &s)
	return s
}

// Vector2 returns a Vector2 or a Vector2i.
func (v Value) Vector2() (vector Vector2) {
	v.game.t.Helper()
	v.into("Vector2()", &vector)
	return vector
}

// Vector3 returns a Vector3 or a Vector3i.
func (v Value) Vector3() (vector Vector3) {
	v.game.t.Helper()
	v.into("Vector3()", &vector)
	return vector
}

// Type returns the name that Godot has for the value's type, such as "Vector2".
func (v Value) Type() string {
	switch v.variant.(type) {
	case nil:
		return "Nil"
	case Object:
		return "Object"
	}
	return variant.TypeName(v.variant)
}

// MarshalJSON writes a math type as an object of its fields, a node as its name,
// class and path, and any other object as a string.
func (v Value) MarshalJSON() ([]byte, error) { return json.Marshal(variant.ToJSON(v.variant)) }

// IsNil reports whether the value is null or a freed object.
func (v Value) IsNil() bool { return v.variant == nil }

// Decode stores the value in what target points to. Arrays go into slices, and
// dictionaries into maps or structs. A struct field takes the entry with its
// json tag or its name, so MaxHealth takes max_health; the entry must exist
// unless the field is a pointer or tagged omitempty.
func (v Value) Decode(target any) {
	v.game.t.Helper()
	v.into("Decode()", target)
}

// Format prints any value. %v and %s show it much as GDScript would write it,
// with text left unquoted.
func (v Value) Format(f fmt.State, verb rune) {
	if (verb == 'v' || verb == 's') && reflect.ValueOf(v.variant).Kind() != reflect.String {
		_, _ = io.WriteString(f, variant.Format(v.variant))
		return
	}
	fmt.Fprintf(f, fmt.FormatString(f, verb), variant.Plain(v.variant))
}

func (v Value) into(call string, target any) {
	v.game.t.Helper()
	if err := variant.Into(v.variant, target); err != nil {
		failed := caused(ErrInvalid, err).withSeed(v.game.in)
		failed.Op = v.source + "." + call
		v.game.report(failed)
	}
}
