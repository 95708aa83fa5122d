package stagehand_test

import (
	"math"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/godot-stagehand/godot-stagehand/godotproc"
	"github.com/godot-stagehand/godot-stagehand/internal/addon"
	. "github.com/godot-stagehand/godot-stagehand/stagehand"
)

// builtWithAddon returns a copy of the fixture that has the addon, and builds its scene unasked.
func builtWithAddon(t *testing.T) string {
	dir := copyProject(t, "understanding", "game")
	edit(t, filepath.Join(dir, "main.gd"), func(s string) string { return s + "\n\nfunc _init() -> void:\n\tbuild_2d()\n\tEngine.max_fps = 60\n" })
	require.NoError(t, addon.Install(dir))
	return dir
}

func TestUnderstandingAnAttachedGame(t *testing.T) {
	t.Parallel()
	env := []string{enabled, anyPort, "STAGEHAND_AUTH_TOKEN=" + secret}
	game := startByHand(t, builtWithAddon(t), godotproc.Config{Display: godotproc.Private, Env: env}).awaitPort()
	first := connect(t, game.addr)
	var alone float64
	var watch int
	play(t, first, func(g *Game, main *Locator) {
		main.Set("process_cost", 25_000).Set("physics_cost", 2000)
		m := g.Sample(Sampling{Count: 3}, "TIME_FPS", "TIME_PROCESS", "TIME_PHYSICS_PROCESS", "MEMORY_STATIC", drawCalls).Monitors
		assert.LessOrEqual(t, m["TIME_FPS"].Max, 40.0)
		assert.GreaterOrEqual(t, m["TIME_PROCESS"].Min, 0.025)
		assert.GreaterOrEqual(t, m["TIME_PHYSICS_PROCESS"].Min, 0.002)
		assert.GreaterOrEqual(t, m[drawCalls].Min, 5.0)
		alone = m["MEMORY_STATIC"].Max
		main.Set("process_cost", 0).Set("physics_cost", 0)

		assert.Equal(t, []string{"Zone 40", "Wall 90", "Far 190"}, hitList(g.Ray(g.Find("name:Player"), g.Find("name:Far"), 0, 10)))
		assert.Equal(t, []string{"Close 80"}, hitList(g.Find("group:enemies").Near(Vector2{}, math.Inf(1), 1)))
		g.StartLeakCheck("").StartDashcam(Dashcam{Properties: []string{"health"}, Length: time.Minute}).Snapshot(Listing{})
		watch = g.Find("name:Far").WatchCondition("health == 1").ID()
	})
	play(t, connect(t, game.addr), func(g *Game, _ *Locator) {
		assert.InDelta(t, alone, g.Sample(Sampling{}, "MEMORY_STATIC").Monitors["MEMORY_STATIC"].Max, 8<<20, "a second client's buffers are left out too")
		g.StopWatch(g.WatchByID(watch)) // It is not this client's, so it goes on.
		g.Find("name:Far").Set("pace", Vector2{Y: 1}).Expect().Not().ToExist()
	})
	play(t, first, func(g *Game, _ *Locator) {
		assert.Equal(t, 3, g.Changes(0).RemovedCount)
		assert.Zero(t, g.Leaks("").Count)
		clip, events := g.Clip(), g.WatchByID(watch).Events()
		spans, err := clip.When("Far", "health == 1")
		require.NoError(t, err)
		require.Len(t, events, 1)
		require.Len(t, clip.Markers, 1)
		assert.Equal(t, []int{events[0].Frame, clip.Markers[0].Frame - 1}, []int{spans[0].From, spans[0].To}, "all three count frames alike")
		_, err = clip.Picture(clip.Last())
		assert.NoError(t, err)
		g.Quit()
	})
	assert.Zero(t, game.exitCode(time.Minute))
	assert.NotRegexp(t, `addons/stagehand|leaked|still in use`, game.Output())
}

func TestUnderstandingAReleaseExport(t *testing.T) {
	t.Parallel()
	game := Launch(t, export(t, builtWithAddon(t), "release", true))
	fails(t, game, ErrUnsupported, func(g *Game) { g.Expect().ToPerform(Sampling{}, "MEMORY_STATIC < 1") }, "release build")
	fails(t, game, ErrUnsupported, func(g *Game) { g.Expect().ToLeakNoNodes(func() {}) }, "release build")
	game.Expect().ToPerform(Sampling{}, drawCalls+" >= 5")
	clip := game.StartDashcam(Dashcam{}).Step(2).Clip()
	_, err := clip.Picture(clip.Last())
	assert.NoError(t, err)
}

func TestClientsKeepTheirOwnBaselinesAndWatches(t *testing.T) {
	t.Parallel()
	env := []string{enabled, anyPort, unsafe, "STAGEHAND_AUTH_TOKEN=" + secret}
	game := startByHand(t, builtWithAddon(t), godotproc.Config{Display: godotproc.Headless, Env: env}).awaitPort()
	first, second := connect(t, game.addr), connect(t, game.addr)
	start := func(g *Game, _ *Locator) { g.StartLeakCheck("level").Snapshot(Listing{}) }
	grewBy := func(nodes int) func(*Game, *Locator) {
		return func(g *Game, _ *Locator) {
			assert.Equal(t, nodes, g.Leaks("level").Count)
			assert.Equal(t, nodes, g.Changes(0).AddedCount)
		}
	}
	play(t, first, start)
	play(t, first, func(_ *Game, main *Locator) { main.Call("add_polygons", 2) })
	play(t, second, start)
	play(t, first, func(_ *Game, main *Locator) { main.Call("add_polygons", 1) })
	play(t, connect(t, game.addr), grewBy(1)) // As a command does, which has none of its own.
	play(t, first, grewBy(3))
	play(t, second, grewBy(1))

	play(t, first, func(g *Game, _ *Locator) {
		for i := range 16 {
			g.StartLeakCheck(strconv.Itoa(i))
		}
	})
	play(t, second, start)
	failure(t, first.Try(t.Context(), func(g *Game) { g.Leaks("level") }), ErrUnknown, "latest 16")

	play(t, second, func(_ *Game, main *Locator) { main.Watch("renamed") })
	require.NoError(t, second.Close())
	play(t, first, func(_ *Game, main *Locator) { main.Expect().ToSatisfy("renamed.get_connections().is_empty()") })
}
