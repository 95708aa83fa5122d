package mcp

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/godot-stagehand/godot-stagehand/internal/failure"
	"github.com/godot-stagehand/godot-stagehand/selector"
	"github.com/godot-stagehand/godot-stagehand/stagehand"
)

// maxCalled bounds the nodes that one call goes to.
const maxCalled = 1000

var blockedMethods = strings.Fields(`free queue_free set_script add_child remove_child queue_redraw notification
	propagate_notification set_process set_physics_process call callv call_deferred set set_indexed propagate_call reparent`)

type callArgs struct {
	target
	Method string            `json:"method" need:""`
	Args   []json.RawMessage `json:"args" doc:"The method's arguments."`
	All    bool              `json:"allow_multiple" doc:"Call it on every match."`
}

func (a callArgs) Check() error {
	if strings.HasPrefix(a.Method, "_") || slices.Contains(blockedMethods, a.Method) {
		return fmt.Errorf("the method %q is blocked", a.Method)
	}
	return needOne(a.Method != "", "method")
}

type evaluateArgs struct {
	Expression string   `json:"expression" need:"" doc:"GDScript, with the node's members, singletons and autoloads in scope."`
	Node       Selector `json:"context_node" default:"/root" doc:"A selector for the node."`
}

var codeOperations = []Operation{
	OnGame(Operation{Tool: "godot_call_method", Action: "call_method", Command: "call <selector> <method>", Unsafe: true,
		codes: failure.Codes{stagehand.ErrUnknown: failure.MethodNotFound}, Doc: "Call a method of a node, and wait for a coroutine. Needs allow_unsafe."}, callMethod),

	OnGame(Operation{Tool: "godot_evaluate", Action: "evaluate", Command: "eval <expression>", Unsafe: true,
		codes: failure.Codes{stagehand.ErrInvalid: failure.EvaluationFailed}, Doc: "Evaluate a GDScript expression. Needs allow_unsafe."},
		func(c *Call, g *stagehand.Game, a evaluateArgs) (any, error) {
			value, err := completed(g, func() stagehand.Value { return a.Node.first(c.patient(g)).Eval(a.Expression) })
			if err != nil {
				return nil, err
			}
			return typed(value), nil
		}),
}

// patient lets a coroutine take as long as the call may, or 30 s of game time if that is longer.
func (c *Call) patient(g *stagehand.Game) *stagehand.Game {
	return g.WithTimeout(max(c.Session.CallTimeout, 30*time.Second))
}

func callMethod(c *Call, g *stagehand.Game, a callArgs) (any, error) {
	g, limit := c.patient(g), 1
	if a.All {
		limit = maxCalled
	}
	nodes, count := a.Selector.all(g).Inspect(stagehand.Inspection{Limit: limit})
	if err := guardNodes(nodes); err != nil {
		return nil, err
	} else if count == 0 {
		return nil, a.Selector.notFound(g)
	} else if a.All && count > limit {
		return nil, failure.InvalidParams.Errorf("%d nodes match, and the limit is %d", count, limit)
	}
	arguments := make([]any, len(a.Args))
	for i, argument := range a.Args {
		arguments[i] = argument
	}
	call := func(node *stagehand.Locator) (stagehand.Value, error) {
		return completed(g, func() stagehand.Value { return node.Call(a.Method, arguments...) })
	}
	if !a.All {
		value, err := call(a.Selector.first(g))
		return orNothing(Fields{"success": true, "return_value": value}, err)
	}
	var results []Fields
	for _, node := range nodes {
		value, err := call(at(g, node.Path))
		if err != nil {
			return nil, err
		}
		results = append(results, Fields{"node_path": node.Path, "return_value": value})
	}
	return Fields{"success": true, "results": results}, nil
}

// completed fails if a script error came while code ran. The engine then returns a default, which looks like a result.
func completed(g *stagehand.Game, run func() stagehand.Value) (stagehand.Value, error) {
	known := tally{}
	known.news(g.Errors(), math.MaxInt)
	value := run()
	for _, raised := range known.news(g.Errors(), math.MaxInt) {
		if raised.Aborted {
			return value, failure.ScriptError.Errorf("a script error cut it short: %s:%d: %s", raised.File, raised.Line, raised.Text)
		}
	}
	return value, nil
}

// at locates the node at a path that the game gave.
func at(g *stagehand.Game, path string) *stagehand.Locator {
	return g.Find(string(atPath(path)))
}

// atPath selects the node at a path, taken literally.
func atPath(path string) Selector {
	return Selector(selector.Part{Kind: selector.Path, Value: path, Match: selector.Literal}.String())
}
