package stagehand_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/godot-stagehand/godot-stagehand/godotproc"
	. "github.com/godot-stagehand/godot-stagehand/stagehand"
)

const drawCalls = "RENDER_TOTAL_DRAW_CALLS_IN_FRAME"

func TestSampleStatistics(t *testing.T) {
	t.Parallel()
	game := headless(t, "understanding")
	p := game.Sample(Sampling{}, "OBJECT_NODE_COUNT")
	assert.Equal(t, 1, game.Frame(), "one sample of a count takes no frames")
	assert.EqualValues(t, game.Eval("get_tree().get_node_count()").Int(), p.Monitors["OBJECT_NODE_COUNT"].Mean)
	assert.Equal(t, "headless", p.Environment.RenderMode)

	game.Find("name:Main").Set("counter", 0)
	began := time.Now()
	p = game.Sample(Sampling{WarmUp: 100 * time.Millisecond, Count: 20, Interval: 33 * time.Millisecond}, "game/counter")
	assert.Equal(t, Stats{Count: 20, Min: 6, Max: 44, Mean: 25, Median: 24, P95: 42}, p.Monitors["game/counter"])
	assert.Greater(t, time.Since(began), 700*time.Millisecond, "the frames are paced")
	assert.Equal(t, 45, game.Frame())
	assert.Equal(t, 6, game.Sample(Sampling{Duration: 100 * time.Millisecond}, "OBJECT_COUNT").Monitors["OBJECT_COUNT"].Count)

	for limit, holds := range map[string]bool{
		"game/counter == 25": true, "p95(game/counter)<42": false, "p95(game/counter) <= 42": true, "min(game/counter) > 6": false,
		"max(game/counter) >= 44": true, "median(game/counter) == 25": false, "TIME_FPS < 1": false, "max(game/counter) < NaN": false,
	} {
		_, err := p.Check(limit)
		assert.Equal(t, holds, err == nil, "%s: %v", limit, err)
	}
}

func TestSampleTimesTheGameAndNotTheAgent(t *testing.T) {
	t.Parallel()
	for name, opts := range map[string][]Option{"lockstep": nil, "real time": {RealTime()}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			game := headless(t, "understanding", opts...)
			main := game.Find("name:Main")
			times := func() (fps, process, physics Stats) {
				m := game.Sample(Sampling{Count: 10}, "TIME_FPS", "TIME_PROCESS", "TIME_PHYSICS_PROCESS").Monitors
				return m["TIME_FPS"], m["TIME_PROCESS"], m["TIME_PHYSICS_PROCESS"]
			}
			_, idleProcess, idlePhysics := times()

			main.Call("add_body")
			main.Set("process_cost", 25_000).Set("physics_cost", 3000).Set("body_cost", 3000)
			fps, process, physics := times()
			assert.LessOrEqual(t, fps.Max, 33.0)
			assert.Positive(t, fps.Min)
			assert.GreaterOrEqual(t, process.Min, 0.025)
			assert.GreaterOrEqual(t, physics.Min, 0.006, "a tick includes the physics server's callbacks")
			assert.Less(t, idleProcess.Min, process.Min/5, "the wait for the next frame is not counted")
			assert.Less(t, idlePhysics.Min, physics.Min/2)

			main.Set("process_cost", 0).Set("spike", 30_000)
			game.Expect().ToPerform(Sampling{Count: 3, Interval: 200 * time.Millisecond}, "median(TIME_PROCESS) >= 30ms")
		})
	}
}

func TestSampleDrawsInFull(t *testing.T) {
	t.Parallel()
	game := drawn(t, "understanding")
	before := game.Sample(Sampling{}, drawCalls).Monitors[drawCalls].Max
	game.Find("name:Main").Call("add_polygons", 25)
	game.Step(5)
	after := game.Sample(Sampling{Count: 3}, drawCalls).Monitors[drawCalls]
	assert.Equal(t, before+25, after.Min)
	assert.Equal(t, before+25, after.Max)
	assert.True(t, game.Eval("RenderingServer.frame_post_draw.get_connections().is_empty()").Bool(), "frames are cheap again")
	t.Log(fails(t, game, ErrAssertion, func(g *Game) {
		g.Expect().ToPerform(Sampling{}, "max("+drawCalls+") < 25", "OBJECT_NODE_COUNT > 1", "TIME_PROCESS <= 0ms")
	}, drawCalls+") is ", "want < 25", "mean(TIME_PROCESS) is", "gl_compatibility"))

	game.Find("name:Main").Call("add_haze")
	m := game.Sample(Sampling{Count: 5}, "TIME_FPS", "TIME_PROCESS").Monitors
	if fps := m["TIME_FPS"].Max; fps < 30 { // On a GPU the haze costs too little to tell.
		assert.Greater(t, m["TIME_PROCESS"].Min, 0.1/fps, "every frame waits for its own pixels")
	}
}

func TestSampleLeavesOutTheAgentsBuffers(t *testing.T) {
	t.Parallel()
	engine, err := godotproc.FindEngine(t.Context(), "")
	require.NoError(t, err)
	alone := exec.CommandContext(t.Context(), engine.Path, "--headless", "--quit", "--path", copyProject(t, "understanding", "alone"), "--", "--report")
	alone.Env = append(os.Environ(), "XDG_DATA_HOME="+t.TempDir())
	output, err := alone.CombinedOutput()
	require.NoError(t, err, "%s", output)
	assert.NotContains(t, string(output), "ERROR", "a marker needs no agent")
	_, report, _ := strings.Cut(string(output), "memory ")
	var own float64
	_, err = fmt.Sscan(report, &own)
	require.NoError(t, err)
	sampled := headless(t, "understanding").Sample(Sampling{}, "MEMORY_STATIC").Monitors["MEMORY_STATIC"].Max
	assert.GreaterOrEqual(t, sampled, own)
	assert.Less(t, sampled, own+4<<20)
}

func TestSampleRefusesWhatItCannotMeasure(t *testing.T) {
	t.Parallel()
	project := copyProject(t, "understanding", "jolt")
	edit(t, filepath.Join(project, "project.godot"), func(s string) string { return s + "[physics]\n3d/physics_engine=\"Jolt Physics\"\n" })
	game := Launch(t, project, Headless())
	for _, tc := range []struct {
		when  Sampling
		limit string
		kind  Kind
		words string
	}{
		{Sampling{}, "TIME_FSP <= 100", ErrUnknown, `did you mean "TIME_FPS"`},
		{Sampling{}, drawCalls + " <= 100", ErrUnsupported, "headless"},
		{Sampling{}, "PHYSICS_3D_ACTIVE_OBJECTS <= 100", ErrUnsupported, "Jolt"},
		{Sampling{}, "AUDIO_OUTPUT_LATENCY <= 20ms", ErrUnsupported, "audio driver"},
		{Sampling{}, "game/word <= 100", ErrInvalid, "finite number"},
		{Sampling{}, "p99(TIME_FPS) <= 100", ErrInvalid, "p95"},
		{Sampling{}, "TIME_FPS", ErrInvalid, "not a limit"},
		{Sampling{}, "TIME_FPS > 16ms", ErrInvalid, "not a threshold"},
		{Sampling{Count: 2, Duration: time.Second}, "TIME_FPS > 1", ErrInvalid, "both"},
		{Sampling{Count: 10_001}, "TIME_FPS > 1", ErrInvalid, "10,000"},
		{Sampling{WarmUp: -1}, "TIME_FPS > 1", ErrInvalid, "negative"},
	} {
		fails(t, game, tc.kind, func(g *Game) { g.Expect().ToPerform(tc.when, tc.limit) }, tc.words)
	}
	fails(t, game, ErrInvalid, func(g *Game) { g.Expect().ToPerform(Sampling{}) }, "no monitor")
	fails(t, game, ErrInvalid, func(g *Game) { g.Expect().Not().ToPerform(Sampling{}, "TIME_FPS > 1") }, "Not")
	assert.ErrorIs(t, game.CanSample(drawCalls), ErrUnsupported)
	assert.NoError(t, game.CanSample("TIME_FPS"))
	assert.Equal(t, 1, game.Frame())
}

func TestLeaksAreNamed(t *testing.T) {
	t.Parallel()
	game := headless(t, "understanding", brief)
	main := game.Find("name:Main")
	game.Expect().ToLeakNoNodes(func() { game.ChangeScene("res://main.tscn") })
	game.Expect().ToLeakNoNodes(func() { main.Call("add_popup", 0.2) })
	t.Log(fails(t, game, ErrAssertion, func(g *Game) {
		g.Expect().ToLeakNoNodes(func() { main.Call("add_popup", -1) })
	}, "2 nodes have leaked", "1 Panel in the tree: /root/Main/Popup"))
	fails(t, game, ErrAssertion, func(g *Game) {
		g.Expect().Within(0).ToLeakNoNodes(func() { main.Call("drop_popup") })
	}, "1 Panel outside the tree: Popup", "0 orphans before")

	main.Call("add_popup", -1)
	game.StartLeakCheck("swap")
	main.Eval("$Popup.queue_free()")
	main.Call("add_body")
	leaks := game.Leaks("swap")
	assert.Less(t, leaks.NodesAfter, leaks.NodesBefore)
	require.Len(t, leaks.Leaked, 1, "freed nodes do not hide a leak")
	assert.Equal(t, "RigidBody2D", leaks.Leaked[0].Class)
	fails(t, game, ErrUnknown, func(g *Game) { g.Leaks("swop") }, `did you mean "swap"`)
}
