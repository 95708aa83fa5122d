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

// BenchmarkPlay keeps the player alive and moving, so that the game stays busy.
func BenchmarkPlay(b *testing.B) {
	for _, name := range []string{dodge, platformer, squash} {
		for mode, opts := range map[string][]stagehand.Option{"drawn": nil, "headless": {stagehand.Headless()}} {
			b.Run(name+"/"+mode, func(b *testing.B) {
				game := launch(b, name, opts...)
				switch name {
				case dodge:
					game.Find("text:Start").Click()
					game.Find("name:Player").Set("collision_mask", 0)
				case squash:
					game.Find("name:MobDetector").Set("collision_mask", 0)
				}
				game.Advance(5 * time.Second)
				frame := game.Frame()
				for b.Loop() {
					game.Hold("move_left", time.Second).Hold("move_right", time.Second)
				}
				b.ReportMetric(float64(game.Frame()-frame)/60/b.Elapsed().Seconds(), "x-real-time")
			})
		}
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
