package project

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/godot-stagehand/godot-stagehand/internal/classes"
	"github.com/godot-stagehand/godot-stagehand/internal/gdtext"
)

// Properties are values by name.
//
// A string is in Godot's own syntax: `Vector2(1, 2)`, or `"Play"`, whose quotes can be
// left out where the property is text.
// A resource is its path, as in `res://icon.svg`, or is made in place, as in
// `Object(CircleShape2D, "radius": 8)`. Numbers, bools, slices and maps stand for
// themselves, with the strings in them; a slice, or a map such as {"x": 1, "y": 2}, can
// also give a vector or a colour.
// nil removes what the file says of the property, which leaves it at its default.
type Properties = map[string]any

// A constructor takes count numbers, or any multiple of that if it is a packed array.
type constructor struct {
	count int
	whole bool
}

var (
	plainTypes   = strings.Fields("bool int float String StringName NodePath Array Dictionary PackedStringArray")
	constructors = map[string]constructor{
		"Vector2": {2, false}, "Vector3": {3, false}, "Vector4": {4, false}, "Rect2": {4, false},
		"Vector2i": {2, true}, "Vector3i": {3, true}, "Vector4i": {4, true}, "Rect2i": {4, true},
		"Color": {4, false}, "Plane": {4, false}, "Quaternion": {4, false}, "AABB": {6, false},
		"Transform2D": {6, false}, "Basis": {9, false}, "Transform3D": {12, false}, "Projection": {16, false},
		"PackedByteArray": {1, true}, "PackedInt32Array": {1, true}, "PackedInt64Array": {1, true},
		"PackedFloat32Array": {1, false}, "PackedFloat64Array": {1, false}, "PackedColorArray": {4, false},
		"PackedVector2Array": {2, false}, "PackedVector3Array": {3, false}, "PackedVector4Array": {4, false},
	}
)

func text(s string) gdtext.Value { return gdtext.Value{Kind: gdtext.String, Text: s} }

func call(name string, arguments ...gdtext.Value) gdtext.Value {
	return gdtext.Value{Kind: gdtext.Call, Text: name, Items: arguments}
}

func isText(typ string) bool { return typ == "String" || typ == "StringName" }

// readValue turns what a caller gave into a value that is yet to be checked.
func readValue(given any, want classes.Property) (gdtext.Value, error) {
	if _, ok := given.(string); !ok {
		data, err := json.Marshal(given)
		if err != nil {
			return gdtext.Value{}, ErrValue.errorf("%v", err)
		}
		decoder := json.NewDecoder(bytes.NewReader(data))
		decoder.UseNumber()
		if given = nil; decoder.Decode(&given) != nil {
			return gdtext.Value{}, ErrValue.errorf("it is nested too deeply")
		}
	}
	written, ok := given.(string)
	if !ok {
		return fromJSON(given, want.Type == "PackedStringArray" || isText(want.Of)), nil
	}
	v, err := gdtext.ParseValue(written)
	syntax, failed := errors.AsType[*gdtext.SyntaxError](err)
	switch {
	case isText(want.Type) && (failed || v.Kind != gdtext.String && v.Kind != gdtext.StringName),
		want.Type == "NodePath" && failed && !strings.Contains(written, "("),
		failed && (want.Type == "Object" || want.Type == "") && (strings.HasPrefix(written, scheme) || strings.HasPrefix(written, "uid://")):
		return text(written), nil
	case failed:
		return v, ErrValue.errorf("%s%s", syntax.Message, example(want))
	}
	return v, nil
}

// fromJSON takes a string for text, unless it is a call such as Vector2(1, 2), or has quotes of its own.
func fromJSON(given any, literal bool) gdtext.Value {
	v := gdtext.Value{}
	switch given := given.(type) {
	case bool:
		v.Kind, v.Text = gdtext.Bool, strconv.FormatBool(given)
	case json.Number:
		v.Kind, v.Text = gdtext.Number, given.String()
	case string:
		parsed, err := gdtext.ParseValue(given)
		if err == nil && (parsed.Kind == gdtext.String || !literal && slices.Contains([]gdtext.Kind{gdtext.StringName, gdtext.Call, gdtext.Object}, parsed.Kind)) {
			return parsed
		}
		return text(given)
	case []any:
		v.Kind = gdtext.Array
		for _, item := range given {
			v.Items = append(v.Items, fromJSON(item, literal))
		}
	case map[string]any:
		v.Kind = gdtext.Dictionary
		for _, key := range slices.Sorted(maps.Keys(given)) {
			v.Items = append(v.Items, text(key), fromJSON(given[key], literal))
		}
	}
	return v
}

// example words what a property takes, for the end of a message.
func example(want classes.Property) string {
	form := map[string]string{"NodePath": `NodePath("../Player")`, "bool": "true or false", "String": `"text", with its quotes`, "StringName": `&"name"`}[want.Type]
	if c, ok := constructors[want.Type]; ok {
		form = want.Type + "(" + strings.Repeat("0, ", c.count-1) + "0)"
	} else if want.Type == "Object" {
		form = `a res:// path, or Object(Class, "property": value) for a new resource, or NodePath("A/B") for a node`
	} else if want.Choices != "" {
		_, named := choices(want)
		form = "one of " + strings.Join(named, ", ")
	}
	if form == "" {
		return ""
	}
	return "; write " + form
}

// typeOf names a value's type as a script would.
func typeOf(v gdtext.Value) string {
	if v.Kind == gdtext.Call {
		return v.Text
	}
	if v.Kind == gdtext.Number && !strings.ContainsAny(v.Text, ".eEn") {
		return "int"
	}
	return kindTypes[v.Kind]
}

var kindTypes = [...]string{
	gdtext.Null: "null", gdtext.Bool: "bool", gdtext.Number: "float", gdtext.String: "String", gdtext.StringName: "StringName",
	gdtext.HexColor: "Color", gdtext.Array: "Array", gdtext.Dictionary: "Dictionary", gdtext.Object: "Object", gdtext.Name: "",
}

// whole returns a number as an int, if it is one.
func whole(v gdtext.Value) (gdtext.Value, bool) {
	if number, err := strconv.ParseFloat(v.Text, 64); err == nil && typeOf(v) == "float" {
		v.Text = strconv.FormatFloat(number, 'f', -1, 64)
	}
	_, err := strconv.ParseInt(v.Text, 10, 64)
	return v, err == nil && v.Kind == gdtext.Number
}

// converted returns v as the type that is wanted, where nothing is lost by that.
func converted(v gdtext.Value, want string) gdtext.Value {
	_, numeric := constructors[want]
	switch got := typeOf(v); {
	case want == "int" && got == "float":
		if n, ok := whole(v); ok {
			return n
		}
	case want == "StringName" && got == "String":
		v.Kind = gdtext.StringName
	case want == "String" && got == "StringName":
		v.Kind = gdtext.String
	case want == "NodePath" && got == "String":
		return call(want, v)
	case want == "Color" && got == "String" && strings.HasPrefix(v.Text, "#"):
		if colour, err := gdtext.ParseValue(v.Text); err == nil {
			return colour
		}
	case numeric && (want == got+"i" || want+"i" == got):
		v.Text = want
	case got == "Array" && len(v.Types) == 1 && len(v.Items) == 1 && strings.HasPrefix(want, "Packed"):
		return converted(v.Items[0], want)
	case v.Kind == gdtext.Dictionary && numeric:
		if numbers := components(v); numbers != nil {
			return call(want, numbers...)
		}
	case v.Kind == gdtext.Array && (numeric || want == "PackedStringArray"):
		flat := call(want)
		for _, item := range v.Items {
			if want == "Packed"+typeOf(item)+"Array" && item.Kind == gdtext.Call || item.Kind == gdtext.Array && len(item.Items) == constructors[want].count {
				flat.Items = append(flat.Items, item.Items...)
			} else {
				flat.Items = append(flat.Items, item)
			}
		}
		return flat
	}
	return v
}

// components returns the numbers of a vector, a colour or a rectangle that is written as a dictionary, or nil.
func components(v gdtext.Value) (numbers []gdtext.Value) {
	fields := map[string]gdtext.Value{}
	for pair := range slices.Chunk(v.Items, 2) {
		fields[pair[0].Text] = pair[1]
	}
	for _, form := range []string{"x y", "x y z", "x y z w", "r g b", "r g b a", "position size"} {
		names := strings.Fields(form)
		if !slices.Equal(slices.Sorted(slices.Values(names)), slices.Sorted(maps.Keys(fields))) {
			continue
		}
		for _, name := range names {
			if field := fields[name]; field.Kind == gdtext.Dictionary {
				numbers = append(numbers, components(field)...)
			} else {
				numbers = append(numbers, field)
			}
		}
	}
	return numbers
}

// texts returns the elements of an array or a packed array.
func texts(value string) (list []string) {
	if value != "" {
		v, _ := gdtext.ParseValue(value) // It comes from a file that has been parsed.
		for _, item := range v.Items {
			list = append(list, item.Text)
		}
	}
	return list
}

// textList writes an array of texts, or nothing if there are none.
func textList(array gdtext.Value, list []string) string {
	if len(list) == 0 {
		return ""
	}
	for _, item := range list {
		array.Items = append(array.Items, text(item))
	}
	return array.String()
}
