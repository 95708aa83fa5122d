// Package visual compares images and keeps golden files. It knows nothing of
// Godot, and works on any [image.Image].
package visual

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"image/draw"
)

// A Diff is the result of comparing two images.
type Diff struct {
	// Pixels is how many pixels differ, and Compared how many are not masked.
	Pixels, Compared int
	want, got        *image.NRGBA
	rules            rules
	// changed has a byte for each pixel, which is 1 if that differs. It is nil if none does.
	changed []byte
}

// Compare compares two images pixel by pixel.
func Compare(want, got image.Image, opts ...Option) *Diff {
	d := &Diff{want: normalize(want), got: normalize(got)}
	for _, opt := range opts {
		opt(&d.rules)
	}
	if !d.SameSize() {
		return d
	}
	size := d.want.Rect.Size()
	masked := make([]byte, size.X)
	for y := range size.Y {
		d.Compared += size.X - d.maskRow(masked, y)
		if want, got := row(d.want, y), row(d.got, y); !bytes.Equal(want, got) {
			if d.changed == nil {
				d.changed = make([]byte, size.X*size.Y)
			}
			d.compareRow(y, want, got, masked, d.changed[y*size.X:][:size.X])
		}
	}
	return d
}

// maskRow marks the masked pixels of a row, and counts them.
func (d *Diff) maskRow(masked []byte, y int) int {
	if len(d.rules.masks) == 0 {
		return 0
	}
	clear(masked)
	for _, mask := range d.rules.masks {
		line := mask.Intersect(image.Rect(0, y, len(masked), y+1))
		for x := line.Min.X; x < line.Max.X; x++ {
			masked[x] = 1
		}
	}
	return bytes.Count(masked, []byte{1})
}

func (d *Diff) compareRow(y int, want, got, masked, changed []byte) {
	pixels, exact := 0, d.rules.distance == 0 && !d.rules.antialiased
	for x := range changed {
		a, b := binary.LittleEndian.Uint32(want[4*x:]), binary.LittleEndian.Uint32(got[4*x:])
		if a == b || masked[x] != 0 || (a|b)>>24 == 0 {
			continue
		}
		if exact || distance(a, b) > d.rules.distance && !(d.rules.antialiased && d.isAntialiasing(x, y)) {
			pixels++
			changed[x] = 1
		}
	}
	d.Pixels += pixels
}

// MaxDistance returns the largest difference in any channel of the pixels that
// differ, from 0 to 255.
func (d *Diff) MaxDistance() (farthest int) {
	for i, changed := range d.changed {
		if x, y := i%d.want.Rect.Dx(), i/d.want.Rect.Dx(); changed != 0 {
			farthest = max(farthest, distance(binary.LittleEndian.Uint32(row(d.want, y)[4*x:]), binary.LittleEndian.Uint32(row(d.got, y)[4*x:])))
		}
	}
	return farthest
}

func distance(a, b uint32) int {
	return max(apart(a, b, 0), apart(a, b, 8), apart(a, b, 16), apart(a, b, 24))
}

// apart returns the distance of two pixels in the channel at this bit.
func apart(a, b uint32, shift uint) int {
	difference := int(a>>shift&0xff) - int(b>>shift&0xff)
	return max(difference, -difference)
}

func row(img *image.NRGBA, y int) []byte { return img.Pix[y*img.Stride:][:4*img.Rect.Dx()] }

// SameSize reports whether the images have one size. If not, no pixels are compared.
func (d *Diff) SameSize() bool { return d.want.Rect == d.got.Rect }

// Match reports whether the images count as the same.
func (d *Diff) Match() bool {
	return d.SameSize() && (d.Pixels <= d.rules.count || float64(d.Pixels)/float64(max(1, d.Compared)) <= d.rules.share)
}

// String says in one line how the images differ.
func (d *Diff) String() string {
	want, got := d.want.Rect.Size(), d.got.Rect.Size()
	switch {
	case !d.SameSize():
		return fmt.Sprintf("the size is %dx%d, want %dx%d", got.X, got.Y, want.X, want.Y)
	case d.Pixels == 0:
		return "no pixel differs"
	}
	return fmt.Sprintf("%d of %d pixels differ (%.3g%%), by up to %d of 255",
		d.Pixels, d.Compared, 100*float64(d.Pixels)/float64(d.Compared), d.MaxDistance())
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
	for i, changed := range d.changed {
		if changed != 0 {
			copy(out.Pix[4*i:], "\xff\x00\x00")
		}
	}
	return out
}

// normalize returns img as straight-alpha bytes with its corner at the origin,
// sharing its memory where that is possible.
func normalize(img image.Image) *image.NRGBA {
	rect := image.Rectangle{Max: img.Bounds().Size()}
	switch img := img.(type) {
	case *image.NRGBA:
		return &image.NRGBA{Pix: img.Pix, Stride: img.Stride, Rect: rect}
	case *image.RGBA:
		if shared := (&image.NRGBA{Pix: img.Pix, Stride: img.Stride, Rect: rect}); isOpaque(shared) {
			return shared
		}
	}
	out := image.NewNRGBA(rect)
	draw.Draw(out, rect, img, img.Bounds().Min, draw.Src)
	return out
}

// isOpaque is several times faster than the image's own Opaque.
func isOpaque(img *image.NRGBA) bool {
	const alphas = 0xff000000_ff000000
	all := uint64(alphas)
	for y := range img.Rect.Dy() {
		pix := row(img, y)
		for ; len(pix) >= 8; pix = pix[8:] {
			all &= binary.LittleEndian.Uint64(pix)
		}
		if all != alphas || len(pix) > 0 && pix[3] != 255 {
			return false
		}
	}
	return true
}
