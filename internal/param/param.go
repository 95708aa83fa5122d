// Package param reads the arguments of operations from JSON, by the tags of a
// struct. mcp.Define lists the tags. Two more are for the table's own use:
//
//	inline:""  the members of this struct count as those of the outer one
//	empty:""   an empty string is a value, where otherwise it stands for none
package param

import (
	"cmp"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

// Protocol names the version of the operations' arguments and results.
const Protocol = "gwp/1"

// Milliseconds is an argument that is a length of time.
type Milliseconds int

// Duration converts it. It stops at about a century, short of an overflow.
func (ms Milliseconds) Duration() time.Duration {
	return time.Duration(min(ms, 1<<42)) * time.Millisecond
}

// A Param is one argument of an operation, as its tags describe it.
type Param struct {
	Name, Alias, Flag, Doc string
	// Type is the JSON type, or "" for any value.
	Type     string
	Required bool
	// Default is JSON, and Range is written as in the tag.
	Default, Range string
	Enum           []string

	// Index leads to its field, as in [reflect.Value.FieldByIndex].
	Index []int

	goType     reflect.Type
	keepsEmpty bool
}

// known holds the result of [Of] for each type, as every call needs it.
var known sync.Map

// Of lists the arguments that a struct's tags describe. The caller must not change the list.
func Of(t reflect.Type) []Param {
	params, ok := known.Load(t)
	if !ok {
		params, _ = known.LoadOrStore(t, read(t))
	}
	return params.([]Param)
}

func read(t reflect.Type) (params []Param) {
	for _, field := range reflect.VisibleFields(t) {
		if _, inline := field.Tag.Lookup("inline"); inline {
			for _, p := range Of(field.Type) {
				p.Index = slices.Concat(field.Index, p.Index)
				params = append(params, p)
			}
		} else if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" && name != "-" {
			params = append(params, ofField(name, field))
		}
	}
	return params
}

func ofField(name string, field reflect.StructField) Param {
	tag := field.Tag
	p := Param{
		Name: name, Alias: tag.Get("alias"), Flag: cmp.Or(tag.Get("flag"), strings.ReplaceAll(name, "_", "-")),
		Doc: tag.Get("doc"), Default: tag.Get("default"), Range: tag.Get("range"),
		Enum: strings.FieldsFunc(tag.Get("enum"), func(r rune) bool { return r == ',' }),
		Type: jsonType(field.Type), Index: field.Index, goType: field.Type,
	}
	_, p.Required = tag.Lookup("need")
	_, p.keepsEmpty = tag.Lookup("empty")
	if p.Type == "string" && p.Default != "" {
		p.Default = strconv.Quote(p.Default)
	}
	return p
}

var anyJSON = reflect.TypeFor[json.RawMessage]()

func jsonType(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Pointer:
		return jsonType(t.Elem())
	case reflect.String:
		return "string"
	case reflect.Bool:
		return "boolean"
	case reflect.Int, reflect.Int64, reflect.Float64:
		return "number"
	case reflect.Struct, reflect.Map:
		return "object"
	case reflect.Slice:
		if t != anyJSON {
			return "array"
		}
		return ""
	}
	panic(fmt.Sprintf("mcp: an argument cannot be a %v", t))
}

// IsList reports whether p is an array of strings.
func (p Param) IsList() bool { return p.Type == "array" && jsonType(p.goType.Elem()) == "string" }

// Members lists the fields of an object, or of the objects in an array.
func (p Param) Members() []Param {
	t := p.goType
	for t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice {
		t = t.Elem()
	}
	if t.Kind() != reflect.Struct {
		return nil
	}
	return Of(t)
}

// bounds returns the ends of p's range, or nil for one that is open.
func (p Param) bounds() (ends [2]*float64) {
	low, high, _ := strings.Cut(p.Range, "..")
	for i, text := range []string{low, high} {
		if n, err := strconv.ParseFloat(text, 64); err == nil {
			ends[i] = &n
		}
	}
	return ends
}
