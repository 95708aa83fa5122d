package mcp

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/godot-stagehand/godot-stagehand/internal/failure"
	"github.com/godot-stagehand/godot-stagehand/internal/param"
	"github.com/godot-stagehand/godot-stagehand/stagehand"
)

var defaultMonitors = []string{"TIME_FPS", "TIME_PROCESS", "TIME_PHYSICS_PROCESS", "MEMORY_STATIC", "OBJECT_COUNT", "RENDER_TOTAL_DRAW_CALLS_IN_FRAME"}

type monitorsArgs struct {
	Monitors []string `json:"monitors" doc:"Names from Godot's Performance class, such as TIME_FPS or OBJECT_NODE_COUNT, or the game's custom monitors. The default is six common ones."`
}

type samplingArgs struct {
	Op        string             `json:"op" default:"lte" enum:"lt,lte,gt,gte,eq"`
	Statistic string             `json:"statistic" default:"mean" enum:"min,max,mean,median,p95"`
	WarmUp    param.Milliseconds `json:"warmup_ms" default:"0" range:"0..3600000"`
	Count     int                `json:"sample_count" range:"1..10000" doc:"The default is 1."`
	Interval  param.Milliseconds `json:"sample_interval_ms" default:"16" range:"0..3600000" doc:"At least a frame."`
	Duration  param.Milliseconds `json:"duration_ms" range:"0..3600000" doc:"Sample for this long, in place of sample_count."`
}

func (a samplingArgs) Check() error {
	if a.Count > 0 && a.Duration > 0 {
		return errors.New("give sample_count or duration_ms, not both")
	}
	return nil
}

type assertPerformanceArgs struct {
	Monitor   string  `json:"monitor" need:"" doc:"Such as TIME_PROCESS."`
	Threshold float64 `json:"threshold" need:"" doc:"In the monitor's own unit: seconds, bytes or a count."`
	samplingArgs
}

type performanceCommandArgs struct {
	monitorsArgs
	Assert    string   `json:"assert" doc:"Check this monitor against the threshold."`
	Threshold *float64 `json:"threshold"`
	samplingArgs
}

func (a performanceCommandArgs) Check() error {
	if (a.Assert == "") != (a.Threshold == nil) {
		return errors.New("--assert and --threshold go together")
	}
	return a.samplingArgs.Check()
}

type leakArgs struct {
	Action string `json:"action" need:"" enum:"start,check"`
	Name   string `json:"name" default:"default" doc:"Tells several checks apart."`
}

var performanceOperations = []Operation{
	OnGame(Operation{Tool: "godot_get_performance", Action: "get_performance", Tier: Reads,
		Doc: "Read performance monitors. Timing and drawing ones run a few frames. One that cannot be read is null, with the reason."}, getPerformance),

	OnGame(Operation{Tool: "godot_assert_performance", Action: "assert_performance", Tier: Reads,
		Doc: "Sample a monitor in real time, and compare a statistic of it with a threshold."}, assertPerformance),

	OnGame(Operation{Command: "performance", Tier: Reads, Doc: "Read performance monitors, or check one with --assert."},
		func(c *Call, g *stagehand.Game, a performanceCommandArgs) (any, error) {
			if a.Assert == "" {
				return getPerformance(c, g, a.monitorsArgs)
			}
			return assertPerformance(c, g, assertPerformanceArgs{a.Assert, *a.Threshold, a.samplingArgs})
		}),

	OnGame(Operation{Tool: "godot_check_leaks", Action: "check_leaks", Command: "leaks <action>", Tier: Reads,
		Doc: "Find leaked nodes: start, do something that should leave nothing behind, then check. It fails naming the kinds of node that grew, in the tree or orphaned."}, checkLeaks),
}

func getPerformance(_ *Call, g *stagehand.Game, a monitorsArgs) (any, error) {
	if len(a.Monitors) == 0 {
		a.Monitors = defaultMonitors
	}
	metrics, unavailable := Fields{}, Fields{}
	readable := slices.DeleteFunc(slices.Clone(a.Monitors), func(monitor string) bool {
		var why *stagehand.Error
		if errors.As(g.CanSample(monitor), &why) {
			metrics[monitor], unavailable[monitor] = nil, why.Reason
			if why.Hint != "" {
				unavailable[monitor] = why.Reason + "; " + failure.Advice(why.Hint)
			}
		}
		return why != nil
	})
	if len(readable) > 0 {
		for monitor, stats := range g.Sample(stagehand.Sampling{}, readable...).Monitors {
			metrics[monitor] = stats.Mean
		}
	}
	if len(unavailable) > 0 {
		return Fields{"metrics": metrics, "unavailable": unavailable}, nil
	}
	return Fields{"metrics": metrics}, nil
}

func assertPerformance(c *Call, g *stagehand.Game, a assertPerformanceArgs) (any, error) {
	when := stagehand.Sampling{WarmUp: a.WarmUp.Duration(), Count: a.Count, Duration: a.Duration.Duration(), Interval: a.Interval.Duration()}
	// On a slow machine a frame, and with it a sample, takes far longer than the interval.
	count := max(a.Count, int(a.Duration/cmp.Or(a.Interval, 16)))
	c.Allow(when.WarmUp + time.Duration(min(count, 10_000))*max(when.Interval, 200*time.Millisecond) + 2*time.Second)
	p := g.Sample(when, a.Monitor)
	comparison := map[string]string{"lt": "<", "lte": "<=", "gt": ">", "gte": ">=", "eq": "=="}[a.Op]
	value, err := p.Check(fmt.Sprintf("%s(%s) %s %v", a.Statistic, a.Monitor, comparison, a.Threshold))
	stats := p.Monitors[a.Monitor]
	result := Fields{
		"passed": err == nil, "monitor": a.Monitor, "value": value, "threshold": a.Threshold, "op": a.Op, "statistic": a.Statistic,
		"sample_count": stats.Count, "min": stats.Min, "max": stats.Max, "mean": stats.Mean, "median": stats.Median, "p95": stats.P95,
		"environment": p.Environment,
	}
	if failed, ok := errors.AsType[*stagehand.Error](err); ok && failed.Kind == stagehand.ErrAssertion {
		result["message"] = failed.Reason
		return result, failure.Assertion.Errorf("%s", failed.Reason)
	}
	return orNothing(result, err)
}

func checkLeaks(_ *Call, g *stagehand.Game, a leakArgs) (any, error) {
	if a.Action == "start" {
		return Fields{"started": a.Name, "frame": g.StartLeakCheck(a.Name).Frame()}, nil
	}
	leaks := g.Leaks(a.Name)
	result := struct {
		Passed bool `json:"passed"`
		stagehand.Leaks
	}{leaks.Count == 0, leaks}
	if !result.Passed {
		return result, failure.Assertion.Errorf("nodes have leaked:\n%v", leaks)
	}
	return result, nil
}
