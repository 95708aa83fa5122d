package mcp

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/godot-stagehand/godot-stagehand/internal/failure"
	"github.com/godot-stagehand/godot-stagehand/internal/param"
	"github.com/godot-stagehand/godot-stagehand/internal/suggest"
)

type listToolsArgs struct {
	Query string `json:"query" doc:"Words to look for, such as scene, editor or click. Without it, all names are listed."`
}

type toolName struct {
	Name string `json:"name" need:""`
}

type toolCall struct {
	toolName
	Arguments map[string]json.RawMessage `json:"arguments"`
}

// Catalog returns three tools that list, describe and call those of ops, for a
// client that has little room for definitions.
func Catalog(ops []Operation) []Operation {
	return []Operation{
		Define(Operation{Tool: "list_tools", Tier: Reads, Doc: "Find tools to play and inspect a Godot game, edit a project's files, or drive the editor."},
			func(c *Call, a listToolsArgs) (any, error) {
				return listTools(c.Session.Profile.offered(ops), a.Query), nil
			}),

		Define(Operation{Tool: "describe_tool", Tier: Reads, Doc: "Get a tool's description and arguments."},
			func(_ *Call, a toolName) (any, error) {
				op, err := findTool(ops, a.Name)
				return orNothing(Fields{"name": op.Tool, "description": op.Doc, "input_schema": param.Schema(op.sent)}, err)
			}),

		Define(Operation{Tool: "call_tool", Tier: Opens, Doc: "Call a tool that list_tools has named."},
			func(c *Call, a toolCall) (any, error) {
				request, err := a.bind(ops)
				if err != nil {
					return nil, err
				}
				c.stopClock() // The inner call has a deadline of its own.
				return c.Session.run(c, request)
			}),
	}
}

func listTools(ops []Operation, query string) Fields {
	var listed []string
	for _, op := range ops {
		text := strings.ToLower(op.Tool + " " + op.Doc)
		if words := strings.Fields(strings.ToLower(query)); len(words) == 0 {
			listed = append(listed, op.Tool)
		} else if slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) }) {
			listed = append(listed, op.Tool+": "+op.Doc)
		}
	}
	return Fields{"tools": append([]string{}, listed...), "total": len(ops)}
}

func findTool(ops []Operation, name string) (Operation, error) {
	var names []string
	for _, op := range ops {
		if names = append(names, op.Tool); op.Tool == name && name != "" {
			return op, nil
		}
	}
	return Operation{}, failure.Usage.Errorf("there is no tool %q; %s", name, suggest.Hint(name, names))
}

func (a toolCall) bind(ops []Operation) (request, error) {
	op, err := findTool(ops, a.Name)
	if err != nil {
		return request{}, err
	}
	arguments, _ := json.Marshal(a.Arguments) // They came from JSON.
	return op.bind(arguments)
}
