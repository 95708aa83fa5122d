package stagehand

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/godot-stagehand/godot-stagehand/internal/suggest"
)

// A limit is a bound on a statistic of a monitor, as in "p95(TIME_PROCESS) <= 16ms".
type limit struct {
	statistic, monitor, comparison string
	threshold                      float64
}

var limitSyntax = regexp.MustCompile(`^\s*(?:(\w+)\(\s*(.+?)\s*\)|(.+?))\s*(<=|>=|==|<|>)\s*(\S+)\s*$`)

func parseLimit(text string) (limit, *Error) {
	m := limitSyntax.FindStringSubmatch(text)
	if m == nil {
		return limit{}, failure(ErrInvalid, "%q is not a limit", text).hint(`write one as "p95(TIME_PROCESS) <= 16ms" or "min(TIME_FPS) >= 55"`)
	}
	l := limit{statistic: cmp.Or(m[1], "mean"), monitor: m[2] + m[3], comparison: m[4]}
	if _, known := (Stats{}).named()[l.statistic]; !known {
		return l, failure(ErrInvalid, "there is no statistic %q", l.statistic).hint("there are min, max, mean, median and p95")
	}
	var err error
	if l.threshold, err = strconv.ParseFloat(m[5], 64); err != nil && (strings.HasSuffix(l.monitor, "_PROCESS") || strings.HasSuffix(l.monitor, "_LATENCY")) {
		var d time.Duration
		d, err = time.ParseDuration(m[5])
		l.threshold = d.Seconds()
	}
	if err != nil || math.IsNaN(l.threshold) || math.IsInf(l.threshold, 0) {
		return l, failure(ErrInvalid, "%q is not a threshold for %s", m[5], l.monitor)
	}
	return l, nil
}

func (s Stats) named() map[string]float64 {
	return map[string]float64{"min": s.Min, "max": s.Max, "mean": s.Mean, "median": s.Median, "p95": s.P95}
}

func (l limit) judge(p Performance) (float64, *Error) {
	stats, sampled := p.Monitors[l.monitor]
	if !sampled {
		return 0, failure(ErrInvalid, "the monitor %q was not sampled", l.monitor)
	}
	value := stats.named()[l.statistic]
	if order := [...]string{"<", "=", ">"}[1+cmp.Compare(value, l.threshold)]; strings.Contains(l.comparison, order) {
		return value, nil
	}
	return value, failure(ErrAssertion, "%s(%s) is %s, want %s %s", l.statistic, l.monitor, figure(value), l.comparison, figure(l.threshold)).
		with("samples", l.monitor+": "+stats.String())
}

// Check returns the statistic that a limit is about, and an [*Error] unless the
// limit holds. Limits are written as for [Expectation.ToPerform].
func (p Performance) Check(limit string) (value float64, err error) {
	l, failed := parseLimit(limit)
	if failed == nil {
		value, failed = l.judge(p)
	}
	if failed != nil {
		failed.Op = fmt.Sprintf("Check(%q)", limit)
		return value, failed
	}
	return value, nil
}

// ToPerform samples the game once, as [Game.Sample] does, and asserts limits on
// the min, max, mean, median or p95 of monitors. A bare monitor is its mean.
//
//	game.Expect().ToPerform(stagehand.Sampling{WarmUp: time.Second, Duration: 3 * time.Second},
//		"p95(TIME_PROCESS) <= 16ms", "max(RENDER_TOTAL_DRAW_CALLS_IN_FRAME) < 200")
func (e *Expectation) ToPerform(when Sampling, limits ...string) {
	e.subject.game.t.Helper()
	e.assertOnGame(fmt.Sprintf("ToPerform(%s)", suggest.Quoted(limits)), func(o *op) {
		e.requirePlain(o)
		o.require(e.within == nil, "the sampling says how long this takes, so Within does not apply")
		var parsed []limit
		var monitors []string
		for _, text := range limits {
			l, failed := parseLimit(text)
			if failed != nil {
				o.fail(failed)
			}
			parsed, monitors = append(parsed, l), append(monitors, l.monitor)
		}
		p := o.sample(when, monitors)
		var all *Error
		for _, l := range parsed {
			if _, failed := l.judge(p); all == nil {
				all = failed
			} else if failed != nil {
				all.Reason, all.Details = all.Reason+"\n"+failed.Reason, append(all.Details, failed.Details...)
			}
		}
		if all != nil {
			o.fail(all.with("drawn by", strings.TrimSuffix(p.Environment.RenderMode+", "+p.Environment.Adapter, ", ")))
		}
	})
}
