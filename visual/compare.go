// Package visual compares images and keeps golden files. It knows nothing of
// Godot, and works on any [image.Image].
package visual

import (
	"bytes"
	"fmt"
	"image"
	"image/draw"
)

// A Diff is the result of comparing two images.
type Diff struct {
	// Pixels is how many pixels differ.
	Pixels int
	// MaxDistance is the largest difference in any channel, from 0 to 255.
	MaxDistance int
	// Bounds encloses the pixels that differ.
	Bounds    image.Rectangle
	want, got *image.NRGBA
}

// Compare compares two images pixel by pixel.
func Compare(want, got image.Image) *Diff {
	d := &Diff{want: normalize(want), got: normalize(got)}
	if d.SameSize() {
		d.each(func(x, y, distance int) {
			d.Pixels++
			d.MaxDistance = max(d.MaxDistance, distance)
			d.Bounds = d.Bounds.Union(image.Rect(x, y, x+1, y+1))
		})
	}
	return d
}

// SameSize reports whether the images have one size. If not, no pixels are compared.
func (d *Diff) SameSize() bool { return d.want.Rect == d.got.Rect }

// Match reports whether the images count as the same.
func (d *Diff) Match() bool { return d.SameSize() && d.Pixels == 0 }

// String says in one line how the images differ.
func (d *Diff) String() string {
	want, got := d.want.Rect.Size(), d.got.Rect.Size()
	switch {
	case !d.SameSize():
		return fmt.Sprintf("the size is %dx%d, want %dx%d", got.X, got.Y, want.X, want.Y)
	case d.Pixels == 0:
		return "no pixel differs"
	}
	return fmt.Sprintf("%d of %d pixels differ (%.3g%%), by up to %d of 255, within %v",
		d.Pixels, want.X*want.Y, 100*float64(d.Pixels)/float64(want.X*want.Y), d.MaxDistance, d.Bounds)
}

// Image shows the differing pixels in red over the dimmed picture.
func (d *Diff) Image() image.Image {
	out := image.NewNRGBA(d.got.Rect)
	draw.Draw(out, out.Rect, d.got, image.Point{}, draw.Src)
	for i := range out.Pix {
		if out.Pix[i] /= 4; i%4 == 3 {
			out.Pix[i] = 255
		}
	}
	if d.SameSize() {
		d.each(func(x, y, _ int) { copy(out.Pix[out.PixOffset(x, y):], "\xff\x00\x00") })
	}
	return out
}

// each visits the pixels that differ.
func (d *Diff) each(visit func(x, y, distance int)) {
	width := d.want.Rect.Dx()
	for y := range d.want.Rect.Dy() {
		want, got := d.want.Pix[y*d.want.Stride:][:4*width], d.got.Pix[y*d.got.Stride:][:4*width]
		if bytes.Equal(want, got) {
			continue
		}
		for x := range width {
			if distance := distance([4]byte(want[4*x:]), [4]byte(got[4*x:])); distance > 0 {
				visit(x, y, distance)
			}
		}
	}
}

func distance(a, b [4]byte) int {
	if a == b || a[3] == 0 && b[3] == 0 {
		return 0
	}
	far := byte(0)
	for i := range a {
		far = max(far, max(a[i], b[i])-min(a[i], b[i]))
	}
	return int(far)
}

// normalize returns img as straight-alpha bytes with its corner at the origin,
// sharing its memory where that is possible.
func normalize(img image.Image) *image.NRGBA {
	rect := image.Rectangle{Max: img.Bounds().Size()}
	switch img := img.(type) {
	case *image.NRGBA:
		return &image.NRGBA{Pix: img.Pix, Stride: img.Stride, Rect: rect}
	case *image.RGBA:
		if img.Opaque() {
			return &image.NRGBA{Pix: img.Pix, Stride: img.Stride, Rect: rect}
		}
	}
	out := image.NewNRGBA(rect)
	draw.Draw(out, rect, img, img.Bounds().Min, draw.Src)
	return out
}
