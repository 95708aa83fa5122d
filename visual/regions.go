package visual

import (
	"cmp"
	"image"
	"slices"
)

// tileSize is about how far apart two changes can be and still be one region.
const tileSize = 12

// Regions returns a rectangle around each cluster of differing pixels, the
// largest first.
func (d *Diff) Regions() []image.Rectangle {
	tiles := map[image.Point]image.Rectangle{}
	var order []image.Point
	for i, changed := range d.changed {
		if changed != 0 {
			at := image.Pt(i%d.want.Rect.Dx(), i/d.want.Rect.Dx())
			box, known := tiles[at.Div(tileSize)]
			if tiles[at.Div(tileSize)] = box.Union(image.Rectangle{at, at.Add(image.Pt(1, 1))}); !known {
				order = append(order, at.Div(tileSize))
			}
		}
	}
	var regions []image.Rectangle
	for _, start := range order {
		var region image.Rectangle
		for pending := []image.Point{start}; len(pending) > 0; pending = pending[1:] {
			if box, ok := tiles[pending[0]]; ok {
				delete(tiles, pending[0])
				region = region.Union(box)
				for i := range 9 {
					pending = append(pending, pending[0].Add(image.Pt(i%3-1, i/3-1)))
				}
			}
		}
		if !region.Empty() {
			regions = append(regions, region)
		}
	}
	slices.SortStableFunc(regions, func(a, b image.Rectangle) int { return cmp.Compare(b.Dx()*b.Dy(), a.Dx()*a.Dy()) })
	return regions
}
