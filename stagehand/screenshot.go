package stagehand

import (
	"image"
	"image/draw"
	"math"
)

// Screenshot returns the game's picture on the current frame, without black
// bars. It takes no frames, and fails in a headless game.
func (g *Game) Screenshot() image.Image {
	g.t.Helper()
	return g.root().Screenshot()
}

// Screenshot returns the part of the game's picture that the node covers. It
// takes no frames.
func (l *Locator) Screenshot() (picture image.Image) {
	l.game.t.Helper()
	l.do("Screenshot()", func(o *op) { picture, _ = o.screenshot(l) })
	return picture
}

// screenshot also returns where the picture lies in the whole.
func (o *op) screenshot(l *Locator) (*image.NRGBA, image.Rectangle) {
	whole := o.must("screen.capture", nil).picture()
	if len(l.parts) == 0 {
		return whole, whole.Bounds()
	}
	area := pixelsOf(o.must("screen.area", l.query(nil)).Rect).Intersect(whole.Bounds())
	part := image.NewNRGBA(image.Rectangle{Max: area.Size()})
	draw.Draw(part, part.Rect, whole, area.Min, draw.Src)
	return part, area
}

// pixelsOf returns the pixels that r touches, allowing for float32 rounding.
func pixelsOf(r Rect2) image.Rectangle {
	const slack = 1e-3
	return image.Rect(
		int(math.Floor(r.Position.X+slack)), int(math.Floor(r.Position.Y+slack)),
		int(math.Ceil(r.Position.X+r.Size.X-slack)), int(math.Ceil(r.Position.Y+r.Size.Y-slack)))
}

// picture reads the result of screen.capture.
func (s sight) picture() *image.NRGBA {
	width, height := int(s.Size.X), int(s.Size.Y)
	if transparent := s.Value == true; !transparent {
		for i := 3; i < len(s.Pixels); i += 4 {
			s.Pixels[i] = 255
		}
	}
	return &image.NRGBA{Pix: s.Pixels, Stride: 4 * width, Rect: image.Rect(0, 0, width, height)}
}
