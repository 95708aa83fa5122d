package variant

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"time"
	"unicode/utf8"
)

var errTooDeep = fmt.Errorf("the value contains itself, or is nested deeper than the limit of %d", MaxDepth)

// Resolve lets the caller of [From] replace Go values of its own types. It
// returns false for a value that it does not know.
type Resolve func(any) (any, bool)

// From converts a Go value to a Variant. Slices become arrays, and []byte a
// PackedByteArray. Maps become dictionaries sorted by key, and structs
// dictionaries keyed by their json tags or field names. A time.Duration
// becomes seconds.
func From(v any, resolve Resolve) (any, error) {
	return converter{resolve}.from(reflect.ValueOf(v), MaxDepth)
}

type converter struct{ resolve Resolve }

func (c converter) from(v reflect.Value, depth int) (any, error) {
	if v.Kind() == reflect.Interface {
		v = v.Elem()
	}
	if !v.IsValid() {
		return nil, nil
	}
	if depth < 0 {
		return nil, errTooDeep
	}
	if c.resolve != nil {
		if resolved, ok := c.resolve(v.Interface()); ok {
			return resolved, nil
		}
	}
	if _, ok := codes[v.Type()]; ok {
		return v.Interface(), fits(v)
	}
	switch {
	case v.Type() == of[time.Duration]():
		return time.Duration(v.Int()).Seconds(), nil
	case v.CanInt():
		return v.Int(), nil
	case v.CanUint():
		if v.Uint() > math.MaxInt64 {
			return nil, fmt.Errorf("%d is too large for a Godot int", v.Uint())
		}
		return int64(v.Uint()), nil
	case v.CanFloat():
		return v.Float(), nil
	}
	switch v.Kind() {
	case reflect.Bool:
		return v.Bool(), nil
	case reflect.String:
		return v.String(), fits(v)
	case reflect.Pointer:
		return c.from(v.Elem(), depth-1)
	case reflect.Slice, reflect.Array:
		return c.array(v, depth)
	case reflect.Map, reflect.Struct:
		return c.dictionary(v, depth)
	}
	return nil, fmt.Errorf("there is no type in Godot for a Go %s", v.Type())
}

func (c converter) array(v reflect.Value, depth int) (any, error) {
	if v.Kind() == reflect.Slice && v.Type().Elem() == of[byte]() {
		return PackedByteArray(v.Bytes()), nil
	}
	items := make([]any, v.Len())
	for i := range items {
		var err error
		if items[i], err = c.from(v.Index(i), depth-1); err != nil {
			return nil, err
		}
	}
	return Array{Items: items}, nil
}

func (c converter) dictionary(v reflect.Value, depth int) (any, error) {
	var dict Dictionary
	if v.Kind() == reflect.Struct {
		for _, field := range fieldsOf(v.Type()) {
			value, err := c.from(v.FieldByIndex(field.index), depth-1)
			if err != nil {
				return nil, err
			}
			dict.Entries = append(dict.Entries, Entry{field.key, value})
		}
		if len(dict.Entries) == 0 && v.NumField() > 0 {
			return nil, fmt.Errorf("a Go %s has no exported fields to send", v.Type())
		}
		return dict, nil
	}
	for k, item := range v.Seq2() {
		key, err := c.from(k, depth-1)
		if err != nil {
			return nil, err
		}
		value, err := c.from(item, depth-1)
		if err != nil {
			return nil, err
		}
		dict.Entries = append(dict.Entries, Entry{key, value})
	}
	// Go's map order is random, and a game may iterate over what it is given.
	slices.SortFunc(dict.Entries, func(a, b Entry) int { return compareKeys(a.Key, b.Key) })
	return dict, nil
}

func compareKeys(a, b any) int {
	if order := cmp.Compare(codes[reflect.TypeOf(a)], codes[reflect.TypeOf(b)]); order != 0 {
		return order
	}
	switch a := a.(type) {
	case string:
		return cmp.Compare(a, b.(string))
	case int64:
		return cmp.Compare(a, b.(int64))
	}
	return cmp.Compare(Format(a), Format(b))
}

// fits refuses what the engine would silently change.
func fits(v reflect.Value) error {
	switch v.Kind() {
	case reflect.String:
		if s := v.String(); !utf8.ValidString(s) || strings.Contains(s, "\x00") {
			return fmt.Errorf("text in Godot cannot hold a NUL or invalid UTF-8: %.40q", s)
		}
	case reflect.Int:
		if n := v.Int(); n != int64(int32(n)) {
			return fmt.Errorf("%d does not fit the 32 bits of an integer vector", n)
		}
	case reflect.Struct:
		for i := range v.NumField() {
			if err := fits(v.Field(i)); err != nil {
				return err
			}
		}
	case reflect.Slice:
		for i := 0; v.Type() == of[PackedStringArray]() && i < v.Len(); i++ {
			if err := fits(v.Index(i)); err != nil {
				return err
			}
		}
	}
	return nil
}
