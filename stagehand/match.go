package stagehand

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"runtime"
	"strings"
	"sync"

	"github.com/godot-stagehand/godot-stagehand/internal/files"
	"github.com/godot-stagehand/godot-stagehand/internal/trace"
	"github.com/godot-stagehand/godot-stagehand/internal/variant"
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

// maskColour is a magenta that a game is unlikely to draw.
var maskColour = color.NRGBA{R: 254, G: 1, B: 253, A: 255}

// Mask leaves out what these nodes cover, and paints it magenta. A locator may
// match several nodes, and must match at least one.
func Mask(nodes ...*Locator) MatchOption {
	return func(o *op, m *match) {
		subject := o.locator
		for _, node := range nodes {
			o.locator = o.own(node)
			var areas []Rect2
			o.check(ErrInternal, variant.Into(o.must("screen.areas", node.query(nil)).Value, &areas))
			for _, area := range areas {
				m.masks = append(m.masks, pixelsOf(area))
			}
		}
		o.locator = subject
	}
}

// MaskRect is [Mask] for a rectangle, in the pixels of the whole game's picture.
func MaskRect(x, y, w, h int) MatchOption {
	return func(_ *op, m *match) { m.masks = append(m.masks, image.Rect(x, y, x+w, y+h)) }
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

// ToMatchScreenshot asserts that the picture of the game, or of the node, is
// testdata/golden/<TestName>/<name>.png: exactly, unless opts say otherwise. It
// checks once, on the current frame. With -update it writes that file if it does
// not match.
func (e *Expectation) ToMatchScreenshot(name string, opts ...MatchOption) {
	e.subject.game.t.Helper()
	var g golden
	e.assert(fmt.Sprintf("ToMatchScreenshot(%q)", name), func(o *op) {
		o.require(name != "", "the golden needs a name")
		var m match
		for _, opt := range opts {
			opt(o, &m)
		}
		name = strings.TrimSuffix(name, ".png") + m.variant
		g = e.golden(o, name, ".png")
		load := sync.OnceValues(func() (image.Image, error) { return visual.Load(g.path) })
		known := knownPixels(g.path)
		if known.digest == "" {
			go load() // It decodes while the game draws.
		}
		got, area := o.screenshot(e.subject)
		for _, mask := range m.masks {
			draw.Draw(got, mask.Sub(area.Min), image.NewUniform(maskColour), image.Point{}, draw.Src)
			m.loosened = append(m.loosened, visual.Mask(mask.Sub(area.Min)))
		}
		diff := visual.Compare(got, got, m.loosened...)
		o.require(diff.Compared > m.allowed, "the masks and MaxDiffPixels cover the whole picture, so this checks nothing")
		if known.are(got) && !e.negated {
			return
		}
		want, err := load()
		differs := "the picture differs from its golden: "
		if err == nil && len(m.masks) == 0 {
			diff = visual.Compare(want, got, m.loosened...)
		} else if err == nil {
			// A mask may move and grow, but not so far that it hides a broken screen.
			before := maskedIn(want)
			if diff = visual.Compare(want, got, append(m.loosened, visual.Mask(before...))...); diff.SameSize() &&
				visual.Compare(got, got, visual.Mask(before...)).Compared-diff.Compared > area.Dx()*area.Dy()/4 {
				diff, differs = visual.Compare(want, got), "the masks have changed by over a quarter of the picture: "
			}
		}
		switch same := err == nil && diff.Match(); {
		case g.writable && !same:
			how := diff.String()
			if err != nil {
				how = "it could not be read"
			}
			g.write(o, err, how, func() error { return visual.Save(g.path, got) })
		case err != nil || same == e.negated:
			failed := g.mismatch(err, func() string { return differs + diff.String() })
			actual := o.savePicture(failed, "actual", safePath(name)+"-actual.png", got)
			if err == nil && !same {
				difference := o.savePicture(failed, "difference", safePath(name)+"-diff.png", diff.Image())
				o.visual = &trace.Visual{Golden: trace.DataURL(encodePNG(want)), Actual: actual, Difference: difference}
				failed.with("changed", o.describeRegions(diff.Regions(), area.Min))
			}
			o.fail(failed)
		case len(m.loosened) == 0 && !e.negated:
			known.remember(got)
		}
	})
	g.report(e.subject.game.t)
}

// maskedIn returns the rectangles that were masked when a golden was written.
func maskedIn(golden image.Image) (masks []image.Rectangle) {
	pixels := image.NewRGBA(golden.Bounds())
	draw.Draw(pixels, pixels.Rect, golden, image.Point{}, draw.Src)
	open := map[[2]int]int{} // A run's ends, to the mask that it continues.
	for y := range pixels.Rect.Dy() {
		for x := 0; x < pixels.Rect.Dx(); x++ {
			start := x
			for x < pixels.Rect.Dx() && pixels.RGBAAt(x, y) == color.RGBA(maskColour) {
				x++
			}
			if x == start {
				continue
			}
			if i, ok := open[[2]int{start, x}]; ok && masks[i].Max.Y == y {
				masks[i].Max.Y++
			} else {
				open[[2]int{start, x}], masks = len(masks), append(masks, image.Rect(start, y, x, y+1))
			}
		}
	}
	return masks
}

// savePicture keeps a picture as evidence, and returns it for the trace.
func (o *op) savePicture(failed *Error, label, name string, picture image.Image) string {
	file := encodePNG(picture)
	failed.with(label, o.saveArtifact(name, func(path string) error { return files.Write(path, file) }))
	return trace.DataURL(file)
}

func encodePNG(picture image.Image) []byte {
	var file bytes.Buffer
	_ = png.Encode(&file, picture) // It fails only for an empty picture, which stays empty.
	return file.Bytes()
}

// describeRegions says where a picture changed, and which nodes lie there.
func (o *op) describeRegions(regions []image.Rectangle, origin image.Point) string {
	const most = 5
	var out strings.Builder
	for _, r := range regions[:min(most, len(regions))] {
		fmt.Fprintf(&out, "%dx%d at (%d, %d)", r.Dx(), r.Dy(), r.Min.X, r.Min.Y)
		at := r.Min.Add(origin)
		rect := Rect2{Position: Vector2{X: float64(at.X), Y: float64(at.Y)}, Size: Vector2{X: float64(r.Dx()), Y: float64(r.Dy())}}
		for i, node := range o.must("screen.nodes_in", args{"rect": rect}).Nodes {
			out.WriteString(map[bool]string{true: ": ", false: ", "}[i == 0] + node.String())
		}
		out.WriteByte('\n')
	}
	if len(regions) > most {
		fmt.Fprintf(&out, "and %d smaller regions", len(regions)-most)
	}
	return out.String()
}
