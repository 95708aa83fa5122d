package project

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/godot-stagehand/godot-stagehand/internal/classes"
	"github.com/godot-stagehand/godot-stagehand/internal/gdtext"
	"github.com/godot-stagehand/godot-stagehand/internal/suggest"
)

// value reads and checks what a caller gave.
func (e *edit) value(given any, want classes.Property, holder *gdtext.Section) (v gdtext.Value, err error) {
	v, parsed := given.(gdtext.Value)
	if !parsed {
		if v, err = readValue(given, want); err != nil {
			return v, err
		}
	}
	return e.fit(v, want, holder)
}

// fit checks a value, gives it the wanted type, and adds the resources that it needs before holder.
func (e *edit) fit(v gdtext.Value, want classes.Property, holder *gdtext.Section) (_ gdtext.Value, err error) {
	if want.Type == "Object" && e.holdsNodes(want) && v.Kind != gdtext.Null {
		want = classes.Property{Type: "NodePath"}
	}
	if v = converted(v, want.Type); want.Type == "Object" && v.Kind == gdtext.String {
		v = call(extCall, v)
	}
	got := typeOf(v)
	if v.Kind == gdtext.Object || slices.Contains(resourceCalls, got) {
		got = "Object"
	}
	if want.Type == "Array" && want.Of == "" && strings.HasPrefix(got, "Packed") { // The engine converts it.
		want.Type = got
	}
	if want.Type != "" && got != want.Type && (want.Type != "float" || got != "int") && (want.Type != "Object" || got != "null") {
		wanted := want.Type
		if wanted == "Object" && want.Of != "" {
			wanted = want.Of
		}
		return v, ErrValue.errorf("it takes the type %s, and %.40s has the type %s%s", wanted, v, got, example(want))
	}
	if err := checkLimits(v, want); err != nil {
		return v, err
	}
	switch {
	case got == "Object":
		return e.resource(v, want.Of, holder)
	case got == "int":
		if _, ok := whole(v); !ok {
			return v, ErrValue.errorf("%.40s does not fit in 64 bits", v)
		}
	case v.Kind == gdtext.Call && (got == "Array" || got == "Dictionary"):
		return e.typedContainer(v, want, holder)
	case v.Kind == gdtext.Call:
		return checkCall(v)
	}
	types := []string{want.Of}
	if v.Kind == gdtext.Dictionary {
		types = strings.Split(want.Of, ",")
	}
	for i := 0; i < len(v.Items) && err == nil; i++ {
		v.Items[i], err = e.fit(v.Items[i], e.typed(types[i%len(types)]), holder)
	}
	return v, err
}

// typedContainer checks a value such as Array[int]([1]).
func (e *edit) typedContainer(v gdtext.Value, want classes.Property, holder *gdtext.Section) (_ gdtext.Value, err error) {
	if len(v.Items) != 1 || v.Items[0].Kind == gdtext.Call || len(v.Types) != map[string]int{"Array": 1, "Dictionary": 2}[v.Text] {
		return v, ErrValue.errorf(`a typed container is written Array[int]([1]) or Dictionary[String, int]({"a": 1})`)
	}
	names := make([]string, len(v.Types))
	for i, t := range v.Types {
		if t.Kind == gdtext.Call {
			v.Types[i], err = e.fit(t, scriptProperty, holder)
		} else if names[i] = t.Text; t.Text != "Variant" && e.typed(t.Text).Type == "" {
			err = ErrValue.errorf("there is no type %s", t.Text)
		}
		if err != nil {
			return v, err
		}
	}
	v.Items[0], err = e.fit(v.Items[0], classes.Property{Type: v.Text, Of: cmp.Or(want.Of, strings.Join(names, ","))}, holder)
	return v, err
}

// checkCall checks the arguments of a call that makes a plain value.
func checkCall(v gdtext.Value) (gdtext.Value, error) {
	c, numeric := constructors[v.Text]
	onlyText := !slices.ContainsFunc(v.Items, func(item gdtext.Value) bool { return item.Kind != gdtext.String })
	switch {
	case v.Text == "PackedStringArray" && onlyText, v.Text == "NodePath" && onlyText && len(v.Items) == 1:
		return v, nil
	case v.Text == "PackedStringArray" || v.Text == "NodePath":
		return v, ErrValue.errorf(`%s takes text, as in %[1]s("a")`, v.Text)
	case v.Text == "PackedByteArray" && onlyText && len(v.Items) == 1:
		if _, err := base64.StdEncoding.DecodeString(v.Items[0].Text); err == nil {
			return v, nil
		}
	case !numeric:
		return v, ErrValue.errorf(`%s is not a type that a file can hold; a new resource is written Object(Class, "property": value)%s`, v.Text, suggest.Suffix(v.Text, slices.Sorted(maps.Keys(constructors))))
	case v.Text == "Color" && len(v.Items) == 3: // A script may leave the alpha out, and a file may not.
		v.Items = append(v.Items, gdtext.Value{Kind: gdtext.Number, Text: "1"})
	}
	if packed := strings.HasPrefix(v.Text, "Packed"); packed && len(v.Items)%c.count != 0 {
		return v, ErrValue.errorf("%s takes a multiple of %d numbers, and has %d", v.Text, c.count, len(v.Items))
	} else if !packed && len(v.Items) != c.count {
		return v, ErrValue.errorf("%s takes %d numbers, and has %d values", v.Text, c.count, len(v.Items))
	}
	for i, item := range v.Items {
		n, isWhole := whole(item)
		if item.Kind != gdtext.Number {
			return v, ErrValue.errorf("%s takes numbers, and has %.40s", v.Text, item)
		} else if c.whole && !isWhole {
			return v, ErrValue.errorf("%s takes whole numbers, and has %.40s", v.Text, item)
		} else if c.whole {
			v.Items[i] = n
		}
	}
	return v, nil
}

// choices returns the values of an enum, and each with its name.
func choices(want classes.Property) (values []float64, named []string) {
	next := 0
	for choice := range strings.SplitSeq(want.Choices, ",") {
		name, number, numbered := strings.Cut(choice, ":")
		if numbered {
			next, _ = strconv.Atoi(strings.TrimSpace(number))
		}
		values, named, next = append(values, float64(next)), append(named, fmt.Sprintf("%d (%s)", next, name)), next+1
	}
	return values, named
}

// checkLimits refuses a number that is not in the property's enum, or that the engine would not take.
func checkLimits(v gdtext.Value, want classes.Property) error {
	n, err := strconv.ParseFloat(v.Text, 64)
	if err != nil || v.Kind != gdtext.Number {
		return nil
	}
	const rounding = 1e-5 // A file has fewer digits than the limits.
	switch values, _ := choices(want); {
	case want.Choices != "" && !slices.Contains(values, n):
		return ErrValue.errorf("%s is not one of its values%s", v, example(want))
	case want.Min != nil && n < *want.Min-rounding:
		return ErrValue.errorf("%s is below %g, the least that the engine takes", v, *want.Min)
	case want.Max != nil && n > *want.Max+rounding:
		return ErrValue.errorf("%s is above %g, the most that the engine takes", v, *want.Max)
	}
	return nil
}
