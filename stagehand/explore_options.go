package stagehand

import (
	"fmt"
	"time"
)

// An ExploreOption changes how [Game.Explore] plays.
type ExploreOption func(*exploring)

type exploring struct {
	budget                 time.Duration
	avoided, actions, keys []string
	invariants             []invariant
	checks                 []func(*Game) error
	progress               func(Exploration)
}

type invariant struct{ selector, expression string }

func (i invariant) subject(g *Game) *Locator {
	if i.selector == "" {
		return g.root()
	}
	return g.Find(i.selector)
}

// ExploreFor sets how much game time is played. The default is 5 minutes. Each
// start of a further game counts as 5 s.
func ExploreFor(d time.Duration) ExploreOption { return func(e *exploring) { e.budget = d } }

// Avoid keeps the player off the nodes and items that match, and off what is inside them.
func Avoid(selectors ...string) ExploreOption {
	return func(e *exploring) { e.avoided = append(e.avoided, selectors...) }
}

// AvoidActions keeps the player from pressing these actions, and their keys.
func AvoidActions(actions ...string) ExploreOption {
	return func(e *exploring) { e.actions = append(e.actions, actions...) }
}

// AvoidKeys keeps the player from pressing these keys.
func AvoidKeys(keys ...string) ExploreOption {
	return func(e *exploring) { e.keys = append(e.keys, keys...) }
}

// Invariant makes it a fault if an expression is false of any match of a
// selector at the end of any frame, as [Expectation.ToKeep] does. An empty
// selector stands for the root, from which the autoloads can be read.
func Invariant(selector, expression string) ExploreOption {
	return func(e *exploring) { e.invariants = append(e.invariants, invariant{selector, expression}) }
}

// InvariantFunc makes it a fault if check returns an error, or fails on the game
// that it is given, after any step. It must only read that game.
func InvariantFunc(check func(*Game) error) ExploreOption {
	return func(e *exploring) { e.checks = append(e.checks, check) }
}

// OnProgress calls tell after each step, with what has been played so far.
func OnProgress(tell func(Exploration)) ExploreOption {
	return func(e *exploring) { e.progress = tell }
}

// An Exploration says how much [Game.Explore] has played.
type Exploration struct {
	Steps, Games, Screens int
	GameTime              time.Duration
	// Lines is how many of the scripts' AllLines have run.
	Lines, AllLines int
	// Done is the share of the budget that is spent, from 0 to 1.
	Done float64
	// Shrinking is true once a fault has been found.
	Shrinking bool
}

// String returns the figures in one line.
func (e Exploration) String() string {
	return fmt.Sprintf("%s and %v of game time in %s; %s, %d of %d lines", plural(e.Steps, "step", "steps"), e.GameTime.Round(time.Second),
		plural(e.Games, "game", "games"), plural(e.Screens, "screen", "screens"), e.Lines, e.AllLines)
}
