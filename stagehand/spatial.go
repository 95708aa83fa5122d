package stagehand

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/godot-stagehand/godot-stagehand/internal/dashcam"
	"github.com/godot-stagehand/godot-stagehand/internal/variant"
)

const (
	maxListed     = 500
	maxProperties = 16
	// maxTallied is how many classes, groups or parents a summary names.
	maxTallied = 15
)

// A NodeState is a node's path, class and values. A node in 2D or 3D has the
// values global_position, global_rotation and visible_in_tree, and a body its
// velocity or linear_velocity. A Control has global_position, size and
// visible_in_tree, and a label or button its text.
type NodeState = dashcam.Node

// Listing says which nodes a snapshot lists. Its zero value lists none.
type Listing struct {
	// Limit nodes are listed, at most 500, after the first Offset in tree order.
	Limit, Offset int
	// Properties are read besides those that every [NodeState] has, from the
	// nodes that have them.
	Properties []string
}

// A Snapshot sums up nodes on one frame, and lists some of them.
type Snapshot struct {
	Frame  int `json:"frame"`
	Count  int `json:"count"`
	Hidden int `json:"hidden"`
	// Classes, Groups and Parents count the nodes that have each.
	Classes Tally `json:"classes"`
	Groups  Tally `json:"groups"`
	Parents Tally `json:"parents"`
	// Bounds holds the box around the nodes' positions, as "bounds_2d" and "bounds_3d".
	Bounds map[string]any `json:"bounds,omitempty"`
	// Cameras are the game's current ones.
	Cameras []NodeState `json:"cameras,omitempty"`
	// Nodes that have a shape, and hold no more than 64 others, also have the
	// values world_box and, if they are on screen, screen_rect.
	Nodes []NodeState `json:"nodes,omitempty"`
	// Omitted is how many nodes are not listed.
	Omitted int `json:"omitted"`
}

// A Tally holds the 15 largest of some counts, and says how many others there are.
type Tally struct {
	Counts  map[string]int `json:"counts"`
	Omitted int            `json:"omitted,omitempty"`
}

func tallyOf(counts map[string]int) Tally {
	names := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	left := names[min(len(names), maxTallied):]
	for _, name := range left {
		delete(counts, name)
	}
	return Tally{counts, len(left)}
}

// Changes lists how nodes differ from a snapshot. The counts include those that are not listed.
type Changes struct {
	Since        int          `json:"since_frame"`
	Frame        int          `json:"frame"`
	AddedCount   int          `json:"added_count"`
	RemovedCount int          `json:"removed_count"`
	ChangedCount int          `json:"changed_count"`
	Added        []NodeState  `json:"added"`
	Removed      []NodeState  `json:"removed"`
	Changed      []NodeChange `json:"changed"`
	Omitted      int          `json:"omitted"`
}

// A NodeChange holds the values of a node that changed. "@path" is among them if it was moved or renamed.
type NodeChange struct {
	Path   string         `json:"path"`
	Before map[string]any `json:"before"`
	After  map[string]any `json:"after"`
}

// Snapshot is [Locator.Snapshot] for every node that has a place in 2D or 3D.
func (g *Game) Snapshot(list Listing) Snapshot {
	g.t.Helper()
	return g.root().Snapshot(list)
}

// Snapshot sums up the matching nodes, and remembers them for [Locator.Changes].
// It takes no frames.
func (l *Locator) Snapshot(list Listing) (s Snapshot) {
	l.game.t.Helper()
	l.do("Snapshot()", func(o *op) {
		o.require(list.Offset >= 0, "the offset is negative")
		var raw struct {
			Frame, Count, Hidden     int
			Classes, Groups, Parents map[string]int
			Bounds                   any
			Cameras, Nodes           []any
		}
		seen := o.must("spatial.snapshot", l.query(args{"limit": o.limit(list.Limit), "offset": min(list.Offset, 1<<30), "properties": o.properties(list.Properties)}))
		o.check(ErrInternal, variant.IntoPartial(seen.Value, &raw))
		s = Snapshot{
			raw.Frame, raw.Count, raw.Hidden, tallyOf(raw.Classes), tallyOf(raw.Groups), tallyOf(raw.Parents),
			valuesOf(raw.Bounds), statesOf(raw.Cameras), statesOf(raw.Nodes), raw.Count - len(raw.Nodes),
		}
	})
	return s
}

// Changes is [Locator.Changes] since [Game.Snapshot].
func (g *Game) Changes(limit int) Changes {
	g.t.Helper()
	return g.root().Changes(limit)
}

// Changes compares the matching nodes with the last Snapshot or Changes of the
// same selector, listed there or not. Each list has at most limit entries. The
// game remembers a client's latest eight selectors; one that has no snapshot of
// its own gets the latest that another took. It takes no frames.
func (l *Locator) Changes(limit int) (c Changes) {
	l.game.t.Helper()
	l.do(fmt.Sprintf("Changes(%d)", limit), func(o *op) {
		var raw struct {
			Since, Frame, AddedCount, RemovedCount, ChangedCount int
			Added, Removed                                       []any
			Changed                                              [][2]any
		}
		seen := o.must("spatial.changes", l.query(args{"limit": o.limit(limit)}))
		o.check(ErrInternal, variant.IntoPartial(seen.Value, &raw))
		c = Changes{raw.Since, raw.Frame, raw.AddedCount, raw.RemovedCount, raw.ChangedCount, statesOf(raw.Added), statesOf(raw.Removed), []NodeChange{}, 0}
		for _, pair := range raw.Changed {
			was := valuesOf(pair[0])
			change := NodeChange{was["@path"].(string), map[string]any{}, valuesOf(pair[1])}
			for name := range change.After {
				change.Before[name] = was[name]
			}
			c.Changed = append(c.Changed, change)
		}
		c.Omitted = c.AddedCount + c.RemovedCount + c.ChangedCount - len(c.Added) - len(c.Removed) - len(c.Changed)
	})
	return c
}

func (o *op) limit(n int) int {
	o.require(n >= 0 && n <= maxListed, "the limit must be from 0 to %d", maxListed)
	return n
}

func (o *op) properties(names []string) []string {
	o.require(len(names) <= maxProperties, "at most %d properties can be read at once", maxProperties)
	o.require(!slices.Contains(names, ""), "the name of a property is empty")
	return append([]string{}, names...)
}

func valuesOf(state any) map[string]any {
	values, _ := variant.Data(state).(map[string]any)
	return values
}

func statesOf(states []any) []NodeState {
	nodes := make([]NodeState, len(states))
	for i, state := range states {
		nodes[i] = dashcam.NodeOf(valuesOf(state))
	}
	return nodes
}
