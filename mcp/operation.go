package mcp

import (
	"cmp"
	"reflect"

	"github.com/godot-stagehand/godot-stagehand/internal/failure"
	"github.com/godot-stagehand/godot-stagehand/internal/param"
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

	// codes differ from the usual ones for some kinds of failure.
	codes failure.Codes
	// arguments is the operation's own struct. sent is what a tool takes, which may add instance_id.
	arguments, sent reflect.Type
	// exact refuses every unknown argument.
	exact bool
	run   func(*Call, any) (any, error)
}

// Arguments returns the struct whose tags describe the arguments, but for instance_id.
func (op Operation) Arguments() reflect.Type { return op.arguments }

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
	op.arguments, op.sent = reflect.TypeFor[A](), reflect.TypeFor[A]()
	op.run = func(c *Call, a any) (any, error) { return run(c, a.(A)) }
	op.Method = cmp.Or(op.Method, op.Action, op.Tool, op.Command)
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
	op = Define(op, func(c *Call, a addressed[A]) (any, error) {
		c.instance = a.Instance
		return run(c, a.Arguments)
	})
	op.arguments = reflect.TypeFor[A]()
	return op
}

type addressed[A any] struct {
	Arguments A      `inline:""`
	Instance  string `json:"instance_id" default:"default" doc:"Which game."`
}

func (a addressed[A]) Check() error { return param.Check(a.Arguments) }
