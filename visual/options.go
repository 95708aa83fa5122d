package visual

import "image"

// An Option loosens a comparison, which is exact without any.
type Option func(*rules)

type rules struct {
	share       float64
	count       int
	distance    int
	antialiased bool
	masks       []image.Rectangle
}

// MaxShare lets this share of the compared pixels differ, from 0 to 1. Given
// with [MaxPixels], the larger allowance holds.
func MaxShare(share float64) Option { return func(r *rules) { r.share = share } }

// MaxPixels lets this many pixels differ.
func MaxPixels(n int) Option { return func(r *rules) { r.count = n } }

// MaxDistance counts a pixel as the same if no channel is off by more than
// this, out of 255.
func MaxDistance(distance int) Option { return func(r *rules) { r.distance = distance } }

// IgnoreAntialiasing counts a pixel as the same if it is only a different blend
// of the colours on each side of an edge, as another GPU would draw it.
func IgnoreAntialiasing() Option { return func(r *rules) { r.antialiased = true } }

// Mask leaves rectangles out of the comparison. They are measured from the top
// left corner of the images.
func Mask(areas ...image.Rectangle) Option {
	return func(r *rules) { r.masks = append(r.masks, areas...) }
}
