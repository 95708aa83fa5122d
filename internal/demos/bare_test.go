package demos

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/godot-stagehand/godot-stagehand/godotproc"
	"github.com/godot-stagehand/godot-stagehand/internal/gametest"
	"github.com/godot-stagehand/godot-stagehand/internal/wire"
	"github.com/godot-stagehand/godot-stagehand/stagehand"
)

// These benchmarks set Stagehand against the engine without it.

// bare runs a demo under a main loop that has this body, until that prints "RESULT"
// and a number. It returns the number, how long that took, and the engine's memory then.
func bare(b *testing.B, name string, display godotproc.Display, body string) (result float64, took time.Duration, megabytes float64) {
	project, err := godotproc.OpenProject(demo(b, name))
	require.NoError(b, err)
	engine, err := godotproc.FindEngine(b.Context(), "")
	require.NoError(b, err)
	scene, err := project.FindScene("")
	require.NoError(b, err)
	home, err := godotproc.NewHome()
	require.NoError(b, err)
	defer home.Close()
	script := filepath.Join(home.Dir, "bare.gd")
	require.NoError(b, os.WriteFile(script, []byte("extends SceneTree\nfunc _initialize():\n\tOS.low_processor_usage_mode_sleep_usec = 0\n"+body), 0o666))
	output, printed := io.Pipe()
	began := time.Now()
	process, err := engine.Start(b.Context(), godotproc.Config{Project: project, Home: home, Display: display, Output: printed, Args: []string{"--fixed-fps", "60", "--script", script, scene}})
	require.NoError(b, err)
	defer process.Kill()
	defer output.Close()
	go func() {
		<-process.Done()
		printed.Close()
	}()
	for lines := bufio.NewScanner(output); lines.Scan(); {
		if number, found := strings.CutPrefix(lines.Text(), "RESULT"); found {
			result, _ = strconv.ParseFloat(number, 64)
			return result, time.Since(began), resident(process.PID())
		}
	}
	b.Fatal(process.Output())
	return
}

// resident returns a process's memory in megabytes, on Linux.
func resident(pid int) (megabytes float64) {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	fmt.Sscanf(regexp.MustCompile(`VmRSS:.*`).FindString(string(status)), "VmRSS: %f", &megabytes)
	return megabytes / 1000
}

// BenchmarkLaunch times a launch against the end of the bare engine's first frame, turn about. The
// first action also compiles the scripts that it needs, which is given apart.
func BenchmarkLaunch(b *testing.B) {
	launch(b, dodge) // Warms every cache.
	var ours, clicked, theirs time.Duration
	for b.Loop() {
		began := time.Now()
		instance, err := stagehand.Start(b.Context(), demo(b, dodge))
		require.NoError(b, err)
		ours += time.Since(began)
		require.NoError(b, instance.Try(b.Context(), func(g *stagehand.Game) { g.Find("text:Start").Click() }))
		clicked += time.Since(began)
		require.NoError(b, instance.Close())
		_, took, _ := bare(b, dodge, godotproc.Private, "\tawait RenderingServer.frame_post_draw\n\tprint('RESULT0')\n")
		theirs += took
	}
	b.ReportMetric(float64(ours.Milliseconds())/float64(b.N), "ms/launch")
	b.ReportMetric(float64((clicked-ours).Milliseconds())/float64(b.N), "ms/first-click")
	gametest.AtMost(b, 1.15, float64(ours)/float64(theirs), "x-bare-engine")
}

// BenchmarkHeadless times ten seconds with no input, in which both play the same game. Later
// the bare engine has more to do, as it never frees what has left the screen.
func BenchmarkHeadless(b *testing.B) {
	const body = `	seed(1)
	await process_frame
	%s
	await create_timer(2.0).timeout
	var began := Time.get_ticks_usec()
	await create_timer(10.0).timeout
	print("RESULT", (Time.get_ticks_usec() - began) / 1e6)
`
	for name, game := range map[string][2]string{
		"menu":     {dodge, "root.get_name()"},
		dodge:      {dodge, "(func(m): m.get_node('Player').collision_mask = 0; m.new_game()).call(root.get_node('Main'))"},
		squash:     {squash, "root.get_node('Main/Player/MobDetector').set_collision_mask(0)"},
		platformer: {platformer, "root.get_name()"},
	} {
		b.Run(name, func(b *testing.B) {
			var ours, theirs float64
			for b.Loop() {
				played := launch(b, game[0], stagehand.Headless())
				played.Eval(strings.ReplaceAll(game[1], "root.", "get_window()."))
				played.Step(120)
				began := time.Now()
				played.Step(600)
				ours += time.Since(began).Seconds()
				played.Quit()
				seconds, _, _ := bare(b, game[0], godotproc.Headless, fmt.Sprintf(body, game[1]))
				theirs += seconds
			}
			b.ReportMetric(ours/float64(b.N)/600*1e6, "µs/frame")
			b.ReportMetric(theirs/float64(b.N)/600*1e6, "bare-µs/frame")
			gametest.AtMost(b, 1.5, ours/theirs, "x-bare-engine")
		})
	}
}

const echo = `	var peer := WebSocketPeer.new()
	peer.handshake_headers = ["Authorization: Bearer %s"]
	peer.connect_to_url("ws://127.0.0.1:%d/messages")
	while peer.get_ready_state() == WebSocketPeer.STATE_CONNECTING: peer.poll()
	peer.set_no_delay(true)
	while peer.get_ready_state() == WebSocketPeer.STATE_OPEN:
		peer.poll()
		if peer.get_available_packet_count(): peer.send(peer.get_packet())
	print("RESULT0")
`

func BenchmarkRead(b *testing.B) {
	const reads = 2000
	player := launch(b, dodge).Find("name:Player")
	var ours, theirs time.Duration
	for b.Loop() {
		began := time.Now()
		for range reads {
			player.Get("position")
		}
		ours += time.Since(began)

		listener, err := wire.Listen(0)
		require.NoError(b, err)
		var talking sync.WaitGroup
		talking.Go(func() {
			conn, message := <-listener.Messages, make([]byte, 200)
			defer conn.Close()
			began := time.Now()
			for range reads {
				conn.Send(b.Context(), message)
				<-conn.Received
			}
			theirs += time.Since(began)
		})
		bare(b, dodge, godotproc.Headless, fmt.Sprintf(echo, listener.Token, listener.Port))
		talking.Wait()
		listener.Close()
	}
	gametest.AtMost(b, 0.2, ours.Seconds()*1e3/reads/float64(b.N), "ms")
	gametest.AtMost(b, 2, float64(ours)/float64(theirs), "x-bare-echo")
}

// BenchmarkMemory looks after ten seconds of play and a screenshot.
func BenchmarkMemory(b *testing.B) {
	inGo := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapInuse+stats.StackInuse) / 1e6
	}
	for mode, display := range map[string]godotproc.Display{"drawn": godotproc.Private, "headless": godotproc.Headless} {
		b.Run(mode, func(b *testing.B) {
			var own, ours, theirs float64
			for b.Loop() {
				before := inGo()
				instance, err := stagehand.Start(b.Context(), demo(b, dodge), map[string][]stagehand.Option{"headless": {stagehand.Headless()}}[mode]...)
				require.NoError(b, err)
				require.NoError(b, instance.Try(b.Context(), func(g *stagehand.Game) {
					g.Find("text:Start").Click()
					if g.Step(600); mode == "drawn" {
						g.Screenshot()
					}
				}))
				own, ours = max(own, inGo()-before), ours+resident(instance.Info().PID)
				require.NoError(b, instance.Close())
				_, _, megabytes := bare(b, dodge, display, "\tawait process_frame\n\tcurrent_scene.new_game()\n\tawait create_timer(10.0).timeout\n\tprint('RESULT0')\n")
				theirs += megabytes
			}
			gametest.AtMost(b, 30, own, "MB-in-Go")
			gametest.AtMost(b, 1.1, ours/theirs, "x-bare-engine")
		})
	}
}

// BenchmarkSuite is twenty tests of five seconds each: one after another, and as t.Parallel runs them on two cores.
func BenchmarkSuite(b *testing.B) {
	warming := &once{TB: b}
	launch(warming, dodge)
	warming.end()
	for name, atOnce := range map[string]int{"serial": 1, "parallel": 2} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				var running sync.WaitGroup
				for range atOnce {
					running.Go(func() {
						for range 20 / atOnce {
							test := &once{TB: b}
							game := launch(test, dodge)
							game.Find("text:Start").Click()
							game.Hold("move_right", time.Second).Advance(4 * time.Second)
							game.Find("name:ScoreLabel").Expect().ToBeVisible()
							test.end()
						}
					})
				}
				running.Wait()
			}
			gametest.AtLeast(b, 10, 100*float64(b.N)/b.Elapsed().Seconds(), "x-real-time")
		})
	}
}
