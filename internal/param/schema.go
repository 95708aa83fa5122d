package param

import (
	"encoding/json"
	"reflect"
)

// Schema returns the JSON Schema of a struct's arguments.
func Schema(t reflect.Type) map[string]any {
	properties, required := map[string]any{}, []string{}
	for _, p := range Of(t) {
		if properties[p.Name] = p.schema(); p.Alias != "" {
			properties[p.Alias] = Param{Doc: "Another name for " + p.Name + ".", goType: p.goType}.schema()
		} else if p.Required {
			required = append(required, p.Name)
		}
	}
	if len(required) == 0 {
		return map[string]any{"type": "object", "properties": properties}
	}
	return map[string]any{"type": "object", "properties": properties, "required": required}
}

func (p Param) schema() map[string]any {
	t := p.goType
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	s := map[string]any{}
	switch kind := jsonType(t); {
	case t.Kind() == reflect.Struct:
		s = Schema(t)
	case kind == "array":
		s = map[string]any{"type": kind, "items": Param{Enum: p.Enum, goType: t.Elem()}.schema()}
	case len(p.Enum) > 0:
		s = map[string]any{"type": kind, "enum": p.Enum}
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
