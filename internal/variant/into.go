package variant

import (
	"fmt"
	"math"
	"reflect"
	"time"
)

// Into stores a Variant in the Go value that target points to. It fails rather
// than lose anything: a fraction, a number that overflows, a null, or a struct
// field that has no entry, unless that field is a pointer or tagged omitempty.
func Into(value, target any) error { return filler{}.into(value, target) }

// IntoPartial is [Into] for protocol messages, where every field is optional
// and a field of type any keeps the Variant as it is.
func IntoPartial(value, target any) error { return filler{partial: true}.into(value, target) }

// Like returns value in the Go types that want uses, so that the two can be
// compared. Where the engine stores a float32 that is want's number rounded,
// the result holds want's number; single says that value itself is one. A
// value that does not fit want's types comes back as from [Plain].
func Like(value, want any, single bool) any {
	var got any
	_ = filler{comparing: true, single: single}.fill(reflect.ValueOf(&got).Elem(), value, reflect.ValueOf(want)) // Anything fits an interface.
	return got
}

// Plain returns value with its arrays as []any, and its dictionaries as
// map[string]any or, if they have other keys, map[any]any.
func Plain(value any) any { return Like(value, nil, false) }

type filler struct{ partial, comparing, single bool }

func (f filler) into(value, target any) error {
	to := reflect.ValueOf(target)
	if to.Kind() != reflect.Pointer || to.IsNil() {
		return fmt.Errorf("the target must be a pointer, not %T", target)
	}
	return f.fill(to.Elem(), value, reflect.Value{})
}

// fill stores value in to. like is the matching part of the wanted value, if any.
func (f filler) fill(to reflect.Value, value any, like reflect.Value) error {
	v := reflect.ValueOf(value)
	switch kind := to.Kind(); {
	case kind == reflect.Interface && to.NumMethod() == 0:
		f.fillAny(to, value, like)
		return nil
	case value == nil:
		if kind == reflect.Pointer {
			to.SetZero()
			return nil
		}
	case v.Type() == to.Type() && !like.IsValid():
		to.Set(v)
		return nil
	case kind == reflect.Pointer:
		to.Set(reflect.New(to.Type().Elem()))
		return f.fill(to.Elem(), value, reflect.Indirect(like))
	case kind == reflect.Bool && v.Kind() == kind, kind == reflect.String && v.Kind() == kind:
		to.Set(v.Convert(to.Type()))
		return nil
	case isNumber(to) && isNumber(v):
		if f.fillNumber(to, v, like) {
			return nil
		}
	case kind == reflect.Slice || kind == reflect.Array:
		if items, ok := itemsOf(value); ok && (kind == reflect.Slice || to.Len() == items.Len()) {
			return f.fillList(to, items, like)
		}
	case kind == reflect.Map || kind == reflect.Struct:
		if entries, ok := entriesOf(value, to.Type()); ok {
			if _, isDictionary := value.(Dictionary); !isDictionary {
				f.single = true
			}
			if kind == reflect.Map {
				return f.fillMap(to, entries, like)
			}
			return f.fillStruct(to, entries, like)
		}
	}
	return fmt.Errorf("%s does not fit a Go %s", Describe(value), to.Type())
}

func (f filler) fillAny(to reflect.Value, value any, like reflect.Value) {
	if like.Kind() == reflect.Interface {
		like = like.Elem()
	}
	for _, t := range []reflect.Type{typeOf(like), plainType(value)} {
		if t == nil || f.partial {
			continue
		}
		if v := reflect.New(t).Elem(); f.fill(v, value, like) == nil {
			to.Set(v)
			return
		}
		like = reflect.Value{}
	}
	if to.SetZero(); value != nil {
		to.Set(reflect.ValueOf(value))
	}
}

func typeOf(v reflect.Value) reflect.Type {
	if !v.IsValid() {
		return nil
	}
	return v.Type()
}

// plainType is the Go type that suits a container, or nil for other values.
func plainType(value any) reflect.Type {
	switch v := value.(type) {
	case Array:
		return of[[]any]()
	case Dictionary:
		for _, entry := range v.Entries {
			if reflect.ValueOf(entry.Key).Kind() != reflect.String {
				return of[map[any]any]()
			}
		}
		return of[map[string]any]()
	}
	return nil
}

func isNumber(v reflect.Value) bool { return v.CanInt() || v.CanUint() || v.CanFloat() }

func (f filler) fillNumber(to, v, like reflect.Value) bool {
	n := v.Convert(of[float64]()).Float()
	if to.Type() == of[time.Duration]() {
		to.SetInt(int64(math.Round(n * float64(time.Second))))
		return math.Abs(n) < math.MaxInt64/float64(time.Second)
	}
	converted := v.Convert(to.Type())
	to.Set(converted)
	if to.CanFloat() && v.CanFloat() {
		if like.IsValid() && (f.single || v.Kind() == reflect.Float32) && float64(float32(like.Float())) == n {
			to.Set(like)
		}
		return !to.OverflowFloat(n)
	}
	negative := converted.Convert(of[float64]()).Float() < 0
	return converted.Convert(v.Type()).Equal(v) && negative == (n < 0)
}

func itemsOf(value any) (reflect.Value, bool) {
	if array, ok := value.(Array); ok {
		value = array.Items
	}
	v := reflect.ValueOf(value)
	return v, v.Kind() == reflect.Slice
}

func (f filler) fillList(to, items, like reflect.Value) error {
	if to.Kind() == reflect.Slice {
		switch {
		case items.Len() == 0 && like.IsValid() && like.IsNil():
			return nil // Godot has one empty array, where Go has two.
		case items.Type().Elem() == of[byte]() && items.CanConvert(to.Type()):
			to.Set(items.Convert(to.Type()))
			return nil
		}
		to.Set(reflect.MakeSlice(to.Type(), items.Len(), items.Len()))
	}
	for i := range items.Len() {
		var likeItem reflect.Value
		if like.IsValid() && i < like.Len() {
			likeItem = like.Index(i)
		}
		if err := f.fill(to.Index(i), items.Index(i).Interface(), likeItem); err != nil {
			return fmt.Errorf("element %d: %w", i, err)
		}
	}
	return nil
}

// entriesOf lists a dictionary's entries, or the fields of a math type. One
// math type fits another only as its integer or float twin.
func entriesOf(value any, to reflect.Type) ([]Entry, bool) {
	_, toVariant := codes[to]
	if dict, ok := value.(Dictionary); ok {
		return dict.Entries, !toVariant
	}
	v := reflect.ValueOf(value)
	if _, isArray := value.(Array); isArray || v.Kind() != reflect.Struct {
		return nil, false
	}
	from := v.Type().Name()
	if toVariant && from != to.Name() && from+"i" != to.Name() && from != to.Name()+"i" {
		return nil, false
	}
	var entries []Entry
	for _, field := range fieldsOf(v.Type()) {
		entries = append(entries, Entry{field.folded, v.FieldByIndex(field.index).Interface()})
	}
	return entries, true
}

func (f filler) fillMap(to reflect.Value, entries []Entry, like reflect.Value) error {
	if len(entries) == 0 && like.IsValid() && like.IsNil() {
		return nil
	}
	to.Set(reflect.MakeMapWithSize(to.Type(), len(entries)))
	for i, entry := range entries {
		key, item := reflect.New(to.Type().Key()).Elem(), reflect.New(to.Type().Elem()).Elem()
		if err := f.fill(key, entry.Key, likeKey(like, entry.Key)); err != nil {
			return fmt.Errorf("key: %w", err)
		}
		if !key.Comparable() {
			return fmt.Errorf("%s cannot be the key of a Go map", Describe(entry.Key))
		}
		var likeItem reflect.Value
		if like.IsValid() {
			likeItem = like.MapIndex(key)
		}
		if err := f.fill(item, entry.Value, likeItem); err != nil {
			return fmt.Errorf("entry %s: %w", Format(entry.Key), err)
		}
		if to.SetMapIndex(key, item); to.Len() != i+1 {
			return fmt.Errorf("two keys become the Go key %v", key)
		}
	}
	return nil
}

// likeKey returns a Go int for an integer key that the wanted map[any] has as one.
func likeKey(like reflect.Value, key any) reflect.Value {
	if n, ok := key.(int64); ok && like.IsValid() && like.Type().Key() == of[any]() {
		if k := reflect.ValueOf(int(n)); like.MapIndex(k).IsValid() {
			return k
		}
	}
	return reflect.Value{}
}

func (f filler) fillStruct(to reflect.Value, entries []Entry, like reflect.Value) error {
	values := make(map[string]any, len(entries))
	for _, entry := range entries {
		if key := reflect.ValueOf(entry.Key); key.Kind() == reflect.String {
			values[foldKey(key.String())] = entry.Value
		}
	}
	used := 0
	for _, field := range fieldsOf(to.Type()) {
		value, found := values[field.folded]
		if !found {
			if field.optional || f.partial {
				continue
			}
			return fmt.Errorf("there is no entry for the field %s of %s", field.key, to.Type())
		}
		used++
		var likeField reflect.Value
		if like.IsValid() {
			likeField = like.FieldByIndex(field.index)
		}
		if err := f.fill(to.FieldByIndex(field.index), value, likeField); err != nil {
			return fmt.Errorf("field %s: %w", field.key, err)
		}
	}
	if f.comparing && used < len(entries) {
		return fmt.Errorf("%s leaves entries out", to.Type())
	}
	return nil
}
