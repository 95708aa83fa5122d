package stagehand

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/godot-stagehand/godot-stagehand/internal/explore"
	"github.com/godot-stagehand/godot-stagehand/internal/variant"
)

// A gameCopy is a game with counters, which began where the explored one stands.
type gameCopy struct {
	*copies
	in *Instance
	// failed is why it could not get there.
	failed *Error
	// kept are the agent's numbers for the invariants.
	kept      []int
	selectors map[named]string
}

type named struct {
	id   int64
	text string
}

func (c *gameCopy) prepare() *Error {
	err := c.in.Try(c.ctx, func(g *Game) {
		g.do("Explore()", func(o *op) { o.must("explore.prepare", c.x.rules) })
		for _, invariant := range c.x.invariants {
			subject := invariant.subject(g)
			g.do("Explore()", func(o *op) { c.kept = append(c.kept, o.startInvariant(subject, invariant.expression)) })
		}
	})
	if failed, _ := err.(*Error); failed != nil {
		return cmp.Or(badInvariant(failed), failed)
	}
	return nil
}

// badInvariant tells an error in the test's own expression from one in the game.
func badInvariant(failed *Error) *Error {
	if _, text, own := strings.Cut(failed.Reason, "gdscript://"); own && failed.Kind == ErrGame {
		_, text, _ = strings.Cut(text, ": ")
		return failure(ErrInvalid, "an invariant cannot be evaluated: %s", text)
	}
	return nil
}

func (c *gameCopy) Close() {
	c.in.config.hangTimeout = c.x.launched.hangTimeout
	c.work.Go(func() { c.in.Close() }) // What a game raises as it is closed is no step's fault.
}

func (c *gameCopy) Play(step explore.Step) (explore.Outcome, error) {
	return c.after(func(g *Game) { g.play(step) })
}

// after calls play, and judges what came of it.
func (c *gameCopy) after(play func(*Game)) (outcome explore.Outcome, _ error) {
	from := c.in.run.frame
	failed, _ := c.in.Try(c.ctx, play).(*Error)
	outcome.Frames = c.in.run.frame - from
	if outcome.Refused = failed != nil && isRefusal(failed); failed == nil || outcome.Refused {
		failed, _ = c.in.Try(c.ctx, func(g *Game) { c.judge(g, from, &outcome) }).(*Error)
	}
	switch {
	case failed == nil:
	case c.ctx.Err() != nil:
		return outcome, caused(ErrCanceled, context.Cause(c.ctx))
	case failed.Kind == ErrQuit:
		outcome.Quit = true
	case badInvariant(failed) != nil:
		return outcome, badInvariant(failed)
	case failed.Kind == ErrGame || failed.Kind == ErrCrash || failed.Kind == ErrHang:
		outcome.Fault = &explore.Fault{Key: faultKey(failed), Err: &fault{failed: failed}}
	default:
		return outcome, failed
	}
	return outcome, nil
}

// judge reads the counters and checks the invariants, after a step that began on frame from.
func (c *gameCopy) judge(g *Game, from int, outcome *explore.Outcome) {
	g.do("Explore()", func(o *op) {
		seen := o.ask("explore.reached", nil)
		if seen.Code == "networked" {
			o.fail(failure(ErrUnsupported, "the game began to use the network, where play at random could do harm").
				hint("Avoid what leads there").with("after", strings.Join(slices.DeleteFunc(slices.Clone(o.in.steps), func(name string) bool { return name == o.name }), "\n")))
		}
		o.check(ErrInternal, variant.Into(seen.Value, &outcome.Reached))
		for i, index := range c.kept {
			seen := o.ask("invariants.report", args{"index": index})
			c.x.matched[i] = c.x.matched[i] || seen.Code != "not_found"
			if failed := invariantFailure(seen, c.x.invariants[i].expression); failed != nil && failed.Kind != ErrAssertion {
				o.fail(failed)
			} else if failed != nil {
				outcome.Frames = seen.Count - from
				outcome.Fault = &explore.Fault{Key: fmt.Sprint("invariant ", i), Err: &fault{failed: failed, invariant: &c.x.invariants[i]}}
				return
			}
		}
	})
	for i, check := range c.x.checks {
		if outcome.Fault != nil {
			return
		}
		frame := c.in.run.frame
		if failed, _ := g.Try(c.ctx, func(g *Game) { g.check(check) }).(*Error); failed != nil && c.ctx.Err() != nil {
			g.report(failed)
		} else if failed != nil {
			outcome.Fault = &explore.Fault{Key: fmt.Sprint("check ", i), Err: &fault{failed: failed, check: check}}
		} else if c.in.run.frame != frame {
			g.report(failure(ErrInvalid, "the function of InvariantFunc ran frames").hint("it must only read; use Within(0) in an expectation"))
		}
	}
}

// check fails if the function of an InvariantFunc does.
func (g *Game) check(check func(*Game) error) {
	if err := check(g); err != nil {
		g.do("InvariantFunc()", func(o *op) { o.fail(caused(ErrAssertion, err)) })
	}
}

func (c *gameCopy) Look() (screen explore.Screen, _ error) {
	// The agent may be compiling its scripts, which is no hang of the game's.
	defer func(hasty config) { c.in.config = hasty }(c.in.config)
	c.in.config.hangTimeout = c.x.launched.hangTimeout
	err := c.in.Try(c.ctx, func(g *Game) {
		g.do("Explore()", func(o *op) {
			o.check(ErrInternal, variant.IntoPartial(o.must("explore.look", nil).Value, &screen))
			if slices.ContainsFunc(screen.Controls, func(n explore.Control) bool { return c.selectors[named{n.ID, n.Text}] == "" }) {
				c.name(o, screen.Controls)
			}
		})
	})
	for i, control := range screen.Controls {
		screen.Controls[i].Selector = c.selectors[named{control.ID, control.Text}]
	}
	return screen, err
}

// name finds selectors for controls. It lists the whole tree, so they are kept.
func (c *gameCopy) name(o *op, controls []explore.Control) {
	var tree struct {
		Nodes []momentNode
		IDs   []int64 `json:"ids"`
	}
	o.check(ErrInternal, variant.IntoPartial(o.must("explore.names", nil).Value, &tree))
	byID := map[int64]string{}
	for i, selector := range suggestSelectors(tree.Nodes) {
		byID[tree.IDs[i]] = selector
	}
	for _, control := range controls {
		c.selectors[named{control.ID, control.Text}] = cmp.Or(byID[control.ID], control.Path)
	}
}

// play makes the calls that [explore.Step.Go] writes.
func (g *Game) play(s explore.Step) {
	switch s.Verb {
	case explore.Wait:
		g.Advance(s.Duration())
	case explore.Action:
		if s.Text != "" {
			g.ActionDown(s.Text)
		}
		if s.Frames > 0 {
			g.Hold(s.Target, s.Duration())
		} else {
			g.PressAction(s.Target)
		}
		if s.Text != "" {
			g.ActionUp(s.Text)
		}
	case explore.Key:
		if s.Frames > 0 {
			g.KeyDown(s.Target).Advance(s.Duration()).KeyUp(s.Target)
		} else {
			g.PressKey(s.Target)
		}
	case explore.Click:
		g.Find(s.Target).Click()
	case explore.ClickAt:
		g.ClickAt(s.X, s.Y)
	case explore.Fill:
		g.Find(s.Target).Fill(s.Text)
	case explore.Select:
		g.Find(s.Target).Select(s.Text)
	case explore.SlideTo:
		g.Find(s.Target).SlideTo(s.X)
	}
}
