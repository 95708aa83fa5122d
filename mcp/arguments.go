package mcp

import (
	"errors"

	"github.com/godot-stagehand/godot-stagehand/internal/failure"
	"github.com/godot-stagehand/godot-stagehand/selector"
	"github.com/godot-stagehand/godot-stagehand/stagehand"
)

// A Selector is an argument that is checked as a selector.
type Selector string

// Check parses the selector.
func (s Selector) Check() error {
	_, err := selector.Parse(string(s))
	return err
}

// all locates the nodes that match, and first the first of them.
func (s Selector) all(g *stagehand.Game) *stagehand.Locator   { return g.Find(string(s)).Nodes() }
func (s Selector) first(g *stagehand.Game) *stagehand.Locator { return s.all(g).First() }

// present is first for an operation that would otherwise wait for the node.
func (s Selector) present(g *stagehand.Game) (*stagehand.Locator, error) {
	if s.all(g).Count() == 0 {
		return nil, s.notFound(g)
	}
	return s.first(g), nil
}

// pointed locates the match that pointer input goes to, and counts the matches.
// An item, such as a menu's entry, counts only if no node matches.
func (s Selector) pointed(g *stagehand.Game) (*stagehand.Locator, int, error) {
	if n := s.all(g).Count(); n > 0 {
		return s.all(g).Likeliest(), n, nil
	}
	n, items := 0, g.Find(string(s))
	if parts, _ := selector.Parse(string(s)); parts[len(parts)-1].Kind != selector.Class {
		n = items.Count()
	}
	if n == 0 {
		return nil, 0, s.notFound(g)
	}
	return items.Likeliest(), n, nil
}

// notFound has the library word the failure, with what comes nearest.
func (s Selector) notFound(g *stagehand.Game) error {
	s.first(g).Get("name")
	return failure.NodeNotFound.Errorf("no node matched a moment ago")
}

type target struct {
	Selector Selector `json:"selector" need:"" doc:"Such as text:Start, name:Player, class:Button, group:enemies or /root/Main, joined by >>. The first match is used."`
}

// An xy is a point of the game's screen, in the root viewport's coordinates.
type xy struct {
	X float64 `json:"x" need:""`
	Y float64 `json:"y" need:""`
}

func xyOf(v stagehand.Vector2) Fields { return Fields{"x": v.X, "y": v.Y} }

func (p xy) vector() stagehand.Vector2 { return stagehand.Vector2(p) }

func needOne(given bool, names string) error {
	if !given {
		return errors.New(names + " is required")
	}
	return nil
}
