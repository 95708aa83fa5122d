package mcp

import (
	"reflect"

	"github.com/godot-stagehand/godot-stagehand/stagehand"
)

// A Tier says how much an operation can do.
type Tier int

// The tiers.
const (
	// Acts may change a game, or write files of Stagehand's own.
	Acts Tier = iota
	// Reads changes nothing, though it may let time pass.
	Reads
	// Opens starts, attaches to or leaves a game or an editor.
	Opens
	// Writes changes a project. See [DefineWrite].
	Writes
	// NeedsTrust deletes a file, or runs code or the game from the editor.
	NeedsTrust
)

// An Operation is one row of the table. Make it with [Define] or [OnGame].
type Operation struct {
	// Tool, Action and Command name it as an MCP tool, as a scenario's action
	// and on the command line. One that is empty leaves it out there. Command
	// also names the arguments that are positional: "call <selector> <method>".
	Tool, Action, Command string
	// Method names it in errors and in rpc-trace.json. The default is Action, or else Tool.
	Method string
	Doc    string
	Tier   Tier
	// Unsafe is true if it runs code that the caller chooses.
	Unsafe bool
	// Confirms is true for a write whose [Plan] may need confirm.
	Confirms bool
	// Codes gives the error codes that differ from the usual one for a kind of failure.
	Codes map[stagehand.Kind]Code

	arguments reflect.Type
	params    []Param
	run       func(*Call, any) (any, error)
	// check is set if the arguments' own Check is not that of their outermost type.
	check func(any) error
}

// Fields is a result that is written as a JSON object.
type Fields = map[string]any

// A Reply is a result that is more than one JSON value.
type Reply struct {
	// Data is what a command prints and what a report holds. A tool sends it as
	// text, unless there is Prose; it is then the structured content.
	Data  any
	Prose string
	// Images are PNG or JPEG files, which a tool sends before its text.
	Images [][]byte
}

// Define completes op with a function. Its result is a [Reply], or any value that
// encoding/json can write; an assertion that fails returns one beside its error.
//
// The fields of A are the arguments. Their tags are:
//
//	json:"max_depth"  the name
//	doc:"..."         the description
//	need:""           it is required
//	default:"10"      as JSON, or as plain text for a string
//	range:"1..50"     for a number; either end may be left out
//	enum:"a,b"        for a string or a list of them
//	alias:"depth"     another name for it
//	flag:"poll-ms"    its flag, if that is not the name with dashes
//
// A pointer is nil if it was not given, and a json.RawMessage takes any value.
// If A has a method Check() error, that runs before any game is touched.
func Define[A any](op Operation, run func(*Call, A) (any, error)) Operation {
	op.arguments = reflect.TypeFor[A]()
	op.params = paramsOf(op.arguments)
	op.run = func(c *Call, a any) (any, error) { return run(c, a.(A)) }
	for _, name := range []string{op.Action, op.Tool, op.Command} {
		if op.Method == "" {
			op.Method = name
		}
	}
	return op
}

// OnGame is [Define] for an operation on the game that the argument instance_id
// names. run is called within [stagehand.Instance.Try].
func OnGame[A any](op Operation, run func(*Call, *stagehand.Game, A) (any, error)) Operation {
	return OnInstance(op, func(c *Call, a A) (result any, err error) {
		if failed := c.Try(func(g *stagehand.Game) { result, err = run(c, g, a) }); failed != nil {
			return nil, failed
		}
		return result, err
	})
}

// OnInstance is [OnGame] for an operation that calls [Call.Try] itself, so that
// other calls get their turn in between.
func OnInstance[A any](op Operation, run func(*Call, A) (any, error)) Operation {
	op = Define(op, run)
	op.params = append(op.params, instanceParam)
	return op
}
