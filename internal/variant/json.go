package variant

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"
)

// ToJSON returns a value in a form that encoding/json writes. A math type is an
// object of its fields, a Rect2 has x, y, width and height, and a node has name,
// class and path. Other objects, and numbers that are not finite, become strings.
func ToJSON(value any) any {
	switch v := value.(type) {
	case nil, bool, int64, string:
		return v
	case RID:
		return "RID"
	case Signal:
		return Format(v)
	case Object:
		if strings.HasPrefix(v.Path, "/") {
			return map[string]string{"name": v.Path[strings.LastIndex(v.Path, "/")+1:], "class": v.Class, "path": v.Path}
		}
		return strings.TrimSpace(fmt.Sprintf("<%s#%d> %s", v.Class, v.ID, v.Path))
	case Array:
		return ToJSON(v.Items)
	case Dictionary:
		object := make(map[string]any, len(v.Entries))
		for _, entry := range v.Entries {
			key := Format(entry.Key)
			if text := reflect.ValueOf(entry.Key); text.Kind() == reflect.String {
				key = text.String()
			}
			object[key] = ToJSON(entry.Value)
		}
		return object
	case float64:
		if math.IsNaN(v) || math.IsInf(v, 0) {
			return strings.ToLower(strings.TrimPrefix(fmt.Sprint(v), "+"))
		}
		return v
	case float32:
		if _, finite := ToJSON(float64(v)).(float64); !finite {
			return ToJSON(float64(v))
		}
		return v
	}
	switch v := reflect.ValueOf(value); v.Kind() {
	case reflect.Slice:
		list := make([]any, v.Len())
		for i := range list {
			list[i] = ToJSON(v.Index(i).Interface())
		}
		return list
	case reflect.Struct:
		object := map[string]any{}
		for _, field := range jsonFields(v.Type()) {
			member := v.FieldByIndex(field.index).Interface()
			if n, isReal := member.(float64); isReal && float64(float32(n)) == n {
				member = float32(n) // It then prints as 0.1, and not as 0.10000000149011612.
			}
			object[field.key] = ToJSON(member)
		}
		return object
	}
	return value
}

// jsonFields lists the members of a math type.
func jsonFields(t reflect.Type) (members []field) {
	if t == of[Rect2]() || t == of[Rect2i]() {
		for i, key := range []string{"x", "y", "width", "height"} {
			members = append(members, field{key: key, index: []int{i / 2, i % 2}})
		}
		return members
	}
	for _, f := range fieldsOf(t) {
		members = append(members, field{key: f.folded, index: f.index})
	}
	return members
}

// FromJSON reads text as a value of the type that like has, where JSON has no
// such type of its own. A math type is read from what [ToJSON] gives, or from an
// array. Where a bool, a number or a math type is wanted, a string that holds
// JSON is read as that, and where text is wanted, a number or a bool is its text.
// What does not fit is left for the game to refuse.
func FromJSON(text []byte, like any) (any, error) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	var parsed any
	if err := decoder.Decode(&parsed); err != nil {
		return nil, err
	}
	return fromJSON(parsed, like)
}

func fromJSON(parsed, like any) (any, error) {
	want := reflect.ValueOf(like)
	_, isMath := codes[typeOf(want)]
	switch like.(type) {
	case Array, Dictionary, Object, Signal:
		isMath = false
	default:
		isMath = isMath && want.Kind() == reflect.Struct
	}
	if text, ok := parsed.(string); ok && (isMath || isNumber(want) || want.Kind() == reflect.Bool) && json.Valid([]byte(text)) {
		return FromJSON([]byte(text), like)
	}
	if isMath && parsed != nil {
		return mathFromJSON(parsed, want.Type())
	}
	switch v := parsed.(type) {
	case bool:
		if want.Kind() == reflect.String {
			return fmt.Sprint(v), nil
		}
	case json.Number:
		if want.Kind() == reflect.String {
			return v.String(), nil
		}
		if n, err := v.Int64(); err == nil && !want.CanFloat() {
			return n, nil
		}
		n, err := v.Float64()
		if want.CanInt() && n == float64(int64(n)) {
			return int64(n), err
		}
		return n, err
	case []any:
		items := make([]any, len(v))
		for i := range items {
			var err error
			if items[i], err = fromJSON(v[i], elementLike(like)); err != nil {
				return nil, fmt.Errorf("element %d: %w", i, err)
			}
		}
		return Array{Items: items}, nil
	case map[string]any:
		var dict Dictionary
		for _, key := range slices.Sorted(maps.Keys(v)) {
			value, err := fromJSON(v[key], nil)
			if err != nil {
				return nil, err
			}
			dict.Entries = append(dict.Entries, Entry{key, value})
		}
		return dict, nil
	}
	return From(parsed, nil)
}

// elementLike returns a zero of the element type of a typed or packed array.
func elementLike(like any) any {
	if array, ok := like.(Array); ok && array.Elem != 0 && int(array.Elem) < len(types) {
		return reflect.Zero(types[array.Elem]).Interface()
	}
	if t := reflect.TypeOf(like); t != nil && t.Kind() == reflect.Slice {
		return reflect.Zero(t.Elem()).Interface()
	}
	return nil
}

func mathFromJSON(parsed any, t reflect.Type) (any, error) {
	fields, out := jsonFields(t), reflect.New(t).Elem()
	object, _ := parsed.(map[string]any)
	list, _ := parsed.([]any)
	var keys []string
	complete := max(len(object), len(list)) == len(fields)
	for i, f := range fields {
		keys = append(keys, f.key)
		member := object[f.key]
		if i < len(list) {
			member = list[i]
		}
		to := out.FieldByIndex(f.index)
		value, err := fromJSON(member, to.Interface())
		complete = complete && err == nil && Into(value, to.Addr().Interface()) == nil
	}
	if !complete {
		return nil, fmt.Errorf("a %s needs %s, as an object or an array", t.Name(), strings.Join(keys, ", "))
	}
	return out.Interface(), fits(out)
}
