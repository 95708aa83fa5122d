package mcp

import (
	"cmp"
	"time"

	"github.com/godot-stagehand/godot-stagehand/internal/failure"
	"github.com/godot-stagehand/godot-stagehand/internal/param"
	"github.com/godot-stagehand/godot-stagehand/stagehand"
)

type infoArgs struct {
	Wait param.Milliseconds `json:"wait_ready_ms" range:"0..60000" doc:"Wait this long for the game to say that it is ready, and fail if it does not."`
}

type diagnosticsArgs struct {
	After int `json:"after_frame" range:"0.." doc:"Leave out the lines up to this frame."`
	Lines int `json:"lines" default:"50" range:"0..500" doc:"How many of the last lines to give."`
}

type pauseArgs struct {
	Paused bool `json:"paused" default:"true" doc:"false lets it run again."`
}

type stepArgs struct {
	Frames int `json:"frames" default:"1" range:"1..216000" doc:"There are 60 in a second."`
}

type press struct {
	At       param.Milliseconds `json:"at_ms" range:"0..600000" doc:"When it begins."`
	Hold     param.Milliseconds `json:"hold_ms" default:"100" range:"0..600000"`
	Key      string             `json:"key" doc:"Such as Space or Ctrl+S."`
	Action   string             `json:"action"`
	Strength float64            `json:"strength" default:"1" range:"0..1"`
	Button   string             `json:"button" enum:"left,right,middle" doc:"Pressed where the mouse is."`
}

type sequenceArgs struct {
	Presses []press `json:"presses" need:"" doc:"Each has one of key, action and button. Different ones may overlap."`
}

var runOperations = []Operation{
	OnInstance(Operation{Tool: "godot_get_info", Command: "info", Tier: Reads, Doc: "Say which run of which game this is, and whether it is ready."}, runInfo),

	OnGame(Operation{Tool: "godot_get_diagnostics", Command: "diagnostics", Tier: Reads, Doc: "Get the game's errors and its last printed lines. Reading removes nothing, and works after a crash."},
		func(_ *Call, g *stagehand.Game, a diagnosticsArgs) (any, error) {
			return g.Diagnostics(a.After, a.Lines), nil
		}),

	OnGame(Operation{Tool: "godot_pause", Doc: "Stop time between calls, or let it run again. The game's own pause state is not touched."},
		func(c *Call, g *stagehand.Game, a pauseArgs) (any, error) {
			if a.Paused {
				g.Freeze()
			} else if g.Unfreeze(); c.Info().Lockstep {
				return nil, failure.NotSupported.Errorf("a game in lockstep runs only during calls; use godot_step")
			}
			return Fields{"paused": a.Paused, "frame": g.Frame()}, nil
		}),

	OnGame(Operation{Tool: "godot_step", Doc: "Run exactly this many frames. Use it on a game that is paused or in lockstep."},
		func(c *Call, g *stagehand.Game, a stepArgs) (any, error) {
			c.Allow(time.Duration(a.Frames) * time.Second / 30)
			return Fields{"frame": g.Step(a.Frames).Frame()}, nil
		}),

	OnGame(Operation{Tool: "godot_input_sequence", Command: "input sequence", Doc: "Play timed presses to their end. Nothing stays down, even after a failure."},
		func(c *Call, g *stagehand.Game, a sequenceArgs) (any, error) {
			var presses []stagehand.Press
			var length param.Milliseconds
			for _, p := range a.Presses {
				presses = append(presses, stagehand.Press{At: p.At.Duration(), For: p.Hold.Duration(), Key: p.Key, Action: p.Action, Strength: &p.Strength, Button: buttons[p.Button]})
				length = max(length, p.At+p.Hold)
			}
			c.Allow(length.Duration())
			return Fields{"success": true, "frame": g.Sequence(presses...).Frame()}, nil
		}),
}

func runInfo(c *Call, a infoArgs) (any, error) {
	var readiness stagehand.Readiness
	read := func(g *stagehand.Game) { readiness = g.Readiness() }
	ready, err := c.until(a.Wait, func(g *stagehand.Game, d time.Duration) bool {
		return g.Try(c, func(g *stagehand.Game) { g.Expect().Within(d).ToBeReady() }) == nil
	})
	if err = cmp.Or(err, c.Try(read)); err == nil && !ready && a.Wait > 0 {
		err = failure.TimedOut.Errorf(`the game did not call Engine.set_meta(&"stagehand_ready", true) in %d ms`, a.Wait)
	}
	return orNothing(struct {
		stagehand.Info
		stagehand.Readiness
	}{c.Info(), readiness}, err)
}
