package mcp

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"sort"

	"github.com/godot-stagehand/godot-stagehand/stagehand"
)

// toolNodes is how many nodes a tool lists, unless it is asked for more.
const toolNodes = 1000

type subtree struct {
	Root     string `json:"root_path" default:"/root" doc:"A node path."`
	Depth    int    `json:"max_depth" default:"10" range:"1..50"`
	MaxNodes int    `json:"max_nodes" range:"2.." doc:"The deepest nodes are left out first. The default is 1000 for a tool, and otherwise no limit."`
	Offset   int    `json:"offset" range:"0.." doc:"Skip this many of the root's children."`
}

type treeArgs struct {
	subtree
	Properties []string `json:"include_properties" alias:"properties" flag:"properties" doc:"Properties to read from each node."`
}

// A tree is as much of a subtree as a reply may hold.
type tree struct {
	root *stagehand.NodeInfo
	// depth is that of its last level.
	depth int
	// omitted counts, by path, the children that come after those that a node lists.
	omitted map[string]int
}

// read returns the nodes with the details that are asked for.
func (a subtree) read(c *Call, g *stagehand.Game, details stagehand.Inspection) (tree, error) {
	if a.MaxNodes == 0 && c.Session.serving {
		a.MaxNodes = toolNodes
	}
	if a.MaxNodes == 0 || !details.Accessibility && len(details.Properties) == 0 {
		return a.inspect(g, details)
	}
	// Details cost far more than names, so they are read only as deep as the reply goes.
	outline, err := a.inspect(g, stagehand.Inspection{})
	if err != nil {
		return tree{}, err
	}
	if len(outline.omitted) > 0 {
		a.Depth = outline.depth
	}
	found, err := a.inspect(g, details)
	maps.Copy(outline.omitted, found.omitted) // A game in real time may have grown.
	found.omitted = outline.omitted
	return found, err
}

func (a subtree) inspect(g *stagehand.Game, what stagehand.Inspection) (tree, error) {
	what.Limit, what.Depth = 1, a.Depth
	nodes, _ := atPath(a.Root).all(g).Inspect(what)
	if len(nodes) == 0 {
		return tree{}, atPath(a.Root).notFound(g)
	}
	root := nodes[0]
	root.Children = root.Children[min(a.Offset, len(root.Children)):]
	return pruned(root, cmp.Or(a.MaxNodes, math.MaxInt)), nil
}

// pruned keeps whole levels while they fit in limit. In the first that does not,
// each parent keeps the same number of children, so a crowd cannot hide its neighbours.
func pruned(root *stagehand.NodeInfo, limit int) tree {
	t := tree{root: root, omitted: map[string]int{}}
	room := limit - 1
	for level := []*stagehand.NodeInfo{root}; ; t.depth++ {
		share := largestShare(level, room, func(parent *stagehand.NodeInfo) int { return len(parent.Children) })
		var next []*stagehand.NodeInfo
		for _, parent := range level {
			if over := len(parent.Children) - share; over > 0 {
				t.omitted[parent.Path], parent.Children = over, parent.Children[:share]
			}
			next = append(next, parent.Children...)
		}
		if len(next) == 0 {
			return t
		}
		if level, room = next, room-len(next); len(t.omitted) > 0 {
			room = 0
		}
	}
}

// largestShare returns the most items that each list can keep, if there is room for so many in all.
func largestShare[T any](lists []T, room int, length func(T) int) int {
	return sort.Search(room, func(share int) bool {
		kept := 0
		for _, list := range lists {
			kept += min(share+1, length(list))
		}
		return kept > room
	})
}

// note says how to get what has been left out, or is empty.
func (t tree) note() string {
	if len(t.omitted) == 0 {
		return ""
	}
	return fmt.Sprintf("This is not all of the %d nodes, to stay within max_nodes. omitted_children counts the children that a node does not list. "+
		"For those, give its path as root_path, with an offset to skip the ones that you have. Or raise max_nodes, or search with godot_find_nodes.", t.root.Count)
}

// A treeNode is a node as godot_get_tree gives it.
type treeNode struct {
	Note string `json:"note,omitempty"`
	*stagehand.NodeInfo
	Omitted  int        `json:"omitted_children,omitempty"`
	Children []treeNode `json:"children,omitzero"`
}

func (t tree) result() treeNode {
	root := t.node(t.root)
	root.Note = t.note()
	return root
}

func (t tree) node(info *stagehand.NodeInfo) treeNode {
	node := treeNode{NodeInfo: info, Omitted: t.omitted[info.Path]}
	if info.Children != nil {
		node.Children = make([]treeNode, len(info.Children))
	}
	for i, child := range info.Children {
		node.Children[i] = t.node(child)
	}
	return node
}

func getTree(c *Call, g *stagehand.Game, a treeArgs) (any, error) {
	found, err := a.read(c, g, stagehand.Inspection{Properties: readable(a.Properties)})
	if err != nil {
		return nil, err
	}
	return found.result(), nil
}

// An accessible is a node as godot_get_accessibility_tree gives it.
type accessible struct {
	*stagehand.Accessibility
	Path     string       `json:"path"`
	Class    string       `json:"class"`
	Omitted  int          `json:"omitted_children,omitempty"`
	Children []accessible `json:"children"`
}

func (t tree) accessible(info *stagehand.NodeInfo) accessible {
	entry := accessible{info.Accessibility, info.Path, info.Class, t.omitted[info.Path], []accessible{}}
	for _, child := range info.Children {
		entry.Children = append(entry.Children, t.accessible(child))
	}
	return entry
}

func getAccessibilityTree(c *Call, g *stagehand.Game, a subtree) (any, error) {
	found, err := a.read(c, g, stagehand.Inspection{Accessibility: true})
	if err != nil {
		return nil, err
	}
	result := Fields{"source": "derived", "supported": true, "godot_version": c.Info().EngineVersion, "count": found.root.Count, "nodes": []accessible{found.accessible(found.root)}}
	if note := found.note(); note != "" {
		result["note"] = note
	}
	return result, nil
}
