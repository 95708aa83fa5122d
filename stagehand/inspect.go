package stagehand

import (
	"fmt"
	"slices"
	"time"

	"github.com/godot-stagehand/godot-stagehand/internal/variant"
)

// Nodes reads l as a query on the scene tree and not on the screen: items are
// left out, a text also matches as it is stored (untranslated, with its BBCode),
// and a class that does not exist matches nothing.
func (l *Locator) Nodes() *Locator {
	nodes := l.then("Nodes()", part{Kind: "nodes"})
	for i := range nodes.parts {
		nodes.parts[i].Stored = true
	}
	return nodes
}

// Likeliest picks the match that a player would press: a visible one, and of
// those the first button, or else the first control that takes the mouse.
func (l *Locator) Likeliest() *Locator { return l.then("Likeliest()", part{Kind: "likeliest"}) }

// An Inspection says what [Locator.Inspect] reads.
type Inspection struct {
	// Limit is how many matches to describe, and Depth how many levels below each.
	Limit, Depth int
	// Properties are named as for [Locator.Get].
	Properties []string
	// Nulls also gives the properties that are null.
	Nulls         bool
	Accessibility bool
}

// NodeInfo describes a node.
type NodeInfo struct {
	Name  string `json:"name"`
	Class string `json:"class"`
	Path  string `json:"path"`
	// Properties leaves out those that the node does not have.
	Properties    map[string]Value `json:"properties,omitempty"`
	Accessibility *Accessibility   `json:"-"`
	// Children is nil at the depth limit.
	Children []*NodeInfo `json:"children,omitzero"`
	// Count is the size of a match's whole subtree, if Depth was not 0.
	Count int `json:"count,omitempty"`
}

// Accessibility is what a screen reader would say of a node.
type Accessibility struct {
	Role        string `json:"role"`
	Name        string `json:"name"`
	Value       string `json:"value"`
	Description string `json:"description"`
	// State has hidden, focused and focusable and, where they apply, disabled,
	// pressed, checked and editable.
	State map[string]bool `json:"state"`
}

// Inspect describes the first nodes that match, and says how many match in all.
// It takes no frames.
func (l *Locator) Inspect(what Inspection) (nodes []*NodeInfo, matches int) {
	l.game.t.Helper()
	l.do("Inspect()", func(o *op) {
		seen := o.must("inspect.list", o.inspection(l, what))
		nodes, matches = o.listed(seen, what), seen.Count
	})
	return nodes, matches
}

// Await advances frames, for at most d, until done accepts what
// [Locator.Inspect] returns, and reports whether it did. done must not use the game.
func (l *Locator) Await(d time.Duration, what Inspection, done func(nodes []*NodeInfo, matches int) bool) (accepted bool) {
	l.game.t.Helper()
	l.do(fmt.Sprintf("Await(%v)", d), func(o *op) {
		accepted = o.poll("inspect.list", o.inspection(l, what), d, func(seen sight) bool { return done(o.listed(o.accept(seen), what), seen.Count) })
	})
	return accepted
}

func (o *op) inspection(l *Locator, what Inspection) args {
	o.require(what.Limit >= 0 && what.Depth >= 0, "the limit and the depth cannot be negative")
	return l.query(args{"limit": what.Limit, "depth": what.Depth, "properties": slices.Concat(what.Properties), "nulls": what.Nulls, "access": what.Accessibility})
}

// listed builds trees from the columns of the agent's inspect.list.
func (o *op) listed(seen sight, what Inspection) []*NodeInfo {
	var columns struct {
		Paths, Names, Classes []string
		Sizes, Depths         []int
		Properties            []map[string]any
		Access                []*Accessibility
	}
	o.check(ErrInternal, variant.IntoPartial(seen.Value, &columns))
	matches, all := []*NodeInfo{}, make([]NodeInfo, len(columns.Names))
	var ancestors []*NodeInfo
	for i, depth := range columns.Depths {
		node := &all[i]
		node.Name, node.Class = columns.Names[i], columns.Classes[i]
		if depth > 0 {
			parent := ancestors[depth-1]
			node.Path, parent.Children = parent.Path+"/"+node.Name, append(parent.Children, node)
		} else {
			if node.Path = columns.Paths[len(matches)]; what.Depth > 0 {
				node.Count = columns.Sizes[len(matches)]
			}
			matches = append(matches, node)
		}
		if ancestors = append(ancestors[:depth], node); depth < what.Depth {
			node.Children = []*NodeInfo{}
		}
		if len(what.Properties) > 0 {
			node.Properties = map[string]Value{}
			for name, value := range columns.Properties[i] {
				node.Properties[name] = Value{o.game, o.name, value}
			}
		}
		if what.Accessibility {
			node.Accessibility = columns.Access[i]
		}
	}
	return matches
}
