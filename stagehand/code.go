package stagehand

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/godot-stagehand/godot-stagehand/internal/enginelog"
	"github.com/godot-stagehand/godot-stagehand/internal/gdscript"
	"github.com/godot-stagehand/godot-stagehand/internal/variant"
)

// Get reads a property of the node. The name may be a path, as in "position.x"
// or "inventory.coins". It takes no frames.
func (l *Locator) Get(property string) Value {
	l.game.t.Helper()
	return l.value(fmt.Sprintf("Get(%q)", property), func(o *op) sight {
		return o.must("properties.read", l.query(args{"name": property}))
	})
}

// Set writes a property, named as for [Locator.Get]. It first advances frames
// until the node exists. It converts value to the property's type, and fails if
// that would lose anything, or if the property does not then hold the value.
// A [json.RawMessage] is read as [Value.MarshalJSON] writes that type.
func (l *Locator) Set(property string, value any) *Locator {
	l.game.t.Helper()
	return l.act(fmt.Sprintf("Set(%q, %s)", property, showArguments(value)), func(o *op) {
		pinned := o.awaitOne(l)
		if text, isJSON := value.(json.RawMessage); isJSON {
			value = o.fromJSON(text, o.must("properties.read", pinned.query(args{"name": property})).Value)
		}
		o.must("properties.write", pinned.query(args{"name": property, "value": o.toVariant(value), "changes": true}))
	})
}

// Call calls a method of the node and returns its result. It advances frames
// until the node exists, and then, for a coroutine, until that returns. It
// fails if the arguments do not fit the method's parameters.
func (l *Locator) Call(method string, arguments ...any) Value {
	l.game.t.Helper()
	return l.value(fmt.Sprintf("Call(%s)", showArguments(append([]any{method}, arguments...)...)), func(o *op) sight {
		pinned := o.awaitOne(l)
		return o.finish(o.ask("code.call_method", pinned.query(args{"name": method, "values": o.toVariant(arguments), "changes": true})))
	})
}

// Eval evaluates a GDScript expression, with the node's members, the engine's
// singletons and the game's autoloads in scope. It takes no frames, unless the
// expression awaits or is a call of a coroutine.
func (l *Locator) Eval(expression string) Value {
	l.game.t.Helper()
	return l.value(fmt.Sprintf("Eval(%.200q)", expression), func(o *op) sight {
		arguments := o.compile(l, expression)
		arguments["changes"] = true
		return o.finish(o.ask("code.evaluate", arguments))
	})
}

// Eval is [Locator.Eval] on the root window.
func (g *Game) Eval(expression string) Value {
	g.t.Helper()
	return g.root().Eval(expression)
}

func (l *Locator) value(call string, read func(*op) sight) Value {
	l.game.t.Helper()
	v := Value{game: l.game}
	l.do(call, func(o *op) {
		v.source, v.variant = o.name, read(o).Value
		o.result = v
	})
	return v
}

// compile returns the arguments of the agent's code.evaluate.
func (o *op) compile(l *Locator, expression string) args {
	parsed, err := gdscript.ParseExpression(o.in.run.rules.Rewrite(expression))
	o.check(ErrInvalid, err)
	o.in.run.isCall = parsed.IsCall
	return l.query(args{"pieces": parsed.Pieces, "is_call": parsed.IsCall, "subject": gdscript.Subject})
}

// claimErrors makes the errors of an expression its own failure, and returns
// those that are the game's.
func (s *sight) claimErrors(errors []enginelog.Entry, isCall bool) []enginelog.Entry {
	var reason string
	errors = slices.DeleteFunc(errors, func(e enginelog.Entry) bool {
		own := strings.HasPrefix(e.File, "gdscript://")
		// The agent may try a second way to compile it.
		if own && reason == "" && strings.HasPrefix(e.Text, "Parse Error") == (s.Code == "bad_expression") {
			reason = e.Text
		}
		return own
	})
	switch {
	case isCall && strings.Contains(reason, `returns "void"`):
		*s = sight{Code: "ok"} // Nothing tells beforehand that a call on an untyped value returns nothing.
	case s.Code == "bad_expression":
		s.Detail = reason
	case reason != "":
		*s = sight{Code: "expression_failed", Detail: reason}
	}
	return errors
}

// finish waits for code that has turned out to be a coroutine.
func (o *op) finish(seen sight) sight {
	if seen.Code == "running" {
		return o.await(wait{op: "code.outcome", awaited: "the coroutine to return"})
	}
	return o.accept(seen)
}

// toVariant converts a Go value. A [Value] stays exactly what the game gave,
// and a [*Locator] stands for its node.
func (o *op) toVariant(value any) any {
	converted, err := variant.From(value, func(v any) (any, bool) {
		switch v := v.(type) {
		case Value:
			o.metHandle = true
			return v.variant, true
		case json.RawMessage:
			return o.fromJSON(v, nil).variant, true
		case *Locator:
			o.metHandle = true
			node := o.mustOf(v, "nodes.identify").Node
			return Object{ID: node.ID, Class: node.Class, Path: node.Path}, true
		}
		return nil, false
	})
	o.check(ErrInvalid, err)
	return converted
}

func (o *op) fromJSON(text []byte, like any) Value {
	value, err := variant.FromJSON(text, like)
	o.check(ErrInvalid, err)
	return Value{variant: value}
}

// showArguments writes values briefly, for the name of an operation.
func showArguments(values ...any) string {
	shown := make([]string, len(values))
	for i, value := range values {
		switch v := value.(type) {
		case string:
			shown[i] = fmt.Sprintf("%.60q", v)
		case json.RawMessage:
			shown[i] = fmt.Sprintf("%.60s", v)
		case nil:
			shown[i] = "nil"
		case Value, *Locator, bool, int, int64, float64, Vector2, Vector2i, Vector3, Color:
			shown[i] = fmt.Sprintf("%.60s", fmt.Sprint(v))
		default: // It may be huge, or contain itself.
			shown[i] = fmt.Sprintf("%T{...}", v)
		}
	}
	return strings.Join(shown, ", ")
}

// operands lists the values of the properties that an expression names.
func (o *op) operands(l *Locator, expression string) string {
	parsed, _ := gdscript.ParseExpression(expression) // It has been compiled.
	var out strings.Builder
	listed := map[string]bool{}
	for i := 1; i < len(parsed.Pieces); i += 2 {
		name := parsed.Pieces[i]
		if seen := o.ask("properties.read", l.query(args{"name": name})); seen.Code == "ok" && !listed[name] {
			if object, ok := seen.Value.(Object); !ok || object.Class != "Callable" {
				fmt.Fprintf(&out, "%s is %s\n", name, variant.Describe(seen.Value))
			}
		}
		listed[name] = true
	}
	return out.String()
}
