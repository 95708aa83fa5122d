package variant

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"
)

// TypeName returns the name that Godot has for value's type.
func TypeName(value any) string {
	switch v := value.(type) {
	case nil:
		return "null"
	case int64:
		return "int"
	case float64:
		return "float"
	case string:
		return "String"
	case Object:
		return v.Class
	}
	return reflect.TypeOf(value).Name()
}

// Len returns how many elements an array or a dictionary has, and 0 for other values.
func Len(value any) int {
	if dict, ok := value.(Dictionary); ok {
		return len(dict.Entries)
	}
	if items, ok := itemsOf(value); ok {
		return items.Len()
	}
	return 0
}

// Depth returns how many levels of arrays and dictionaries a value has.
func Depth(value any) (depth int) {
	switch v := value.(type) {
	case Array:
		for _, item := range v.Items {
			depth = max(depth, 1+Depth(item))
		}
	case Dictionary:
		for _, entry := range v.Entries {
			depth = max(depth, 1+Depth(entry.Value))
		}
	}
	return depth
}

// Describe names value's type and shows its start, for a message.
func Describe(value any) string {
	name, text := TypeName(value), Format(value)
	if short := fmt.Sprintf("%.200s", text); short != text {
		text = short + "..."
	}
	if strings.HasPrefix(text, name) {
		return text
	}
	return "the " + name + " " + text
}

// Format writes value much as GDScript source would.
func Format(value any) string {
	switch v := value.(type) {
	case nil:
		return "null"
	case string:
		return strconv.Quote(v)
	case StringName:
		return "&" + strconv.Quote(string(v))
	case NodePath:
		return "^" + strconv.Quote(string(v))
	case float64:
		text := formatReal(v, 64)
		if strings.Trim(text, "-0123456789") == "" {
			text += ".0"
		}
		return text
	case Object:
		return v.Class + "(" + v.Path + ")"
	case Signal:
		return "Signal(" + v.Name + ")"
	case Array:
		return "[" + join(len(v.Items), func(i int) string { return Format(v.Items[i]) }) + "]"
	case Dictionary:
		return "{" + join(len(v.Entries), func(i int) string {
			return Format(v.Entries[i].Key) + ": " + Format(v.Entries[i].Value)
		}) + "}"
	}
	v := reflect.ValueOf(value)
	if v.Kind() == reflect.Struct || v.Kind() == reflect.Slice {
		return v.Type().Name() + formatPlain(v)
	}
	return fmt.Sprint(value)
}

func formatPlain(v reflect.Value) string {
	switch {
	case v.Kind() == reflect.Struct:
		return "(" + join(v.NumField(), func(i int) string { return formatPlain(v.Field(i)) }) + ")"
	case v.Kind() == reflect.Slice:
		return "(" + join(v.Len(), func(i int) string { return formatPlain(v.Index(i)) }) + ")"
	case v.CanFloat() && float64(float32(v.Float())) == v.Float():
		return formatReal(v.Float(), 32)
	}
	return Format(v.Interface())
}

func formatReal(n float64, bits int) string { return strconv.FormatFloat(n, 'g', -1, bits) }

func join(n int, item func(int) string) string {
	items := make([]string, n)
	for i := range items {
		items[i] = item(i)
	}
	return strings.Join(items, ", ")
}
