package demos

import (
	"testing"
	"time"

	"github.com/godot-stagehand/godot-stagehand/internal/gametest"
	"github.com/godot-stagehand/godot-stagehand/stagehand"
)

// BenchmarkExplore includes the starts of the copies.
func BenchmarkExplore(b *testing.B) {
	for _, name := range []string{dodge, platformer, squash, "gui/control_gallery", "gui/multiple_resolutions"} {
		b.Run(name, func(b *testing.B) {
			game := launch(b, name, stagehand.Headless())
			var played time.Duration
			for b.Loop() {
				played += game.Explore().GameTime
			}
			gametest.AtLeast(b, 50, float64(played)/float64(b.Elapsed()), "x-real-time")
		})
	}
}
