package stagehand

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/godot-stagehand/godot-stagehand/internal/suggest"
	"github.com/godot-stagehand/godot-stagehand/internal/variant"
)

const (
	maxSamples  = 10_000
	maxSampling = time.Hour
)

var engineMonitors = strings.Fields(`TIME_FPS TIME_PROCESS TIME_PHYSICS_PROCESS TIME_NAVIGATION_PROCESS
	MEMORY_STATIC MEMORY_STATIC_MAX MEMORY_MESSAGE_BUFFER_MAX
	OBJECT_COUNT OBJECT_RESOURCE_COUNT OBJECT_NODE_COUNT OBJECT_ORPHAN_NODE_COUNT
	RENDER_TOTAL_OBJECTS_IN_FRAME RENDER_TOTAL_PRIMITIVES_IN_FRAME RENDER_TOTAL_DRAW_CALLS_IN_FRAME
	RENDER_VIDEO_MEM_USED RENDER_TEXTURE_MEM_USED RENDER_BUFFER_MEM_USED
	PHYSICS_2D_ACTIVE_OBJECTS PHYSICS_2D_COLLISION_PAIRS PHYSICS_2D_ISLAND_COUNT
	PHYSICS_3D_ACTIVE_OBJECTS PHYSICS_3D_COLLISION_PAIRS PHYSICS_3D_ISLAND_COUNT AUDIO_OUTPUT_LATENCY`)

// Sampling says when monitors are read. Its zero value takes one sample.
type Sampling struct {
	// WarmUp passes before anything is measured.
	WarmUp time.Duration
	// Count is the number of samples, at most 10,000. Set it or Duration, not both.
	Count int
	// Duration takes a sample for each Interval in it.
	Duration time.Duration
	// Interval lies between two samples. It is at least a frame.
	Interval time.Duration
}

// Stats sum up the samples of one monitor, in its own unit: seconds, bytes or a
// count. Median and P95 are by nearest rank.
type Stats struct {
	Count  int     `json:"sample_count"`
	Min    float64 `json:"min"`
	Max    float64 `json:"max"`
	Mean   float64 `json:"mean"`
	Median float64 `json:"median"`
	P95    float64 `json:"p95"`
}

// Performance is the result of [Game.Sample].
type Performance struct {
	Monitors    map[string]Stats
	Environment Environment
}

// An Environment is what a game's figures depend on, besides the game.
type Environment struct {
	EngineVersion string `json:"engine_version"`
	// RenderMode is the rendering method, such as "forward_plus", or "headless".
	RenderMode    string `json:"render_mode"`
	DisplayServer string `json:"display_server"`
	Headless      bool   `json:"headless"`
	Platform      string `json:"platform"`
	// Adapter is the GPU. One named llvmpipe draws in software, far more slowly.
	Adapter string `json:"adapter,omitempty"`
}

// A rig is what the agent's performance.environment gives.
type rig struct {
	Environment
	Debug, Silent bool
	Physics3D     string
	Custom        []string
}

func (o *op) rig() (r rig) {
	o.check(ErrInternal, variant.IntoPartial(o.must("performance.environment", nil).Value, &r))
	if r.RenderMode = "headless"; !r.Headless {
		r.RenderMode = o.must("screen.renderer", nil).Value.(string)
	}
	return r
}

// refuse says why a monitor cannot be read. Godot reads 0 for each of these,
// which would pass any upper limit.
func (r rig) refuse(monitor string) *Error {
	starts := func(prefix string) bool { return strings.HasPrefix(monitor, prefix) }
	switch {
	case slices.Contains(r.Custom, monitor):
	case !slices.Contains(engineMonitors, monitor):
		return failure(ErrUnknown, "there is no monitor %q", monitor).hint(suggest.Hint(monitor, slices.Concat(engineMonitors, r.Custom)))
	case r.Headless && starts("RENDER_"):
		return failure(ErrUnsupported, "a headless game draws nothing, so it has no %s", monitor).hint("launch it without Headless()")
	case !r.Debug && (starts("MEMORY_STATIC") || monitor == "OBJECT_ORPHAN_NODE_COUNT"):
		return failure(ErrUnsupported, "a release build does not keep %s", monitor).hint("use a debug export")
	case starts("PHYSICS_3D_") && strings.Contains(r.Physics3D, "Jolt"):
		return failure(ErrUnsupported, "Jolt Physics does not keep %s", monitor)
	case r.Silent && starts("AUDIO_"):
		return failure(ErrUnsupported, "the game's audio driver does not report %s", monitor)
	}
	return nil
}

// Sample reads Godot's performance monitors, named as in its Performance class
// ("TIME_PROCESS") or as the game added them. It advances frames, no faster
// than real time, and draws them in full if a monitor depends on that. One
// sample of counts or memory takes no frames. It fails for a monitor that this
// run cannot measure, such as draw calls in a headless game.
func (g *Game) Sample(when Sampling, monitors ...string) (p Performance) {
	g.t.Helper()
	g.do(fmt.Sprintf("Sample(%s)", suggest.Quoted(monitors)), func(o *op) { p = o.sample(when, monitors) })
	return p
}

// CanSample returns why [Game.Sample] would refuse a monitor, or nil. It takes no frames.
func (g *Game) CanSample(monitor string) (err error) {
	g.t.Helper()
	g.do(fmt.Sprintf("CanSample(%q)", monitor), func(o *op) {
		if refused := o.rig().refuse(monitor); refused != nil {
			refused.Op, err = o.name, refused
		}
	})
	return err
}

func (o *op) sample(when Sampling, monitors []string) Performance {
	o.require(len(monitors) > 0, "no monitor is named")
	count, r := o.sampleCount(when), o.rig()
	monitors = slices.Compact(slices.Sorted(slices.Values(monitors)))
	var leadFrames int
	var lead time.Duration
	draw := false
	for _, monitor := range monitors {
		if refused := r.refuse(monitor); refused != nil {
			o.fail(refused)
		}
		switch {
		case monitor == "TIME_FPS": // A rate needs some frames to count.
			leadFrames, draw = 15, true
		case monitor == "TIME_NAVIGATION_PROCESS": // Only the engine can time it, once a second.
			leadFrames, lead = max(leadFrames, 1), 1100*time.Millisecond
		case monitor == "TIME_PHYSICS_PROCESS":
			leadFrames = max(leadFrames, 4)
		case monitor == "TIME_PROCESS", strings.HasPrefix(monitor, "RENDER_"): // The first full draws catch up.
			leadFrames, draw = max(leadFrames, 4), true
		}
	}
	id := args{"id": o.must("performance.start", args{
		"names": monitors, "count": count, "draw": draw, "lead_frames": leadFrames,
		"lead": o.agentTime(lead), "warm_up": o.agentTime(when.WarmUp), "interval": o.agentTime(when.Interval),
	}).Value}
	o.deferred = append(o.deferred, func() { o.ask("performance.stop", id) })
	seen := o.must("performance.samples", id)
	b := o.budgetOf(span{frames: math.MaxInt32})
	for b.pacedFrom = 0; seen.Value == nil; {
		seen, _ = o.advance(b, request{op: "performance.samples", args: id})
	}
	raw, _ := seen.Value.(variant.PackedByteArray)
	values := make([]float64, count*len(monitors))
	if _, err := binary.Decode(raw, binary.LittleEndian, values); err != nil {
		o.fail(failure(ErrInternal, "the sampling was interrupted"))
	}
	p := Performance{map[string]Stats{}, r.Environment}
	for i, monitor := range monitors {
		stats := statsOf(values[i*count:][:count])
		o.require(!math.IsNaN(stats.Mean) && !math.IsInf(stats.Mean, 0), "the monitor %q gave something other than a finite number", monitor)
		p.Monitors[monitor], o.saw = stats, append(o.saw, monitor+": "+stats.String())
	}
	return p
}

func (o *op) sampleCount(when Sampling) int {
	o.require(min(when.WarmUp, when.Duration, when.Interval) >= 0 && when.Count >= 0, "the sampling has a negative field: %+v", when)
	o.require(when.Count == 0 || when.Duration == 0, "the sampling has both a count and a duration")
	interval := cmp.Or(when.Interval, time.Second/frameRate)
	count := max(1, when.Count, int(when.Duration/interval))
	o.require(count <= maxSamples, "%d samples are above the limit of 10,000; take fewer, or lengthen the interval", count)
	o.require(when.WarmUp.Seconds()+float64(count)*interval.Seconds() <= maxSampling.Seconds(), "the sampling would take longer than the limit of an hour")
	return count
}

// agentTime gives game time in frames in lockstep, and in microseconds otherwise.
func (o *op) agentTime(d time.Duration) int64 {
	if o.in.config.realTime {
		return d.Microseconds()
	}
	return int64(o.spanOf(d).frames)
}

func statsOf(samples []float64) Stats {
	slices.Sort(samples)
	n, above := len(samples), 0.0
	for _, sample := range samples {
		above += sample - samples[0] // So the mean of equal samples is exactly that sample.
	}
	rank := func(percent int) float64 { return samples[(n*percent+99)/100-1] }
	return Stats{n, samples[0], samples[n-1], samples[0] + above/float64(n), rank(50), rank(95)}
}

// String gives the figures on one line.
func (s Stats) String() string {
	return fmt.Sprintf("min %s, median %s, mean %s, p95 %s, max %s in %s",
		figure(s.Min), figure(s.Median), figure(s.Mean), figure(s.P95), figure(s.Max), plural(s.Count, "sample", "samples"))
}

// figure writes a number to a millionth, without an exponent.
func figure(n float64) string {
	return strings.TrimSuffix(strings.TrimRight(fmt.Sprintf("%.6f", n), "0"), ".")
}
