package mcp

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/godot-stagehand/godot-stagehand/internal/suggest"
)

// A Request is an operation with arguments that have been checked.
type Request struct {
	Operation
	instance, project string
	arguments         any
}

// Bind checks a JSON object of arguments, without touching a game. If strict is
// set, as it is for scenarios, null counts as absent and every unknown name is
// refused. Otherwise one is refused only in a write, or if it looks like a slip
// for another.
func (op Operation) Bind(arguments json.RawMessage, strict bool) (*Request, error) {
	params := op.params
	if strict {
		params = op.Params()
	}
	request, to := &Request{Operation: op, instance: DefaultInstance}, reflect.New(op.arguments).Elem()
	// A write must not go ahead with a mistyped guard.
	if err := (binder{strict, strict || op.check != nil, &request.instance}).object(arguments, params, to); err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(params, func(p Param) bool { return p.Name == "project_path" && p.Type == "string" }); i >= 0 {
		request.project = to.FieldByIndex(params[i].index).String()
	}
	if request.arguments = to.Interface(); op.check != nil {
		if err := op.check(request.arguments); err != nil {
			return nil, err
		}
	}
	return request, nil
}

// Decode fills the struct that target points to from a JSON object, by the tags
// of [Define] and the strict rules of [Operation.Bind].
func Decode(data json.RawMessage, target any) error {
	return binder{strict: true, exact: true}.value(data, Param{}, reflect.ValueOf(target).Elem())
}

type binder struct {
	// strict is as for Bind, and exact is its rule for unknown names alone.
	strict, exact bool
	instance      *string
}

// A checker is an argument, or a struct of them, that has rules of its own.
type checker interface{ Check() error }

func (b binder) object(data json.RawMessage, params []Param, to reflect.Value) error {
	var given map[string]json.RawMessage
	if len(data) > 0 && json.Unmarshal(data, &given) != nil {
		return fmt.Errorf("must be an object, not %s", brief(data))
	}
	if name := repeatedName(data); name != "" {
		return fmt.Errorf("the field %q is given twice", name)
	}
	if err := b.checkNames(given, params); err != nil {
		return err
	}
	for _, p := range params {
		value, alias := b.lookup(given, p, p.Name), b.lookup(given, p, p.Alias)
		switch {
		case value != nil && alias != nil && b.strict:
			return fmt.Errorf("give %s or %s, not both", p.Name, p.Alias)
		case value != nil:
		case alias != nil:
			value = alias
		case p.Required:
			return fmt.Errorf("%s is required", p.Name)
		case p.Default != "":
			value = json.RawMessage(p.Default)
		default:
			continue
		}
		field := reflect.ValueOf(b.instance).Elem()
		if p.index != nil {
			field = to.FieldByIndex(p.index)
		}
		if err := b.value(value, p, field); err != nil {
			if strings.HasPrefix(err.Error(), "[") {
				return fmt.Errorf("%s%w", p.Name, err)
			}
			return fmt.Errorf("%s: %w", p.Name, err)
		}
	}
	return check(to)
}

// repeatedName returns a name that an object has twice, of which encoding/json keeps only the last.
func repeatedName(object json.RawMessage) string {
	decoder, seen := json.NewDecoder(bytes.NewReader(object)), map[json.Token]bool{}
	for _, err := decoder.Token(); err == nil && decoder.More(); err = decoder.Decode(new(json.RawMessage)) {
		name, _ := decoder.Token() // The object has been read once.
		if seen[name] {
			return fmt.Sprint(name)
		}
		seen[name] = true
	}
	return ""
}

func check(v reflect.Value) error {
	if c, ok := v.Interface().(checker); ok {
		return c.Check()
	}
	return nil
}

// lookup returns nil for an argument that is absent. An empty string stands for
// none too, unless the argument is required or is expected_revision, where it has a meaning.
func (b binder) lookup(given map[string]json.RawMessage, p Param, name string) json.RawMessage {
	value := given[name]
	if name == "" || string(value) == "null" && (b.strict || p.Type != "") || string(value) == `""` && p.Type == "string" && !p.Required && name != "expected_revision" {
		return nil
	}
	return value
}

func (b binder) checkNames(given map[string]json.RawMessage, params []Param) error {
	var known, missing []string
	for _, p := range params {
		if known = append(known, p.Name, p.Alias); given[p.Name] == nil {
			missing = append(missing, p.Name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if name != "" && slices.Contains(known, name) {
			continue
		}
		if hint := suggest.Hint(name, missing); b.exact || name != instanceParam.Name && strings.HasPrefix(hint, "did you mean") {
			return errors.New(strings.TrimSuffix(fmt.Sprintf("unknown field %q; %s", name, hint), "; "))
		}
	}
	return nil
}

func (b binder) value(data json.RawMessage, p Param, to reflect.Value) error {
	switch {
	case to.Kind() == reflect.Pointer:
		to.Set(reflect.New(to.Type().Elem()))
		return b.value(data, p, to.Elem())
	case to.Kind() == reflect.Struct:
		return b.object(data, paramsOf(to.Type()), to)
	case to.Kind() == reflect.Slice && to.Type() != anyJSON:
		return b.list(data, p, to)
	case to.CanInt() || to.CanFloat():
		return bindNumber(data, p, to)
	case json.Unmarshal(data, to.Addr().Interface()) != nil || string(data) == "null" && to.Type() != anyJSON:
		return fmt.Errorf("must be %s, not %s", article(jsonType(to.Type())), brief(data))
	case len(p.Enum) > 0 && !slices.Contains(p.Enum, to.String()):
		return fmt.Errorf("must be one of %s, not %s", strings.Join(p.Enum, ", "), brief(data))
	}
	return check(to)
}

func (b binder) list(data json.RawMessage, p Param, to reflect.Value) error {
	var items []json.RawMessage
	if json.Unmarshal(data, &items) != nil {
		return fmt.Errorf("must be an array, not %s", brief(data))
	}
	const most = 256
	if len(items) > most && to.Type().Elem().Kind() != reflect.Struct {
		return fmt.Errorf("has %d items, and the limit is %d", len(items), most)
	}
	to.Set(reflect.MakeSlice(to.Type(), len(items), len(items)))
	for i, item := range items {
		if err := b.value(item, p, to.Index(i)); err != nil {
			return fmt.Errorf("[%d]: %w", i, err)
		}
	}
	return nil
}

func bindNumber(data json.RawMessage, p Param, to reflect.Value) error {
	var n *float64
	if json.Unmarshal(data, &n) != nil || n == nil {
		return fmt.Errorf("must be a number, not %s", brief(data))
	}
	switch ends := p.bounds(); {
	case ends[0] != nil && *n < *ends[0]:
		return fmt.Errorf("must be at least %.15g, not %s", *ends[0], brief(data))
	case ends[1] != nil && *n > *ends[1]:
		return fmt.Errorf("must be at most %.15g, not %s", *ends[1], brief(data))
	case to.CanFloat():
		to.SetFloat(*n)
	case *n != math.Trunc(*n) || math.Abs(*n) > 1<<53:
		return fmt.Errorf("must be a whole number of up to 15 digits, not %s", brief(data))
	default:
		to.SetInt(int64(*n))
	}
	return nil
}

func article(word string) string {
	if word == "object" {
		return "an object"
	}
	return "a " + word
}

func brief(data json.RawMessage) string {
	return fmt.Sprintf("%.60s", bytes.Join(bytes.Fields(data), []byte(" ")))
}
