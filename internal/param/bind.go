package param

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/godot-stagehand/godot-stagehand/internal/suggest"
)

// Rules say how closely JSON must fit its struct. The zero value is for a tool's
// arguments: an unknown name is refused only if it looks like a slip for another.
type Rules struct {
	// Exact refuses every unknown name.
	Exact bool
	// Harmless is an unknown name that is never taken for a slip.
	Harmless string
	strict   bool
}

// Strict is for a file that a person writes. It is exact, takes null for
// absent, and refuses a name together with its alias.
var Strict = Rules{Exact: true, strict: true}

// Bind returns the struct of type t that a JSON object describes.
func (r Rules) Bind(data json.RawMessage, t reflect.Type) (any, error) {
	to := reflect.New(t).Elem()
	err := r.object(data, to)
	return to.Interface(), err
}

// Check calls the Check method of an argument, or of a struct of them, that has rules of its own.
func Check(value any) error {
	if checker, ok := value.(interface{ Check() error }); ok {
		return checker.Check()
	}
	return nil
}

func (r Rules) object(data json.RawMessage, to reflect.Value) error {
	params := Of(to.Type())
	var given map[string]json.RawMessage
	if len(data) > 0 && json.Unmarshal(data, &given) != nil {
		return fmt.Errorf("must be an object, not %s", brief(data))
	}
	if name := repeatedName(data); name != "" {
		return fmt.Errorf("the field %q is given twice", name)
	}
	if err := r.checkNames(given, params); err != nil {
		return err
	}
	for _, p := range params {
		value, alias := r.lookup(given, p, p.Name), r.lookup(given, p, p.Alias)
		switch {
		case value != nil && alias != nil && r.strict:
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
		if err := r.value(value, p, to.FieldByIndex(p.Index)); err != nil {
			if strings.HasPrefix(err.Error(), "[") {
				return fmt.Errorf("%s%w", p.Name, err)
			}
			return fmt.Errorf("%s: %w", p.Name, err)
		}
	}
	return Check(to.Interface())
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

// lookup returns nil for an argument that is absent. Clients send null, or an
// empty string, for one that they mean to leave out.
func (r Rules) lookup(given map[string]json.RawMessage, p Param, name string) json.RawMessage {
	value := given[name]
	isNull := string(value) == "null" && (r.strict || p.Type != "")
	isBlank := string(value) == `""` && p.Type == "string" && !p.Required && !p.keepsEmpty
	if name == "" || isNull || isBlank {
		return nil
	}
	return value
}

func (r Rules) checkNames(given map[string]json.RawMessage, params []Param) error {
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
		if hint := suggest.Suffix(name, missing); r.Exact || name != r.Harmless && strings.Contains(hint, "did you mean") {
			return fmt.Errorf("unknown field %q%s", name, hint)
		}
	}
	return nil
}

func (r Rules) value(data json.RawMessage, p Param, to reflect.Value) error {
	switch {
	case to.Kind() == reflect.Pointer:
		to.Set(reflect.New(to.Type().Elem()))
		return r.value(data, p, to.Elem())
	case to.Kind() == reflect.Struct:
		return r.object(data, to)
	case to.Kind() == reflect.Slice && to.Type() != anyJSON:
		return r.list(data, p, to)
	case to.CanInt() || to.CanFloat():
		return bindNumber(data, p, to)
	case json.Unmarshal(data, to.Addr().Interface()) != nil || string(data) == "null" && to.Type() != anyJSON:
		return fmt.Errorf("must be %s, not %s", article(jsonType(to.Type())), brief(data))
	case len(p.Enum) > 0 && !slices.Contains(p.Enum, to.String()):
		return fmt.Errorf("must be one of %s, not %s", strings.Join(p.Enum, ", "), brief(data))
	}
	return Check(to.Interface())
}

func (r Rules) list(data json.RawMessage, p Param, to reflect.Value) error {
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
		if err := r.value(item, p, to.Index(i)); err != nil {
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
