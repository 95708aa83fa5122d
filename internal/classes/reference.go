package classes

import (
	"context"
	"encoding/json"

	"github.com/godot-stagehand/godot-stagehand/godotproc"
)

// A Reference is the engine's class reference, as it writes that for extensions.
type Reference struct {
	Classes []Page
	// Types are those such as Vector2.
	Types []Page `json:"builtin_classes"`
}

// A Page describes one class.
type Page struct {
	Name, Description                                string
	Brief                                            string `json:"brief_description"`
	Properties, Members, Methods, Signals, Constants []Member
	Enums                                            []struct {
		Name   string
		Values []Member
	}
}

// A Member is a property, a method, a signal, a constant or an argument.
type Member struct {
	Name, Type, Description string
	Arguments               []Member
	Value                   json.RawMessage
	Default                 string                `json:"default_value"`
	Returns                 struct{ Type string } `json:"return_value"`
	ReturnType              string                `json:"return_type"`
}

// LoadReference returns the class reference of an engine. It is shared, and must not be changed.
func LoadReference(ctx context.Context, e *godotproc.Engine) (*Reference, error) {
	return cached[Reference](ctx, e, "extension_api.json", "--dump-extension-api-with-docs")
}
