package stagehand

import (
	"fmt"
	"slices"
	"strings"

	"github.com/godot-stagehand/godot-stagehand/internal/variant"
	"github.com/godot-stagehand/godot-stagehand/selector"
)

// A Suggestion is a node, or an item of one, with the most stable selector that finds it alone.
type Suggestion struct {
	Selector, Path, Role string
	// Text is what it shows, Checked its state and Value that of a Range. Each is nil if it has none.
	Text    *string
	Checked *bool
	Value   *float64
	// InWorld is true for what is not a part of the interface, and Place is its
	// global position, as a [Vector2] or a [Vector3].
	InWorld bool
	Place   any
}

// Suggestions say how a test could name what a player sees. One that does not apply is nil.
type Suggestions struct {
	// Texts are the visible nodes that show a text, in the order of the tree.
	Texts []Suggestion
	// Clicked is what would act on a click at the point, Scrolled what the wheel
	// would move, and Seen what a player who points there most likely means.
	Clicked, Scrolled, Seen *Suggestion
	Focused                 *Suggestion
}

// Suggest returns selectors for what is on the screen, and at a point that is
// given as for [Game.ClickAt]. It takes no frames, and does not move the mouse.
func (g *Game) Suggest(x, y float64) (s Suggestions) {
	g.t.Helper()
	g.do(fmt.Sprintf("Suggest(%v, %v)", x, y), func(o *op) {
		type pointed struct {
			Suggestion
			Index int
			Item  string
		}
		var survey struct {
			Nodes                            []momentNode
			Clicked, Scrolled, Seen, Focused *pointed
		}
		o.check(ErrInternal, variant.IntoPartial(o.must("suggest.survey", args{"point": Vector2{X: x, Y: y}}).Value, &survey))
		selectors, paths := suggestSelectors(survey.Nodes), pathsOf(survey.Nodes)
		for i, n := range survey.Nodes {
			if n.Text != "" && !n.Hidden {
				s.Texts = append(s.Texts, Suggestion{Selector: selectors[i], Path: paths[i], Role: n.Role, Text: &n.Text})
			}
		}
		named := func(p *pointed) *Suggestion {
			if p == nil {
				return nil
			}
			if p.Selector, p.Path = selectors[p.Index], paths[p.Index]; p.Item != "" {
				p.Selector, p.Text = p.Selector+" >> "+literal(selector.ExactText, p.Item).String(), &p.Item
			}
			return &p.Suggestion
		}
		s.Clicked, s.Scrolled, s.Seen, s.Focused = named(survey.Clicked), named(survey.Scrolled), named(survey.Seen), named(survey.Focused)
	})
	return s
}

func literal(kind selector.Kind, value string) selector.Part {
	return selector.Part{Kind: kind, Value: value, Match: selector.Literal}
}

func pathsOf(nodes []momentNode) []string {
	paths, above := make([]string, len(nodes)), []string{""}
	for i, n := range nodes {
		paths[i] = above[n.Depth] + "/" + n.Name
		above = append(above[:n.Depth+1], paths[i])
	}
	return paths
}

// partsFor returns the parts that match a node and would go on doing so, the most stable first,
// and those that only match it now.
func partsFor(n momentNode) (stable, passing []selector.Part) {
	if n.Unique {
		stable = append(stable, literal(selector.SceneName, n.Name))
	}
	// A label's text is what a test reads, and a button's what it looks for. Another
	// node's is used only where the engine made up the name.
	isNamed, isField := !strings.Contains(n.Name, "@"), strings.HasSuffix(n.Role, "text_field")
	isButton := strings.HasSuffix(n.Class, "Button") || strings.HasSuffix(n.Role, "button") || n.Role == "check_box"
	if text := literal(selector.ExactText, n.Text); n.Text != "" {
		if len(n.Text) <= 40 && (isButton && n.Class != "OptionButton" && n.Role != "spin_button" || !isNamed && !isField) {
			stable = append(stable, text)
		} else {
			passing = append(passing, text)
		}
	}
	if isNamed {
		stable = append(stable, literal(selector.Name, n.Name))
	}
	for _, property := range n.Properties {
		if property[0] == "groups" {
			for group := range strings.SplitSeq(property[1], ", ") {
				stable = append(stable, literal(selector.Group, group))
			}
		}
	}
	return stable, passing
}

// suggestSelectors returns, for each node, the most stable selector that finds it
// alone: by itself, else below the nearest ancestor that has one, else by its path.
func suggestSelectors(nodes []momentNode) []string {
	candidates := make([][]selector.Part, len(nodes))
	matches := map[selector.Part][]int{}
	// ends has, for each node, the index after its last descendant.
	ends, parents := make([]int, len(nodes)), make([]int, len(nodes))
	var above []int
	for i, n := range nodes {
		stable, passing := partsFor(n)
		for _, part := range append(passing, stable...) {
			matches[part] = append(matches[part], i)
		}
		candidates[i], above, parents[i] = stable, append(above[:n.Depth], i), -1
		if n.Depth > 0 {
			parents[i] = above[n.Depth-1]
		}
		for _, ancestor := range above {
			ends[ancestor] = i + 1
		}
	}
	onlyIn := func(i, from, to int) string {
		for _, part := range candidates[i] {
			first, _ := slices.BinarySearch(matches[part], from)
			if last, _ := slices.BinarySearch(matches[part], to); last-first == 1 {
				return part.String()
			}
		}
		return ""
	}
	alone, suggested := make([]string, len(nodes)), make([]string, len(nodes))
	for i, path := range pathsOf(nodes) {
		alone[i] = onlyIn(i, 0, len(nodes))
		suggested[i] = alone[i]
		for up := parents[i]; up >= 0 && suggested[i] == ""; up = parents[up] {
			if part := onlyIn(i, up+1, ends[up]); part != "" && alone[up] != "" {
				suggested[i] = alone[up] + " >> " + part
			}
		}
		if suggested[i] == "" {
			suggested[i] = literal(selector.Path, path).String()
		}
	}
	return suggested
}
