package mcp

import (
	"cmp"
	"encoding/json"
	"fmt"
	"time"

	"github.com/godot-stagehand/godot-stagehand/internal/failure"
	"github.com/godot-stagehand/godot-stagehand/internal/gametime"
	"github.com/godot-stagehand/godot-stagehand/internal/param"
	"github.com/godot-stagehand/godot-stagehand/stagehand"
)

type waiting struct {
	Timeout param.Milliseconds `json:"timeout_ms" default:"10000" range:"1..60000" doc:"In game time."`
	Poll    param.Milliseconds `json:"poll_interval_ms" default:"100" range:"10..5000" flag:"poll-ms" doc:"Has no effect: every frame is checked."`
}

type waitNodeArgs struct {
	Selector Selector `json:"selector" need:""`
	State    string   `json:"state" default:"exists" enum:"exists,visible,removed"`
	waiting
}

type waitPropertyArgs struct {
	propertyArgs
	Operator string          `json:"operator" need:"" enum:"equals,not_equals,greater_than,less_than,contains,exists"`
	Expected json.RawMessage `json:"expected_value" flag:"expected" doc:"Needed unless the operator is exists."`
	waiting
}

func (a waitPropertyArgs) Check() error {
	return needOne(a.Operator == "exists" || a.Expected != nil, "expected_value")
}

type waitSignalArgs struct {
	target
	Signal  string             `json:"signal_name" need:""`
	Timeout param.Milliseconds `json:"timeout_ms" default:"5000" range:"1..60000" doc:"In game time."`
}

type sleepArgs struct {
	Duration param.Milliseconds `json:"duration_ms" need:"" range:"1..3600000"`
}

var waitOperations = []Operation{
	OnInstance(Operation{Tool: "godot_wait_for_node", Action: "wait_for_node", Command: "wait node <selector>", Tier: Reads, Doc: "Wait until a node exists, is visible or is gone."}, waitForNode),

	OnInstance(Operation{Tool: "godot_wait_for_property", Action: "wait_for_property", Command: "wait property <selector> <property>", Tier: Reads, Doc: "Wait until a property meets a condition."}, waitForProperty),

	OnInstance(Operation{Tool: "godot_wait_for_signal", Action: "wait_for_signal", Command: "wait signal <selector> <signal_name>", Method: "wait_signal", Tier: Reads, Doc: "Wait for the next emission of a signal."}, waitForSignal),

	OnGame(Operation{Action: "sleep", Tier: Reads, Doc: "Let game time pass."},
		func(c *Call, g *stagehand.Game, a sleepArgs) (any, error) {
			c.Allow(a.Duration.Duration())
			g.Advance(a.Duration.Duration())
			return nil, nil
		}),
}

// until calls wait until it returns true or the time is up. It does so in short
// stretches, since another call may be needed for the wait to end.
func (c *Call) until(limit param.Milliseconds, wait func(*stagehand.Game, time.Duration) bool) (met bool, err error) {
	left, stretch := limit.Duration(), gametime.Of(1)
	lockstep, end := c.Info().Lockstep, time.Now().Add(left)
	if c.Allow(left); !c.Session.serving {
		stretch = left
	} else if lockstep {
		stretch = 250 * time.Millisecond
	}
	for left > 0 && !met && err == nil {
		c.Progress((limit.Duration() - left).Seconds(), limit.Duration().Seconds(), "waiting")
		err = c.Try(func(g *stagehand.Game) { met = wait(g, min(left, stretch)) })
		if left -= stretch; !lockstep {
			left = time.Until(end)
		}
	}
	return met, err
}

func expired(s Selector, limit param.Milliseconds, format string, args ...any) error {
	failed := failure.TimedOut.Errorf("waited %d ms for %s", limit, fmt.Sprintf(format, args...))
	failed.Selector, failed.Next = string(s), "check the selector and the condition, or raise timeout_ms"
	return failed
}

func waitForNode(c *Call, a waitNodeArgs) (any, error) {
	pick, what, matched := (*stagehand.Locator).First, stagehand.Inspection{}, 0
	if a.State == "visible" { // Only this has to look at every match, on every frame.
		pick, what = (*stagehand.Locator).Likeliest, stagehand.Inspection{Limit: 1, Accessibility: true}
	}
	met, err := c.until(a.Timeout, func(g *stagehand.Game, d time.Duration) bool {
		return pick(a.Selector.all(g)).Await(d, what, func(nodes []*stagehand.NodeInfo, matches int) bool {
			matched = matches
			return (matches == 0) == (a.State == "removed") && (len(nodes) == 0 || !nodes[0].Accessibility.State["hidden"])
		})
	})
	if err == nil && !met {
		seen := "nothing matches"
		if matched > 0 {
			seen = map[string]string{"visible": "it is hidden", "removed": "it is still there"}[a.State]
		}
		err = expired(a.Selector, a.Timeout, "the state %q, and %s", a.State, seen)
	}
	facts := map[string]Fields{"exists": {"found": true}, "visible": {"found": true, "visible": true}, "removed": {"removed": true}}[a.State]
	return orNothing(merged(facts, Fields{"success": true, "message": fmt.Sprintf("%s reached the state %q", a.Selector, a.State)}), err)
}

func waitForProperty(c *Call, a waitPropertyArgs) (any, error) {
	if err := a.guard(); err != nil {
		return nil, err
	}
	metadata, last := "metadata/"+a.Property, ""
	var refused error
	met, err := c.until(a.Timeout, func(g *stagehand.Game, d time.Duration) bool {
		return a.Selector.first(g).Await(d, stagehand.Inspection{Limit: 1, Properties: []string{a.Property, metadata}, Nulls: true}, func(nodes []*stagehand.NodeInfo, _ int) bool {
			if last = "no node matches"; len(nodes) == 0 {
				return false
			} else if refused = guardNodes(nodes); refused != nil {
				return true
			}
			value, has := nodes[0].Properties[a.Property]
			if !has {
				value, has = nodes[0].Properties[metadata]
			}
			actual, expected := plain(value), plain(a.Expected)
			if last = "it is " + shown(actual); !has {
				last = "the node has no such property"
			}
			if text, isText := expected.(string); isText && json.Valid([]byte(text)) && a.Operator != "contains" && value.Type() != "String" && value.Type() != "StringName" {
				expected = plain(json.RawMessage(text))
			}
			holds, _ := compare(a.Operator, actual, expected, asStored) // A value of the wrong type may yet change.
			return holds && has
		})
	})
	if err == nil && !met {
		err = expired(a.Selector, a.Timeout, "%s %s %s, and %s", a.Property, a.Operator, a.Expected, last)
	}
	return orNothing(Fields{"success": true, "found": true, "met_condition": true, "message": fmt.Sprintf("%s: %s", a.Property, last)}, cmp.Or(err, refused))
}

func waitForSignal(c *Call, a waitSignalArgs) (any, error) {
	var watch *stagehand.Watch
	var events []stagehand.Event
	var missing error
	began, firstFrame := time.Now(), 0
	if err := c.Try(func(g *stagehand.Game) {
		var node *stagehand.Locator
		if node, missing = a.Selector.present(g); missing == nil {
			watch, firstFrame = node.Watch(a.Signal), g.Frame()
		}
	}); err != nil || missing != nil {
		return nil, cmp.Or(err, missing)
	}
	defer c.tidy(func(g *stagehand.Game) { g.StopWatch(watch) })
	met, err := c.until(a.Timeout, func(g *stagehand.Game, d time.Duration) bool {
		events = g.AwaitEvent(watch, d)
		return len(events) > 0
	})
	if err != nil || !met {
		return nil, cmp.Or(err, expired(a.Selector, a.Timeout, "the signal %q", a.Signal))
	}
	elapsed := time.Since(began)
	if c.Info().Lockstep {
		elapsed = gametime.Of(events[0].Frame - firstFrame)
	}
	return Fields{"received": true, "elapsed_ms": elapsed.Milliseconds(), "args": append([]stagehand.Value{}, events[0].Args...)}, nil
}
