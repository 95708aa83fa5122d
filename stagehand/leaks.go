package stagehand

import (
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/godot-stagehand/godot-stagehand/internal/variant"
)

const (
	maxLeakKinds = 20
	// leakFrames lets deferred calls add their nodes, and queue_free remove its.
	leakFrames = 2
)

// Leaks compares a game's nodes with those at the start of a leak check. An
// orphan is a node that is outside the tree and has not been freed.
type Leaks struct {
	// Since is the frame on which the check was started.
	Since         int `json:"since_frame"`
	NodesBefore   int `json:"nodes_before"`
	NodesAfter    int `json:"nodes_after"`
	OrphansBefore int `json:"orphans_before"`
	OrphansAfter  int `json:"orphans_after"`
	// Count is how many nodes have leaked.
	Count int `json:"leaked_count"`
	// Leaked lists the 20 kinds that grew most, and Omitted counts the other kinds.
	Leaked  []Leak `json:"leaked"`
	Omitted int    `json:"omitted,omitempty"`
}

// A Leak is a kind of node of which there are more than before.
type Leak struct {
	Class string `json:"class"`
	// Source is the nodes' scene file, or else their script.
	Source string `json:"source,omitempty"`
	Orphan bool   `json:"orphan"`
	Count  int    `json:"count"`
	// Examples are the paths of a few of the new ones.
	Examples []string `json:"examples"`
}

// String lists what has leaked, a line for each kind.
func (l Leaks) String() string {
	var lines []string
	for _, leak := range l.Leaked {
		where := map[bool]string{true: "outside the tree", false: "in the tree"}[leak.Orphan]
		line := fmt.Sprintf("%d %s %s", leak.Count, strings.TrimSpace(leak.Class+" "+leak.Source), where)
		if named := slices.DeleteFunc(slices.Clone(leak.Examples), func(path string) bool { return path == "" }); len(named) > 0 {
			line += ": " + strings.Join(named, ", ")
		}
		lines = append(lines, line)
	}
	if l.Omitted > 0 {
		lines = append(lines, "and "+plural(l.Omitted, "more kind", "more kinds"))
	}
	return strings.Join(lines, "\n")
}

// StartLeakCheck notes the game's nodes under a name, for [Game.Leaks]. The game
// keeps a client's latest 16 checks. It takes no frames.
func (g *Game) StartLeakCheck(name string) *Game {
	g.t.Helper()
	return g.act(fmt.Sprintf("StartLeakCheck(%q)", name), func(o *op) { o.must("leaks.start", args{"name": name}) })
}

// Leaks runs two frames, and returns the kinds of node that have grown in
// number since [Game.StartLeakCheck]. A client of an attached game that has
// started no check of that name gets the latest that another has.
func (g *Game) Leaks(name string) (leaks Leaks) {
	g.t.Helper()
	g.do(fmt.Sprintf("Leaks(%q)", name), func(o *op) {
		o.run(span{frames: leakFrames})
		leaks = o.leaks(args{"name": name})
	})
	return leaks
}

func (o *op) leaks(check args) (l Leaks) {
	seen := o.must("leaks.compare", check)
	o.check(ErrInternal, variant.IntoPartial(seen.Value, &l))
	for _, leak := range l.Leaked {
		l.Count += leak.Count
	}
	slices.SortStableFunc(l.Leaked, func(a, b Leak) int { return b.Count - a.Count })
	l.Omitted = max(0, len(l.Leaked)-maxLeakKinds)
	l.Leaked = l.Leaked[:len(l.Leaked)-l.Omitted]
	return l
}

// ToLeakNoNodes asserts that after during, no kind of node is more numerous than
// before it, in the tree or outside it. It runs two frames, and then more until
// the extra nodes are gone or the game's timeout has passed.
func (e *Expectation) ToLeakNoNodes(during func()) {
	e.subject.game.t.Helper()
	check := args{"name": rand.Text()}
	e.around("ToLeakNoNodes()", func(o *op) request {
		o.requireGame()
		e.requirePlain(o)
		o.require(during != nil, "there is no action to check")
		o.must("leaks.start", check)
		return request{op: "leaks.stop", args: check}
	}, during, func(o *op) { o.awaitNoLeaks(check, e.within) })
}

func (o *op) awaitNoLeaks(check args, within *time.Duration) {
	o.run(span{frames: leakFrames})
	b := o.waitBudget(within)
	// A comparison walks the whole tree, so they are made further and further apart.
	for gap := 1; ; gap = min(2*gap, frameRate/2) {
		leaks := o.leaks(check)
		if leaks.Count == 0 {
			return
		}
		left := b.frames - (o.in.run.frame - b.firstFrame)
		if left <= 0 || b.wall > 0 && time.Since(b.began) >= b.wall {
			o.fail(failure(ErrAssertion, "%s leaked", plural(leaks.Count, "node has", "nodes have")).with("leaked", leaks.String()).
				with("counts", fmt.Sprintf("%d nodes and %d orphans before, %d and %d after", leaks.NodesBefore, leaks.OrphansBefore, leaks.NodesAfter, leaks.OrphansAfter)))
		}
		o.run(span{frames: min(gap, left)})
	}
}
