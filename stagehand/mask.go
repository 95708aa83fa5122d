package stagehand

import (
	"image"
	"image/color"
	"image/draw"

	"github.com/godot-stagehand/godot-stagehand/internal/variant"
	"github.com/godot-stagehand/godot-stagehand/visual"
)

// maskColour is a magenta that a game is unlikely to draw.
var maskColour = color.NRGBA{R: 254, G: 1, B: 253, A: 255}

// Mask leaves out what these nodes cover, and paints it magenta. A locator may
// match several nodes, and must match at least one.
func Mask(nodes ...*Locator) MatchOption {
	return func(o *op, m *match) {
		for _, node := range nodes {
			var areas []Rect2
			o.check(ErrInternal, variant.Into(o.mustOf(node, "screen.areas").Value, &areas))
			for _, area := range areas {
				m.masks = append(m.masks, pixelsOf(area))
			}
		}
	}
}

// MaskRect is [Mask] for a rectangle, in the pixels of the whole game's picture.
func MaskRect(x, y, w, h int) MatchOption {
	return func(_ *op, m *match) { m.masks = append(m.masks, image.Rect(x, y, x+w, y+h)) }
}

// paintMasks paints the masks on a picture that starts at origin, and leaves them out of comparisons.
func (m *match) paintMasks(picture draw.Image, origin image.Point) {
	for _, mask := range m.masks {
		draw.Draw(picture, mask.Sub(origin), image.NewUniform(maskColour), image.Point{}, draw.Src)
		m.loosened = append(m.loosened, visual.Mask(mask.Sub(origin)))
	}
}

// compare returns the difference between a golden and the picture of an area, and the words that
// introduce it. With masks, it also leaves out what the golden has masked: a mask may move and
// grow, but not so far that it hides a broken screen.
func (m *match) compare(want, got image.Image, area image.Rectangle) (diff *visual.Diff, differs string) {
	const usual = "the picture differs from its golden: "
	if len(m.masks) == 0 {
		return visual.Compare(want, got, m.loosened...), usual
	}
	before := visual.Mask(maskedIn(want)...)
	diff = visual.Compare(want, got, append(m.loosened, before)...)
	if diff.SameSize() && visual.Compare(got, got, before).Compared-diff.Compared > area.Dx()*area.Dy()/4 {
		return visual.Compare(want, got), "the masks have changed by over a quarter of the picture: "
	}
	return diff, usual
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
