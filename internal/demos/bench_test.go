package demos

import (
	"testing"
	"time"

	"github.com/godot-stagehand/godot-stagehand/internal/gametest"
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
				gametest.AtLeast(b, map[bool]float64{true: 30, false: 10}[name == dodge], float64(game.Frame()-frame)/60/b.Elapsed().Seconds(), "x-real-time")
			})
		}
	}
}

// BenchmarkCoverage plays headless, where scripts have their largest share.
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
			gametest.AtMost(b, 1.5, float64(with)/float64(without), "x-uncounted")
		})
	}
}

func BenchmarkScreenshot(b *testing.B) {
	game := launch(b, dodge)
	for b.Loop() {
		game.Step(1).Screenshot()
	}
}
