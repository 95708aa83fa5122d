package stagehand

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/godot-stagehand/godot-stagehand/selector"
)

// A Locator is a way to find nodes. It holds no node, and searches anew each
// time it is used, so it never goes stale.
//
// Where one node is needed and several match, visible ones win, and then one
// whose whole text is the text looked for. If several remain, the call fails.
type Locator struct {
	game *Game
	// name is the locator as it was written.
	name     string
	selector string
	parts    []part
	invalid  *Error
}

// A part is one step of a query, as the agent's tree/query.gd reads it.
type part struct {
	Kind   string `json:"kind"`
	Key    string `json:"key"`
	Value  string `json:"value"`
	Match  string `json:"match"`
	Filter bool   `json:"filter"`
	// Stored also matches a text as the node stores it.
	Stored bool     `json:"stored"`
	Index  int64    `json:"index"`
	Cell   Vector2i `json:"cell"`
	text   string
}

// Find returns a locator for a selector such as "text:Start" or
// "name:HUD >> class:Label". It does not touch the game, and fails only if the
// selector cannot be read.
func (g *Game) Find(sel string) *Locator {
	g.t.Helper()
	return (&Locator{game: g}).extend("Find", sel, false)
}

// Find returns a locator for the matches of sel below those of l.
func (l *Locator) Find(sel string) *Locator {
	l.game.t.Helper()
	return l.extend("Find", sel, false)
}

// Filter keeps those of l's matches that themselves match sel:
//
//	game.Find("role:button").Filter("text:OK")
func (l *Locator) Filter(sel string) *Locator {
	l.game.t.Helper()
	return l.extend("Filter", sel, true)
}

func (l *Locator) extend(verb, sel string, filter bool) *Locator {
	l.game.t.Helper()
	parsed, err := selector.Parse(sel)
	parts := make([]part, len(parsed))
	for i, p := range parsed {
		parts[i] = part{Kind: string(p.Kind), Key: p.Key, Value: p.Value, Match: string(p.Match), Filter: filter && i == 0, text: p.String()}
	}
	next := l.then(fmt.Sprintf("%s(%.200q)", verb, sel), parts...)
	next.selector = strings.TrimPrefix(l.selector+" >> "+sel, " >> ")
	if syntax := (*selector.SyntaxError)(nil); errors.As(err, &syntax) {
		next.invalid = caused(ErrSelector, err)
		if len(sel) <= 200 {
			next.invalid.with("selector", sel+"\n"+strings.Repeat(" ", syntax.Column-1)+"^")
		}
		next.do("", func(*op) {})
	}
	return next
}

func (l *Locator) then(call string, parts ...part) *Locator {
	next := *l
	next.name, next.parts = strings.TrimPrefix(l.name+"."+call, "."), slices.Concat(l.parts, parts)
	return &next
}

// First picks the first match in tree order, hidden or not.
func (l *Locator) First() *Locator { return l.then("First()", part{Kind: "nth"}) }

// Last picks the last match in tree order, hidden or not.
func (l *Locator) Last() *Locator { return l.then("Last()", part{Kind: "nth", Index: -1}) }

// Nth picks match i, counting from 0 in tree order, or back from -1.
func (l *Locator) Nth(i int) *Locator {
	return l.then(fmt.Sprintf("Nth(%d)", i), part{Kind: "nth", Index: int64(i)})
}

// Cell locates one cell of a TileMapLayer, painted or not. Its properties are
// coords, source_id and atlas_coords.
func (l *Locator) Cell(x, y int) *Locator {
	call := fmt.Sprintf("Cell(%d, %d)", x, y)
	return l.then(call, part{Kind: "cell", Cell: Vector2i{X: x, Y: y}, text: call + ", which needs a TileMapLayer"})
}

// All returns Nth(i) for each node that matches now. It takes no frames.
func (l *Locator) All() []*Locator {
	l.game.t.Helper()
	all := make([]*Locator, l.count("All()"))
	for i := range all {
		all[i] = l.Nth(i)
	}
	return all
}

// Count returns how many nodes match now, hidden ones included. It takes no frames.
func (l *Locator) Count() int {
	l.game.t.Helper()
	return l.count("Count()")
}

func (l *Locator) count(call string) (n int) {
	l.game.t.Helper()
	l.do(call, func(o *op) { n = int(o.must("nodes.count", l.query(nil)).Value.(int64)) })
	return n
}

// Text returns the text that the player reads on the node: translated, without
// BBCode, and only as much as is revealed. It takes no frames.
func (l *Locator) Text() (text string) {
	l.game.t.Helper()
	l.do("Text()", func(o *op) {
		text = o.must("nodes.aspect", l.query(args{"aspect": "text"})).Value.(string)
		o.result = text
	})
	return text
}

// String returns the locator as it was written.
func (l *Locator) String() string { return l.name }

// do runs an operation whose failure is explained by what l matches.
func (l *Locator) do(call string, body func(*op)) {
	l.game.t.Helper()
	l.game.do(strings.Trim(l.name+"."+call, "."), func(o *op) {
		if l.selector != "" || l.invalid != nil {
			o.locator = l
		}
		if l.invalid != nil {
			o.fail(l.invalid)
		}
		body(o)
	})
}

// query adds l to the arguments of one of the agent's operations.
func (l *Locator) query(arguments args) args {
	if arguments == nil {
		arguments = args{}
	}
	arguments["query"] = l.parts
	return arguments
}

// root locates the root window, which is the subject of a game's own Eval and Expect.
func (g *Game) root() *Locator { return &Locator{game: g, parts: []part{}} }

// pinned locates the very target that was seen, whatever l would match by now.
func (l *Locator) pinned(t target) *Locator {
	pinned := *l
	pinned.parts = []part{{Kind: "pin", Index: t.ID, Key: t.Key}}
	return &pinned
}

// awaitOne waits until l has one match, and pins it.
func (o *op) awaitOne(l *Locator) *Locator {
	return l.pinned(o.await(wait{op: "nodes.identify", args: l.query(nil), awaited: "one node"}).Node)
}

// act is do for an action, which returns its receiver.
func (l *Locator) act(call string, body func(*op)) *Locator {
	l.game.t.Helper()
	l.do(call, body)
	return l
}

// own checks a locator that was passed as an argument.
func (o *op) own(l *Locator) *Locator {
	o.require(l != nil && l.game.in == o.in, "the locator is nil, or belongs to another game")
	return l
}

// mustOf is must for a locator that was passed as an argument, by which a failure is then explained.
func (o *op) mustOf(l *Locator, name string) sight {
	subject := o.locator
	o.locator = o.own(l)
	seen := o.must(name, l.query(nil))
	o.locator = subject
	return seen
}
