package stagehand_test

import (
	"context"
	"errors"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	. "github.com/godot-stagehand/godot-stagehand/stagehand"
)

func TestACrashSaysWhatHappened(t *testing.T) {
	bothWays(t, "faults", func(t *testing.T, game *Game) {
		game.PressKey("A").Find("name:Main").Set("in_process", "crash")
		fails(t, game, ErrCrash, func(g *Game) { g.Step(10) }, "signal 4 SIGILL", "crash (res://main.gd:70)", "last words", `PressKey("A")`)
		fails(t, game, ErrCrash, func(g *Game) { g.Eval("1") }, "crashed")
		assert.Equal(t, 1, game.Restart().Frame())
	})
}

func TestAnEndlessLoopSaysWhereItIs(t *testing.T) {
	const stuck = "stuck in endless_loop (res://main.gd:65)"
	bothWays(t, "faults", func(t *testing.T, game *Game) {
		game.Find("name:Main").Set("in_process", "endless_loop")
		fails(t, game, ErrHang, func(g *Game) { g.Step(10) }, stuck)
	}, HangTimeout(3*time.Second))
	refused(t, "../testdata/faults", ErrHang, stuck, Headless(), HangTimeout(3*time.Second), Args("endless_loop"))
}

func TestASlowDrawIsNotAHang(t *testing.T) {
	t.Parallel()
	game := drawn(t, "faults", HangTimeout(3*time.Second))
	game.Eval("RenderingServer.frame_post_draw.connect(OS.delay_msec.bind(4000), CONNECT_ONE_SHOT)")
	assert.Equal(t, 2, game.Step(1).Frame())

	// Forward+ and Mobile also draw unasked, as here, while they have resources to process.
	game.Eval("RenderingServer.set_render_loop_enabled(true)")
	game.Eval("RenderingServer.frame_pre_draw.connect(OS.delay_msec.bind(4000), CONNECT_ONE_SHOT)")
	assert.Equal(t, 3, game.Step(1).Frame())
	fails(t, game, ErrHang, func(g *Game) { g.Eval("OS.delay_msec(60000)") })
}

func TestAQuitIsReportedOrExpected(t *testing.T) {
	t.Parallel()
	game := headless(t, "faults", brief)
	quit := func(g *Game) func() {
		return func() { g.Find("name:Main").Set("in_process", "quit"); g.PressKey("A").Step(100) }
	}
	fails(t, game, ErrAssertion, func(g *Game) { g.Expect().ToQuit(0, nil) }, "did not quit")
	fails(t, game, ErrQuit, func(g *Game) { quit(g)() }, "quit on frame 20 with exit code 3")
	game.Restart().Expect().ToQuit(3, quit(game))
	fails(t, game.Restart(), ErrAssertion, func(g *Game) { g.Expect().ToQuit(0, quit(g)) }, "exit code 3, want 0")
	game.Restart().CloseWindow().Expect().ToQuit(0, nil)
}

func TestErrorsOnEveryFrameAreFoldedAndBounded(t *testing.T) {
	t.Parallel()
	game := headless(t, "faults", AllowErrors("unreadable", "flood"))
	game.Find("name:Main").Set("in_process", "pushed_error")
	game.Step(5000).Find("name:Main").Set("in_process", "flood")
	game.Step(500)
	failed := fails(t, game, ErrNotFound, func(g *Game) { g.Find("name:None").Text() }, "unreadable (5000 times)")
	assert.Less(t, strings.Count(failed.Error(), "\n"), 15)
	fails(t, game, ErrGame, func(g *Game) { g.Find("name:Main").Call("null_access") }, "res://main.gd:24")
}

func TestMisuseGetsAClearMessage(t *testing.T) {
	t.Parallel()
	game := headless(t, "faults")
	var kept *Locator
	t.Run("ends", func(t *testing.T) { kept = game.For(t).Find("name:Main") })
	assert.ErrorContains(t, func() (err error) {
		defer func() { err, _ = recover().(error) }()
		kept.Count()
		return nil
	}(), "used after its test")

	// Whichever call comes second is refused, and then ends the other.
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var both sync.WaitGroup
	var errs [2]error
	for i := range errs {
		both.Go(func() {
			defer cancel()
			errs[i] = game.Try(ctx, func(g *Game) { g.Advance(1000 * time.Hour) })
		})
	}
	both.Wait()
	assert.ErrorContains(t, errors.Join(errs[:]...), "two goroutines at once")
}
