package stagehand

import (
	"cmp"
	"fmt"
	"math"

	"github.com/godot-stagehand/godot-stagehand/internal/dashcam"
	"github.com/godot-stagehand/godot-stagehand/internal/variant"
)

// maxRayBodies is how many bodies and areas a ray passes before it gives up.
const maxRayBodies = 500

// Hits are the nodes that a spatial query found, the nearest first.
type Hits struct {
	// Count includes the Omitted ones, for which the limit left no room.
	Count   int   `json:"count"`
	Hits    []Hit `json:"hits"`
	Omitted int   `json:"omitted"`
	// CutShort is true for a ray that gave up after 500 bodies and areas.
	CutShort bool `json:"cut_short,omitempty"`
}

// A Hit is a node that a spatial query found.
type Hit struct {
	NodeState
	Distance float64 `json:"distance"`
	// Point is the node's position, or where a ray met it. It has two or three numbers.
	Point []float64 `json:"point"`
	// Normal is that of the surface that a ray met. It is zero if the ray began inside.
	Normal []float64 `json:"normal,omitempty"`
	// Area is true if a ray met an area, which blocks nothing.
	Area bool `json:"area,omitempty"`
}

// Near is [Locator.Near] for every node in the 2D or 3D world.
func (g *Game) Near(place any, radius float64, limit int) Hits {
	g.t.Helper()
	return g.root().Near(place, radius, limit)
}

// Near returns up to limit of the matching nodes whose global position, or for a
// Control whose middle, is within radius of a place. With an infinite radius they
// are simply the nearest. A place is a [Vector2], a [Vector3] or a [*Locator],
// whose node is left out, with what it holds and what is in another world or
// canvas layer. It takes no frames.
func (l *Locator) Near(place any, radius float64, limit int) (hits Hits) {
	l.game.t.Helper()
	l.do(fmt.Sprintf("Near(%s, %v)", showArguments(place), radius), func(o *op) {
		o.require(radius >= 0, "the radius is negative, or not a number")
		hits = o.hits(o.must("spatial.near", l.query(args{"from": o.place(place), "radius": radius, "limit": o.limit(limit)})))
	})
	return hits
}

// Ray returns up to limit of the bodies and areas on the line between two places,
// given as for [Locator.Near], as the last physics tick left them. It heeds the
// collision layers in mask, or all for 0, and passes through the node that it
// starts from. It takes no frames.
func (g *Game) Ray(from, to any, mask uint32, limit int) (hits Hits) {
	g.t.Helper()
	g.do(fmt.Sprintf("Ray(%s)", showArguments(from, to)), func(o *op) {
		hits = o.hits(o.must("spatial.ray", args{
			"from": o.place(from), "to": o.place(to), "mask": int64(cmp.Or(mask, math.MaxUint32)), "limit": o.limit(limit), "most": maxRayBodies,
		}))
	})
	return hits
}

// place returns a point, or the query for the one node that a locator matches now.
func (o *op) place(place any) any {
	if l, ok := place.(*Locator); ok {
		return l.pinned(o.mustOf(l, "nodes.identify").Node).parts
	}
	return o.point(place)
}

// point checks a place that is not a locator.
func (o *op) point(place any) any {
	if read, ok := place.(Value); ok {
		place = read.variant
	}
	numbers := numbersOf(place)
	o.require(numbers != nil, "the place must be a Vector2, a Vector3 or a locator")
	for _, n := range numbers {
		o.require(math.Abs(n) <= math.MaxFloat32, "the place is not finite")
	}
	return place
}

func (o *op) hits(seen sight) Hits {
	var raw struct {
		Count    int
		CutShort bool
		Hits     []struct {
			Node, Point, Normal any
			Distance            float64
			Area                bool
		}
	}
	o.check(ErrInternal, variant.IntoPartial(seen.Value, &raw))
	hits := Hits{raw.Count, []Hit{}, raw.Count - len(raw.Hits), raw.CutShort}
	for _, h := range raw.Hits {
		hits.Hits = append(hits.Hits, Hit{dashcam.NodeOf(valuesOf(h.Node)), h.Distance, numbersOf(h.Point), numbersOf(h.Normal), h.Area})
	}
	return hits
}

func numbersOf(vector any) []float64 {
	switch v := vector.(type) {
	case Vector2:
		return []float64{v.X, v.Y}
	case Vector3:
		return []float64{v.X, v.Y, v.Z}
	}
	return nil
}
