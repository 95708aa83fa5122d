package stagehand

import (
	"context"

	"github.com/godot-stagehand/godot-stagehand/internal/trace"
	"github.com/godot-stagehand/godot-stagehand/internal/variant"
)

// The longest sides of the pictures in a trace and in a clip.
const (
	tracePicture = 900
	clipPicture  = 480
)

// A moment is what the agent's snapshot.take gives.
type moment struct {
	Screen  Vector2
	Picture []byte
	Targets []Rect2
	Nodes   []momentNode
	shot    trace.Shot
	pointer *Vector2
}

type momentNode struct {
	Depth             int
	Name, Class, Text string
	Role              string
	Unique, Hidden    bool
	Rect              Rect2
	Properties        [][2]string
}

// look returns the game as it is now, or nil if it cannot be seen.
func (r *run) look(ctx context.Context, query any, side int, withTree bool) *moment {
	seen, lost := r.call(ctx, request{op: "snapshot.take", args: args{"query": query, "side": side, "tree": withTree}})
	var m moment
	if lost != nil || seen.Code != "ok" || variant.IntoPartial(seen.Value, &m) != nil {
		return nil
	}
	return &m
}

func (m *moment) box(r Rect2) *trace.Box {
	return &trace.Box{r.Position.X / m.Screen.X, r.Position.Y / m.Screen.Y, r.Size.X / m.Screen.X, r.Size.Y / m.Screen.Y}
}

// addTo stores the moment's picture and tree in a trace, and returns its shot.
func (m *moment) addTo(page *trace.Trace) trace.Shot {
	shot := m.shot
	for _, rect := range m.Targets {
		if rect.Size != (Vector2{}) {
			shot.Targets = append(shot.Targets, *m.box(rect))
		}
	}
	if m.pointer != nil {
		shot.Pointer = m.box(Rect2{Position: *m.pointer})
	}
	selectors := suggestSelectors(m.Nodes)
	nodes := make([]trace.Node, len(m.Nodes))
	for i, n := range m.Nodes {
		nodes[i] = trace.Node{Depth: n.Depth, Name: n.Name, Class: n.Class, Text: n.Text, Hidden: n.Hidden, Selector: selectors[i], Properties: n.Properties}
		if n.Rect.Size != (Vector2{}) {
			nodes[i].Box = m.box(n.Rect)
		}
	}
	shot.Picture, shot.Tree = page.AddPicture(m.Picture), page.AddTree(nodes)
	return shot
}
