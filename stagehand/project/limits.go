package project

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/godot-stagehand/godot-stagehand/internal/classes"
	"github.com/godot-stagehand/godot-stagehand/internal/gdtext"
)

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

// family is the same for the types that the engine converts between as it loads a file.
func family(typ string) string {
	switch {
	case typ == "bool" || typ == "int" || typ == "float":
		return "number"
	case isText(typ) || typ == "NodePath":
		return "text"
	case strings.HasSuffix(typ, "Array"):
		return "array"
	case slices.Contains(resourceCalls, typ):
		return "Object"
	case strings.HasPrefix(typ, "Vector"):
		return "vector"
	case strings.HasPrefix(typ, "Transform") || typ == "Basis" || typ == "Quaternion" || typ == "Projection":
		return "transform"
	}
	return strings.TrimSuffix(typ, "i")
}

// values reports the lines of a node or a resource that the engine passes over, or refuses as it makes the object.
func (c *checker) values(k stack) {
	own, sh := k.layers[0], c.shapeOf(k)
	if len(own.Props) == 0 || !c.known(sh) {
		return
	}
	e, list := &edit{survey: c.survey}, c.properties(sh)
	for _, entry := range own.Props {
		want, err := e.property(sh, list, entry.Key, entry.Line)
		// Resources take many names that they do not list, and a variable is set without @export too.
		if err != nil && own.Tag == "node" && sh.declarer(entry.Key) == "" && !strings.HasPrefix(entry.Key, "metadata/") {
			c.add(own.in.path, entry.Line, "%s", err)
		}
		const longest = 1000 // Of a value that is worth parsing again.
		if err != nil || want.Type == "" || len(entry.Value) > longest {
			continue
		}
		v, _ := gdtext.ParseValue(entry.Value) // Its file has been parsed.
		switch got := typeOf(v); {
		case got == "null", want.Type == "Object" && got == "NodePath", want.Type == "Color" && (got == "String" || got == "int"):
		case family(got) != family(want.Type):
			c.add(own.in.path, entry.Line, "%s takes the type %s, and %.40s has the type %s", entry.Key, want.Type, v, got)
		case entry.Key == "draw_order": // Some releases of Godot saved any number for this, to no harm.
		default:
			if err := checkLimits(v, want); err != nil {
				c.add(own.in.path, entry.Line, "%s: %s", entry.Key, err)
			}
		}
	}
}
