package dashcam

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/godot-stagehand/godot-stagehand/internal/conditions"
	"github.com/godot-stagehand/godot-stagehand/internal/suggest"
)

// A Point is the value that a node's property took on a frame.
type Point struct {
	Frame int    `json:"frame"`
	Path  string `json:"path"`
	Value any    `json:"value"`
	// Gone is true if the node left the recording on this frame.
	Gone bool `json:"gone,omitempty"`
}

// A Span is a run of frames, both ends included, on which a condition held for a node.
type Span struct {
	Path string `json:"path"`
	From int    `json:"from"`
	To   int    `json:"to"`
}

// Get returns a value, or a part of one as in "global_position.x".
func (n Node) Get(property string) (any, bool) { return lookUp(n.Values, property) }

// lookUp allows for keys that are paths themselves, such as "stats.health".
func lookUp(value any, path string) (any, bool) {
	for end := len(path); end > 0; end = strings.LastIndexAny(path[:end], ".:") {
		var inner any
		found := false
		switch value := value.(type) {
		case map[string]any:
			inner, found = value[path[:end]]
		case []any:
			if i, err := strconv.Atoi(path[:end]); err == nil && i >= 0 && i < len(value) {
				inner, found = value[i], true
			}
		}
		if found && end == len(path) {
			return inner, true
		} else if found {
			return lookUp(inner, path[end+1:])
		}
	}
	return nil, false
}

// Paths lists the paths of the nodes that the clip has on any frame.
func (c *Clip) Paths() []string {
	paths := map[string]bool{}
	for _, f := range c.Frames {
		for _, changes := range f.Changes {
			if path, ok := changes["@path"].(string); ok {
				paths[path] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(paths))
}

// matching returns the paths that a pattern matches, of which there must be some.
func (c *Clip) matching(pattern string) (map[string]bool, error) {
	glob := strings.NewReplacer(`\*`, ".*", `\?`, ".").Replace(regexp.QuoteMeta(strings.ToValidUTF8(strings.TrimPrefix(pattern, "name:"), "?")))
	matcher, err := regexp.Compile("^" + glob + "$")
	if err != nil {
		return nil, err
	}
	matched := map[string]bool{}
	var names []string
	for _, path := range c.Paths() {
		name := path
		if !strings.Contains(pattern, "/") {
			name = path[strings.LastIndex(path, "/")+1:]
		}
		if names = append(names, name); pattern == "" || matcher.MatchString(name) {
			matched[path] = true
		}
	}
	if len(matched) == 0 && pattern != "" {
		return nil, fmt.Errorf("no recorded node has the name or path %q%s", pattern, suggest.Suffix(pattern, names))
	}
	return matched, nil
}

// At returns the state of nodes on a frame. Here and in the other queries, nodes
// is a name or a whole path, in which * and ? are wildcards; "" is every node.
func (c *Clip) At(frame int, nodes string) ([]Node, error) {
	matched, err := c.matching(nodes)
	if err != nil {
		return nil, err
	}
	moment, err := c.Between(frame, frame)
	if err != nil {
		return nil, err
	}
	found, all := []Node{}, moment.Frames[0].Changes
	for _, number := range slices.Sorted(maps.Keys(all)) {
		if n := NodeOf(all[number]); matched[n.Path] {
			found = append(found, n)
		}
	}
	return found, nil
}

// follow calls changed with a property's first value in each node, and with each later one.
func (c *Clip) follow(nodes, property string, changed func(number int, p Point)) error {
	matched, err := c.matching(nodes)
	if err != nil {
		return err
	}
	now, last, recorded, seen := states{}, map[int]Point{}, map[string]bool{}, false
	for _, f := range c.Frames {
		now.apply(f)
		for _, number := range slices.Sorted(maps.Keys(f.Changes)) {
			path, _ := now[number]["@path"].(string)
			value, has := lookUp(now[number], property)
			before, known := last[number]
			if has = has && matched[path]; has && (!known || !reflect.DeepEqual(value, before.Value)) {
				last[number], seen = Point{Frame: f.Frame, Path: path, Value: value}, true
				changed(number, last[number])
			} else if !has && known {
				delete(last, number)
				changed(number, Point{Frame: f.Frame, Path: before.Path, Gone: true})
			} else if !seen && matched[path] {
				for name := range NodeOf(now[number]).Values {
					recorded[name] = true
				}
			}
		}
	}
	if !seen {
		return fmt.Errorf("%q was not recorded for these nodes%s", property, suggest.Suffix(property, slices.Sorted(maps.Keys(recorded))))
	}
	return nil
}

// Track returns a property's first value in each node, and every change of it,
// in the order of their frames.
func (c *Clip) Track(nodes, property string) (points []Point, err error) {
	err = c.follow(nodes, property, func(_ int, p Point) { points = append(points, p) })
	return points, err
}

// When returns the spans in which a condition held, in the order in which they
// began. A condition is a property, one of == != < <= > >= and contains, and a
// JSON value: `global_position.y > 500`, `state == "dead"`.
func (c *Clip) When(nodes, cond string) ([]Span, error) {
	parsed, err := conditions.Parse(cond)
	if err != nil {
		return nil, err
	}
	spans, open := []Span{}, map[int]int{}
	var unfit error
	err = c.follow(nodes, parsed.Property, func(number int, p Point) {
		holds, err := parsed.Holds(p.Value)
		unfit = cmp.Or(unfit, err)
		if i, isOpen := open[number]; isOpen && (!holds || p.Gone) {
			spans[i].To = p.Frame - 1
			delete(open, number)
		} else if !isOpen && holds && !p.Gone {
			open[number], spans = len(spans), append(spans, Span{p.Path, p.Frame, c.Last()})
		}
	})
	if err := cmp.Or(err, unfit); err != nil {
		return nil, err
	}
	return spans, nil
}
