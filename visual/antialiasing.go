package visual

import "image"

// isAntialiasing reports whether a pixel that differs is another blend at the
// same edge. In at least one image it must lie strictly between its neighbours,
// and each image's colour must lie within what the other has around it. A new
// dot, a new colour or a hard edge that has moved is none of these.
func (d *Diff) isAntialiasing(x, y int) bool {
	want, got := pixelAt(d.want, x, y), pixelAt(d.got, x, y)
	aroundWant, aroundGot := around(d.want, x, y), around(d.got, x, y)
	return aroundWant.holds(got) && aroundGot.holds(want) && (aroundWant.blends(want) || aroundGot.blends(got))
}

// A colourRange holds the extremes of each channel.
type colourRange struct{ low, high [4]byte }

func pixelAt(img *image.NRGBA, x, y int) [4]byte { return [4]byte(img.Pix[img.PixOffset(x, y):]) }

func around(img *image.NRGBA, x, y int) colourRange {
	r := colourRange{pixelAt(img, x, y), pixelAt(img, x, y)}
	near := image.Rect(x-1, y-1, x+2, y+2).Intersect(img.Rect)
	for y := near.Min.Y; y < near.Max.Y; y++ {
		for x := near.Min.X; x < near.Max.X; x++ {
			for i, value := range pixelAt(img, x, y) {
				r.low[i], r.high[i] = min(r.low[i], value), max(r.high[i], value)
			}
		}
	}
	return r
}

func (r colourRange) holds(pixel [4]byte) bool {
	for i, value := range pixel {
		if value < r.low[i] || value > r.high[i] {
			return false
		}
	}
	return true
}

func (r colourRange) blends(pixel [4]byte) bool {
	for i, value := range pixel {
		if value > r.low[i] && value < r.high[i] {
			return true
		}
	}
	return false
}
