package mcp

import (
	"cmp"
	"encoding/json"
	"fmt"
	"reflect"
	"strconv"
	"strings"
)

// A Param is one argument of an [Operation], as its tags describe it.
type Param struct {
	Name, Alias, Flag, Doc string
	// Type is the JSON type, or "" for any value.
	Type     string
	Required bool
	// Default is JSON, and Range is written as in the tag.
	Default, Range string
	Enum           []string

	goType reflect.Type
	index  []int
}

var instanceParam = Param{Name: "instance_id", Doc: "Which game.", Type: "string", Default: strconv.Quote(DefaultInstance), goType: reflect.TypeFor[string]()}

// Params lists the arguments of a command or an action. A tool may also take instance_id.
func (op Operation) Params() []Param {
	if n := len(op.params) - 1; n >= 0 && op.params[n].index == nil {
		return op.params[:n:n]
	}
	return op.params
}

func paramsOf(t reflect.Type) (params []Param) {
	for _, field := range reflect.VisibleFields(t) {
		name := field.Tag.Get("json")
		if name == "" {
			continue
		}
		p := Param{
			Name: name, Alias: field.Tag.Get("alias"), Flag: cmp.Or(field.Tag.Get("flag"), strings.ReplaceAll(name, "_", "-")),
			Doc: field.Tag.Get("doc"), Default: field.Tag.Get("default"), Range: field.Tag.Get("range"),
			Enum: strings.FieldsFunc(field.Tag.Get("enum"), func(r rune) bool { return r == ',' }),
			Type: jsonType(field.Type), goType: field.Type, index: field.Index,
		}
		if _, p.Required = field.Tag.Lookup("need"); p.Type == "string" && p.Default != "" {
			p.Default = strconv.Quote(p.Default)
		}
		params = append(params, p)
	}
	return params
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
	return paramsOf(t)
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

// objectSchema returns the JSON Schema of an object that has these members.
func objectSchema(params []Param) Fields {
	properties, required := Fields{}, []string{}
	for _, p := range params {
		if properties[p.Name] = p.schema(); p.Alias != "" {
			properties[p.Alias] = Param{Doc: "Another name for " + p.Name + ".", goType: p.goType}.schema()
		} else if p.Required {
			required = append(required, p.Name)
		}
	}
	if len(required) == 0 {
		return Fields{"type": "object", "properties": properties}
	}
	return Fields{"type": "object", "properties": properties, "required": required}
}

func (p Param) schema() Fields {
	t := p.goType
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	s := Fields{}
	switch kind := jsonType(t); {
	case t.Kind() == reflect.Struct:
		s = objectSchema(paramsOf(t))
	case kind == "array":
		s = Fields{"type": kind, "items": Param{Enum: p.Enum, goType: t.Elem()}.schema()}
	case len(p.Enum) > 0:
		s = Fields{"type": kind, "enum": p.Enum}
	case kind != "":
		s["type"] = kind
	}
	for i, end := range p.bounds() {
		if end != nil {
			s[[]string{"minimum", "maximum"}[i]] = *end
		}
	}
	if p.Doc != "" {
		s["description"] = p.Doc
	}
	if p.Default != "" {
		s["default"] = json.RawMessage(p.Default)
	}
	return s
}
