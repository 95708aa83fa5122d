package variant

import (
	"reflect"
	"strings"
	"sync"
)

// A field is a struct field that stands for a dictionary entry.
type field struct {
	key      string
	folded   string
	index    []int
	optional bool
}

var fieldCache sync.Map // reflect.Type to []field

func fieldsOf(t reflect.Type) []field {
	if cached, ok := fieldCache.Load(t); ok {
		return cached.([]field)
	}
	var fields []field
	for i := range t.NumField() {
		f := t.Field(i)
		key, options, _ := strings.Cut(f.Tag.Get("json"), ",")
		switch {
		case f.Anonymous && f.Type.Kind() == reflect.Struct && key == "":
			for _, inner := range fieldsOf(f.Type) {
				inner.index = append([]int{i}, inner.index...)
				fields = append(fields, inner)
			}
		case f.IsExported() && key != "-":
			if key == "" {
				key = f.Name
			}
			optional := strings.Contains(options, "omit") || f.Type.Kind() == reflect.Pointer
			fields = append(fields, field{key, foldKey(key), []int{i}, optional})
		}
	}
	fieldCache.Store(t, fields)
	return fields
}

// foldKey makes the Go field MaxHealth and the key max_health equal.
func foldKey(key string) string {
	return strings.ToLower(strings.ReplaceAll(key, "_", ""))
}
