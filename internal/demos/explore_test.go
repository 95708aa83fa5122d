package demos

import (
	"testing"
	"time"

	"github.com/godot-stagehand/godot-stagehand/stagehand"
)

// BenchmarkExplore includes the starts of the copies. The target is 50.
func BenchmarkExplore(b *testing.B) {
	for _, name := range []string{dodge, platformer, squash} {
		b.Run(name, func(b *testing.B) {
			game := launch(b, name, stagehand.Headless())
			var played time.Duration
			for b.Loop() {
				played += game.Explore().GameTime
			}
			b.ReportMetric(float64(played)/float64(b.Elapsed()), "x-real-time")
		})
	}
}
