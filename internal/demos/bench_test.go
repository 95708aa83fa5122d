package demos

import (
	"bytes"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/godot-stagehand/godot-stagehand/godotproc"
	"github.com/godot-stagehand/godot-stagehand/stagehand"
)

// busy starts a game whose player cannot die.
func busy(b *testing.B, name string, opts ...stagehand.Option) *stagehand.Game {
	game := launch(b, name, opts...)
	switch name {
	case dodge:
		game.Find("text:Start").Click()
		game.Find("name:Player").Set("collision_mask", 0)
	case squash:
		game.Find("name:MobDetector").Set("collision_mask", 0)
	}
	return game.Advance(5 * time.Second)
}

// pace moves the player to and fro for two seconds, and returns the wall time that took.
func pace(game *stagehand.Game) time.Duration {
	began := time.Now()
	game.Hold("move_left", time.Second).Hold("move_right", time.Second)
	return time.Since(began)
}

func BenchmarkPlay(b *testing.B) {
	for _, name := range []string{dodge, platformer, squash} {
		for mode, opts := range map[string][]stagehand.Option{"drawn": nil, "headless": {stagehand.Headless()}} {
			b.Run(name+"/"+mode, func(b *testing.B) {
				game := busy(b, name, opts...)
				frame := game.Frame()
				for b.Loop() {
					pace(game)
				}
				b.ReportMetric(float64(game.Frame()-frame)/60/b.Elapsed().Seconds(), "x-real-time")
			})
		}
	}
}

// BenchmarkCoverage plays headless, where scripts have their largest share. The target is 1.5.
func BenchmarkCoverage(b *testing.B) {
	for _, name := range []string{dodge, platformer, squash} {
		b.Run(name, func(b *testing.B) {
			plain := busy(b, name, stagehand.Headless())
			b.Setenv("STAGEHAND_COVER", b.TempDir())
			counted := busy(b, name, stagehand.Headless())
			var with, without time.Duration
			for b.Loop() {
				with, without = with+pace(counted), without+pace(plain)
			}
			b.ReportMetric(float64(with)/float64(without), "x-uncounted")
		})
	}
}

func BenchmarkRead(b *testing.B) {
	player := launch(b, dodge).Find("name:Player")
	for b.Loop() {
		player.Get("position")
	}
}

func BenchmarkScreenshot(b *testing.B) {
	game := launch(b, dodge)
	for b.Loop() {
		game.Step(1).Screenshot()
	}
}

// BenchmarkLaunch times a launch against the bare engine reaching the end of
// its first frame on the same kind of display, turn about.
func BenchmarkLaunch(b *testing.B) {
	dir := demo(b, dodge)
	project, err := godotproc.OpenProject(dir)
	require.NoError(b, err)
	engine, err := godotproc.FindEngine(b.Context(), "")
	require.NoError(b, err)
	script := b.TempDir() + "/bare.gd"
	require.NoError(b, os.WriteFile(script, []byte(bareLoop), 0o666))
	launch(b, dodge) // Warms every cache.
	var ours, bare time.Duration
	for b.Loop() {
		began := time.Now()
		instance, err := stagehand.Start(b.Context(), dir)
		require.NoError(b, err)
		ours += time.Since(began)
		require.NoError(b, instance.Close())

		home, err := godotproc.NewHome()
		require.NoError(b, err)
		ready := make(signal)
		began = time.Now()
		process, err := engine.Start(b.Context(), godotproc.Config{Project: project, Home: home, Output: ready, Args: []string{"--script", script, "res://main.tscn"}})
		require.NoError(b, err)
		<-ready
		bare += time.Since(began)
		process.Kill()
		require.NoError(b, home.Close())
	}
	b.ReportMetric(float64(ours.Milliseconds())/float64(b.N), "ms/launch")
	b.ReportMetric(float64(ours)/float64(bare), "x-bare-engine")
}

const bareLoop = `extends SceneTree
func _initialize():
	await RenderingServer.frame_post_draw
	print("FIRST FRAME")
`

// A signal is closed when the bare engine has drawn its first frame.
type signal chan struct{}

func (s signal) Write(p []byte) (int, error) {
	if bytes.Contains(p, []byte("FIRST FRAME")) {
		close(s)
	}
	return len(p), nil
}
