package stagehand_test

import (
	"context"
	"fmt"
	"image/color"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/godot-stagehand/godot-stagehand/godotproc"
	. "github.com/godot-stagehand/godot-stagehand/stagehand"
)

func TestAttachedGameIsPlayed(t *testing.T) {
	t.Parallel()
	for name, display := range map[string]godotproc.Display{"drawn": godotproc.Private, "headless": godotproc.Headless} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			game := listening(t, display, unsafe, "STAGEHAND_INSTANCE_TOKEN=label")
			in := connect(t, game.addr)
			info := in.Info()
			assert.NotEmpty(t, info.Run)
			assert.Regexp(t, `^4\.\d+`, info.EngineVersion)
			assert.FileExists(t, filepath.Join(info.ProjectDir, "project.godot"))
			assert.Equal(t, Info{
				Run: info.Run, State: "connected", Addr: game.addr, PID: game.PID(), Project: "attach", EngineVersion: info.EngineVersion,
				AddonVersion: Version, UserDir: info.UserDir, ProjectDir: info.ProjectDir, InstanceToken: "label",
				Headless: display == godotproc.Headless, Unsafe: true,
			}, info)

			play(t, in, func(g *Game, main *Locator) {
				assert.DirExists(t, g.UserDir())
				went := main.Watch("went")
				g.Find("text:Go").Click().Click()
				went.Expect().ToHaveCount(2)
				assert.Equal(t, Vector2{X: 80, Y: 40}, main.Get("clicked_at").Vector2(), "what a script that polls the mouse saw")
				g.Find("name:Field").Fill("héllo").Expect().ToHaveText("héllo")
				g.ActionDown("jump")
				main.Expect().ToSatisfy(`"jump" in held`)
				g.ActionUp("jump")
				assert.Equal(t, "late", main.Call("after", 3, "late").String())

				g.MoveMouse(100, 200).Step(5)
				main.Set("travelled", Vector2{})
				g.MoveMouseBy(30, 10).Step(5)
				assert.Equal(t, Vector2{X: 30, Y: 10}, main.Get("travelled").Vector2(), "the real pointer's echo adds nothing")
				g.Find("text:Other").Hover()
				g.Step(5)
				assert.True(t, g.Find("text:Other").Call("is_hovered").Bool())

				if display == godotproc.Headless {
					fails(t, g, ErrUnsupported, func(g *Game) { g.Screenshot() })
				} else {
					g.Find("name:Patch").Set("color", Color{G: 1, A: 1})
					assert.Equal(t, color.NRGBA{G: 255, A: 255}, g.Screenshot().At(350, 250))
					assert.True(t, g.Eval("RenderingServer.render_loop_enabled").Bool())

					g.Find("name:Main").Call("use_native_windows")
					g.Find("text:Go").Click()
					g.Find("name:Native").Set("visible", true)
					fails(t, g, ErrUnsupported, func(g *Game) { g.Find("text:Inside").Click() }, "separate window", "--single-window")
					fails(t, g, ErrUnsupported, func(g *Game) { g.Type("x") }, "separate window")
					g.Find("name:Native").Set("visible", false)
				}

				fails(t, g, ErrUnsupported, func(g *Game) { g.Restart() }, "attached")
				fails(t, g, ErrUnsupported, func(g *Game) { g.Opened() }, "launched from its project")
				fails(t, g, ErrUnsupported, func(g *Game) { g.Expect().ToQuit(0, nil) }, "exit code")
				fails(t, g, ErrUnknown, func(g *Game) { g.ChangeScene("nowhere.tscn") }, "res://nowhere.tscn")
				fails(t, g, ErrUnknown, func(g *Game) { g.ChangeScene("../game/other.tscn") })
				g.ChangeScene("other.tscn").Expect().ToHaveScene("res://other.tscn")

				assert.Equal(t, Readiness{Run: info.Run, Scene: "res://other.tscn", SceneReady: true}, timeless(g.Readiness()))
				g.Eval("StagehandServer.mark_ready()")
				g.Expect().ToBeReady()
				g.Quit()
			})
			assert.Zero(t, game.exitCode(time.Minute))
			assert.Equal(t, "disconnected", in.Info().State)
			failure(t, in.Try(t.Context(), func(g *Game) { g.Frame() }), ErrQuit)
			assert.NotRegexp(t, `addons/stagehand|leaked|still in use`, game.Output())
		})
	}
}

func timeless(r Readiness) Readiness {
	r.Frame = 0
	return r
}

func TestAttachedGameRefusesCodeUnlessUnsafe(t *testing.T) {
	t.Parallel()
	in := connect(t, listening(t, godotproc.Headless).addr)
	assert.False(t, in.Info().Unsafe)
	play(t, in, func(g *Game, main *Locator) {
		script, method := main.Get("script"), main.Get("queue_free")
		for _, refused := range []func(*Locator){
			func(l *Locator) { l.Eval("1") },
			func(l *Locator) { l.Call("queue_free") },
			func(l *Locator) { l.Expect().ToSatisfy("true") },
			func(l *Locator) { l.Set("script", nil) },
			func(l *Locator) { l.Set("script.source_code", "") },
			func(l *Locator) { l.Set("fingers", script) },
			func(l *Locator) { l.Set("callback", method) },
		} {
			fails(t, g, ErrForbidden, func(g *Game) { refused(g.Find("name:Main")) }, unsafe)
		}
		for _, name := range []string{"future.thing", "nodes.future", "properties._walk", "/code.evaluate"} {
			fails(t, g, ErrUnsupported, func(g *Game) { g.Ask(name) }, name, "godot-stagehand setup")
		}
		g.Find("text:Go").Click()
		main.Set("other_clicks", 7).Expect().ToHaveProperty("clicks", 1)
	})
}

func TestSeveralClients(t *testing.T) {
	t.Parallel()
	game := listening(t, godotproc.Headless, unsafe)
	a, b := connect(t, game.addr), connect(t, game.addr)
	together := func(t *testing.T, first, second func(*Game, *Locator)) {
		var both sync.WaitGroup
		for in, f := range map[*Instance]func(*Game, *Locator){a: first, b: second} {
			both.Go(func() { assert.NoError(t, in.Try(t.Context(), func(g *Game) { f(g, g.Find("name:Main")) })) })
		}
		both.Wait()
	}

	t.Run("history is read and fails nothing", func(t *testing.T) {
		play(t, a, func(g *Game, _ *Locator) {
			assert.Contains(t, g.Log(), "the game has started")
			fails(t, g, ErrNotFound, func(g *Game) { g.Find("name:Nobody").Text() }, "an old error")
		})
	})
	t.Run("one waits to click what the other shows", func(t *testing.T) {
		play(t, a, func(g *Game, _ *Locator) { g.Find("name:Other").Set("visible", false) })
		together(t, func(g *Game, _ *Locator) { g.Find("name:Other").Click() }, func(g *Game, _ *Locator) {
			g.Step(10).Find("text:Go").Click()
			g.Find("name:Other").Set("visible", true)
		})
	})
	t.Run("clicks take turns", func(t *testing.T) {
		clicks := func(name string) func(*Game, *Locator) {
			return func(g *Game, _ *Locator) {
				for range 10 {
					g.Find(name).Click()
				}
			}
		}
		together(t, clicks("name:Go"), clicks("name:Other"))
		play(t, a, func(_ *Game, main *Locator) { main.Expect().ToSatisfy("clicks == 11 and other_clicks == 11") })
	})
	t.Run("each gets its own coroutine's result", func(t *testing.T) {
		together(t, func(_ *Game, main *Locator) { assert.Equal(t, "a", main.Call("after", 30, "a").String()) },
			func(_ *Game, main *Locator) { assert.Equal(t, "b", main.Call("after", 20, "b").String()) })
	})
	t.Run("each hears of the game's errors and not of the other's", func(t *testing.T) {
		failure(t, a.Try(t.Context(), func(g *Game) { g.Eval("nonsense") }), ErrInvalid)
		play(t, b, func(g *Game, _ *Locator) { g.Frame() })
		failure(t, a.Try(t.Context(), func(g *Game) { g.Find("name:Main").Set("complaint", "a new error") }), ErrGame, "res://main.gd", "a new error")
		failure(t, b.Try(t.Context(), func(g *Game) { g.Frame() }), ErrGame, "a new error")
	})
	t.Run("polling without a pause lets frames run", func(t *testing.T) {
		play(t, a, func(_ *Game, main *Locator) {
			first, reads := main.Get("frames").Int(), 0
			for ; main.Get("frames").Int() < first+20; reads++ {
				require.Less(t, reads, 2000)
			}
		})
	})
	t.Run("a stalled client does not hold the game", func(t *testing.T) {
		link := newRelay(t, game.addr)
		stalling := connect(t, link.addr)
		done := make(chan error)
		go func() { done <- stalling.Try(t.Context(), func(g *Game) { g.Hold("jump", time.Hour) }) }()
		play(t, a, func(g *Game, main *Locator) {
			main.Expect().ToSatisfy(`"jump" in held`)
			link.stalled.Lock()
			g.Step(60)
			link.stalled.Unlock()
			require.NoError(t, stalling.Close())
			failure(t, <-done, ErrCanceled, "closed during the call")
			main.Expect().ToSatisfy("held.is_empty()")
		})
	})
	t.Run("a frozen game thaws when its client is gone", func(t *testing.T) {
		freezing := connect(t, game.addr)
		var frozenAt int
		play(t, freezing, func(g *Game, main *Locator) {
			freezesAndSteps(t, g, main)
			frozenAt = g.Frame()
		})
		play(t, connect(t, game.addr), func(g *Game, _ *Locator) {
			assert.True(t, g.Readiness().Frozen)
			assert.Equal(t, frozenAt, g.Frame())
			require.NoError(t, freezing.Close())
			require.Eventually(t, func() bool { return g.Frame() > frozenAt }, 20*time.Second, time.Millisecond)
		})
	})
}

// freezesAndSteps leaves the game frozen.
func freezesAndSteps(t *testing.T, g *Game, main *Locator) {
	frame, ticks := g.Freeze().Frame(), main.Get("ticks").Int()
	main.Set("longest_delta", 0)
	time.Sleep(700 * time.Millisecond) // Longer than a client's lease.
	assert.Equal(t, frame, g.Frame())
	assert.Equal(t, frame+1, g.Step(1).Frame())
	assert.Equal(t, ticks+1, main.Get("ticks").Int(), "the time that it stood is not made up for")
	assert.Less(t, main.Get("longest_delta").Float(), 0.05)
	assert.EqualValues(t, 8, g.Eval("Engine.max_physics_steps_per_frame").Int())
	assert.Equal(t, frame+6, g.Step(5).Frame())
	assert.False(t, g.Unfreeze().Readiness().Frozen)
	require.Eventually(t, func() bool { return g.Frame() > frame+6 }, 20*time.Second, time.Millisecond)
	g.Freeze()
}

func TestRealTimeGameFreezes(t *testing.T) {
	t.Parallel()
	game := headless(t, "attach", RealTime())
	freezesAndSteps(t, game, game.Find("name:Main"))
}

func TestReadiness(t *testing.T) {
	t.Parallel()
	game := headless(t, "attach", brief)
	ready := game.Readiness()
	assert.NotEmpty(t, ready.Run)
	assert.Equal(t, Readiness{Run: ready.Run, Frame: 1, Scene: "res://main.tscn", SceneReady: true}, ready)
	fails(t, game, ErrAssertion, func(g *Game) { g.Expect().ToBeReady() }, "not ready", "mark_ready()")
	game.Eval(`Engine.set_meta(&"stagehand_ready", true)`)
	game.Expect().ToBeReady()
	assert.NotEqual(t, ready.Run, game.Restart().Readiness().Run)
	game.Expect().Not().ToBeReady()
}

func TestACanceledHoldIsReleased(t *testing.T) {
	t.Parallel()
	game := headless(t, "attach")
	ctx, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
	defer cancel()
	failure(t, game.Try(ctx, func(g *Game) { g.Hold("jump", 1000*time.Hour) }), ErrCanceled)
	game.Find("name:Main").Expect().ToSatisfy("held.is_empty()")
}

func TestWhenALinkEnds(t *testing.T) {
	t.Parallel()
	game := listening(t, godotproc.Headless, unsafe)
	observer := connect(t, game.addr)
	expect := func(t *testing.T, condition string) {
		t.Helper()
		play(t, observer, func(_ *Game, main *Locator) { main.Expect().ToSatisfy(condition) })
	}
	holdAll := func(g *Game, _ *Locator) {
		g.ActionDown("jump").KeyDown("A").MoveMouse(10, 250).MouseDown(LeftButton).TouchDown(3, 50, 250)
	}

	t.Run("closing releases all but fingers", func(t *testing.T) {
		first := connect(t, game.addr)
		play(t, first, holdAll)
		expect(t, "held.size() == 3")
		require.NoError(t, first.Close())
		expect(t, "held.is_empty() and fingers.has(3)")
		second := connect(t, game.addr)
		play(t, second, func(g *Game, _ *Locator) { g.TouchMove(3, 70, 260) })
		require.NoError(t, second.Close())
		expect(t, "fingers.get(3) == Vector2(70, 260)")
		play(t, connect(t, game.addr), func(g *Game, _ *Locator) { g.TouchUp(3) })
		expect(t, "fingers.is_empty()")
	})
	t.Run("a drop releases all and the next call reconnects", func(t *testing.T) {
		link := newRelay(t, game.addr)
		in := connect(t, link.addr)
		play(t, in, func(g *Game, main *Locator) {
			holdAll(g, main)
			g.Freeze()
			link.cut("")
			eventuallyInState(t, in, "reconnecting")
			expect(t, "held.is_empty() and fingers.is_empty()")
			assert.False(t, g.Readiness().Frozen)
			assert.Equal(t, "connected", in.Info().State)
			assert.Equal(t, 1, strings.Count(strings.Join(g.Log(), "\n"), "the game has started"))
		})
	})
	t.Run("a call that was cut is not repeated", func(t *testing.T) {
		link := newRelay(t, game.addr)
		in, done := connect(t, link.addr), make(chan error)
		go func() {
			done <- in.Try(t.Context(), func(g *Game) { g.Find("name:Main").Eval(`[_on_go.call(), await after(100000, "")]`) })
		}()
		expect(t, "clicks == 1")
		link.cut("")
		failure(t, <-done, ErrConnection, "may have taken effect")
		play(t, in, func(_ *Game, main *Locator) { assert.EqualValues(t, 1, main.Get("clicks").Int()) })
	})
	t.Run("a watch goes on", func(t *testing.T) {
		link := newRelay(t, game.addr)
		in := connect(t, link.addr)
		play(t, in, func(g *Game, main *Locator) {
			went, clicks := main.Watch("went"), main.WatchProperty("clicks")
			link.cut("")
			eventuallyInState(t, in, "reconnecting")
			play(t, observer, func(g *Game, _ *Locator) { g.Find("text:Go").Click() })
			assert.Equal(t, []int{1, 1}, []int{went.Count(), clicks.Count()})
			g.StopWatch(g.WatchByID(clicks.ID()))
			fails(t, g, ErrInvalid, func(g *Game) { g.WatchByID(clicks.ID()).Count() }, "stopped")
		})
	})
	t.Run("a sequence ends, and a press that was begun runs its time", func(t *testing.T) {
		in, done := connect(t, game.addr), make(chan error)
		go func() {
			done <- in.Try(t.Context(), func(g *Game) {
				g.Begin(Press{Key: "A", For: time.Hour}).Sequence(Press{Action: "jump", For: time.Hour})
			})
		}()
		expect(t, "held.size() == 2")
		play(t, observer, func(g *Game, _ *Locator) { g.Step(2) })
		require.NoError(t, in.Close())
		failure(t, <-done, ErrCanceled)
		expect(t, `held == ["A"]`)
		play(t, observer, func(g *Game, _ *Locator) { g.Begin(Press{Key: "A"}) })
		expect(t, "held.is_empty()")
	})
	t.Run("another run is not taken for the same", func(t *testing.T) {
		link := newRelay(t, game.addr)
		in := connect(t, link.addr)
		link.cut(listening(t, godotproc.Headless).addr)
		eventuallyInState(t, in, "reconnecting")
		for range 2 {
			failure(t, in.Try(t.Context(), func(g *Game) { g.Frame() }), ErrConnection, "another run")
		}
		assert.Equal(t, "disconnected", in.Info().State)
		assert.Contains(t, in.Info().Note, "another run")
	})
	t.Run("what is known can be read while the game is out of reach", func(t *testing.T) {
		link := newRelay(t, game.addr)
		in := connect(t, link.addr)
		link.cut("nowhere")
		eventuallyInState(t, in, "reconnecting")
		failure(t, in.Try(t.Context(), func(g *Game) { g.Frame() }), ErrConnection, "cannot connect")
		assert.Equal(t, "disconnected", in.Info().State)
		play(t, in, func(g *Game, _ *Locator) { assert.Equal(t, "an old error", g.Diagnostics(0, 0).Errors[0].Text) })
		link.cut(game.addr)
		play(t, in, func(g *Game, _ *Locator) { g.Step(1) })
		assert.Equal(t, "connected", in.Info().State)
	})
	t.Run("a game that does not answer is left running", func(t *testing.T) {
		in := connect(t, game.addr, HangTimeout(time.Second))
		failure(t, in.Try(t.Context(), func(g *Game) {
			g.Find("name:Main").Set("stall_msec", 2500)
			g.Step(2)
		}), ErrHang, "left running")
		expect(t, "stall_msec == 0")
		play(t, in, func(g *Game, _ *Locator) { g.Step(1) })
	})
	t.Run("the game quits", func(t *testing.T) {
		idle := connect(t, game.addr)
		play(t, observer, func(g *Game, _ *Locator) { g.Quit() })
		eventuallyInState(t, idle, "disconnected")
		failure(t, idle.Try(t.Context(), func(g *Game) { g.Frame() }), ErrQuit)
	})
}

func TestConnectRefusesWhatCannotWork(t *testing.T) {
	t.Parallel()
	const unused = "127.0.0.1:0" // Nothing is dialled.
	for name, option := range map[string]Option{
		"Headless": Headless(), "Seed": Seed(0), "Scene": Scene("a.tscn"), "Size": Size(100, 100), "Env": Env("A=b"), "Args": Args("a"),
		"UserData": UserData("."), "ShareUserData": ShareUserData(), "Engine": Engine("x"), "Locale": Locale("de"), "Date": Date(time.Now()),
	} {
		_, err := Connect(t.Context(), unused, secret, option)
		failure(t, err, ErrInvalid, "only a launch can follow "+name)
	}
	_, err := Connect(t.Context(), secret, unused)
	assert.NotContains(t, failure(t, err, ErrInvalid, "a host and a port").Error(), secret)
	for _, token := range []string{"", "two\nlines"} {
		_, err = Connect(t.Context(), unused, token)
		failure(t, err, ErrConnection, "STAGEHAND_AUTH_TOKEN")
	}
}

func TestAGeneratedTokenStaysSecret(t *testing.T) {
	t.Parallel()
	game := startByHand(t, withAddon(t), godotproc.Config{Display: godotproc.Headless, Args: []string{"--", "--stagehand", "--stagehand-port=0"}}).awaitPort()
	token := game.printed(`(?m)^Stagehand: Authentication token: ([0-9a-f]{64})$`)
	_, wrong := Connect(t.Context(), game.addr, token+"0")
	failure(t, wrong, ErrConnection, "refused the token")

	in, err := Connect(t.Context(), game.addr, token+"\r\n", KeepTrace())
	require.NoError(t, err)
	var log []string
	failed := in.Try(t.Context(), func(g *Game) {
		log = g.Log()
		g.Find("name:Nobody").Text()
	})
	page := filepath.Join(t.TempDir(), "trace.html")
	require.NoError(t, in.CloseToTrace(t.Context(), page, "attached", failed))
	html, err := os.ReadFile(page)
	require.NoError(t, err)
	assert.Equal(t, []string{"the game has started"}, log)
	assert.Contains(t, string(html), "the game has started")
	assert.NotContains(t, fmt.Sprint(wrong, failed, in.Info(), in.Output(), string(html)), token)
	assert.True(t, game.isRunning())
}

// BenchmarkAttached reports what the addon adds to each frame of a game that runs as fast as it can.
func BenchmarkAttached(b *testing.B) {
	const frames = 100_000
	dir := withAddon(b)
	perFrame := func(env ...string) float64 {
		began := time.Now()
		game := startByHand(b, dir, godotproc.Config{Display: godotproc.Headless, Env: env, Args: []string{"--fixed-fps", "60", "--quit-after", fmt.Sprint(frames)}})
		require.Zero(b, game.exitCode(time.Minute))
		return float64(time.Since(began).Microseconds()) / frames
	}
	for b.Loop() {
		dormant := perFrame()
		b.ReportMetric(perFrame(enabled, anyPort)-dormant, "µs/frame")
	}
}
