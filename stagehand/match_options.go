package stagehand

import (
	"image"
	"runtime"

	"github.com/godot-stagehand/godot-stagehand/visual"
)

// A MatchOption changes how [Expectation.ToMatchScreenshot] compares.
type MatchOption func(*op, *match)

type match struct {
	loosened []visual.Option
	// masks are in the pixels of the whole picture.
	masks   []image.Rectangle
	variant string
	// allowed is how many pixels may differ.
	allowed int
}

func loosen(valid bool, limits string, option visual.Option) MatchOption {
	return func(o *op, m *match) {
		o.require(valid, "%s", limits)
		m.loosened = append(m.loosened, option)
	}
}

// MaxDiffShare lets a share of the pixels differ: 0.01 is one in a hundred.
func MaxDiffShare(share float64) MatchOption {
	return loosen(share >= 0 && share < 1, "MaxDiffShare must be at least 0 and below 1", visual.MaxShare(share))
}

// MaxDiffPixels lets this many pixels differ.
func MaxDiffPixels(n int) MatchOption {
	return func(o *op, m *match) {
		loosen(n >= 0, "MaxDiffPixels must not be negative", visual.MaxPixels(n))(o, m)
		m.allowed = n
	}
}

// MaxColorDistance counts a pixel as the same if no channel is off by more than
// this, out of 255.
func MaxColorDistance(distance int) MatchOption {
	return loosen(distance >= 0 && distance < 255, "MaxColorDistance must be from 0 to 254", visual.MaxDistance(distance))
}

// IgnoreAntialiasing counts a pixel as the same if it is only another blend at
// the same edge, as another GPU would draw it.
func IgnoreAntialiasing() MatchOption { return loosen(true, "", visual.IgnoreAntialiasing()) }

// PerPlatform keeps a golden for each operating system, such as menu@linux.png.
func PerPlatform() MatchOption {
	return func(_ *op, m *match) { m.variant = variantMark + runtime.GOOS + m.variant }
}

// PerRenderer keeps a golden for each of Godot's renderers, such as
// menu@forward_plus.png.
func PerRenderer() MatchOption {
	return func(o *op, m *match) { m.variant += variantMark + o.must("screen.renderer", nil).Value.(string) }
}
