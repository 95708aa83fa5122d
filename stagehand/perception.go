package stagehand

import (
	"encoding/json"
	"fmt"
	"image"
	"math"

	"github.com/godot-stagehand/godot-stagehand/internal/variant"
)

// A Finding is what a look at a 3D scene found out about one node.
type Finding struct {
	Path     string  `json:"path"`
	Class    string  `json:"class"`
	Position Vector3 `json:"position"`
	// State is "overlapping" or "floating" for a body; "visible", "occluded",
	// "outside" or "hidden" for the camera; and "shadowed" or "unreached" for light.
	State string `json:"state"`
	// Other is the path of what it is sunk into, floats above, or is occluded or shadowed by.
	Other string `json:"other,omitempty"`
	// Distance is how deep it is sunk, how high it floats, or how far it is from the camera.
	Distance float64 `json:"distance,omitempty"`
}

// MarshalJSON writes the position as the values of a [NodeState] have it.
func (f Finding) MarshalJSON() ([]byte, error) {
	type plain Finding
	return json.Marshal(struct {
		plain
		Position any `json:"position"`
	}{plain(f), variant.Data(f.Position)})
}

// String words the finding.
func (f Finding) String() string {
	what := map[string]string{
		"overlapping": fmt.Sprintf("is %v deep in %s", f.Distance, f.Other),
		"floating":    fmt.Sprintf("floats %v above %s", f.Distance, f.Other),
		"visible":     "is in view",
		"occluded":    "is behind " + f.Other,
		"outside":     "is outside the camera's view, or faces away",
		"hidden":      "is hidden from the camera",
		"shadowed":    "is in the shadow of " + f.Other,
		"unreached":   "is out of every light's reach",
	}[f.State]
	if f.State == "floating" && f.Other == "" {
		what = "floats, with no ground below it"
	}
	return fmt.Sprintf("%s (%s) at (%.4g, %.4g, %.4g) %s", f.Path, f.Class, f.Position.X, f.Position.Y, f.Position.Z, what)
}

// Findings is the result of a look at a 3D scene.
type Findings struct {
	// Checked is how many nodes were looked at. It is never 0: a look with nothing to check fails.
	Checked int `json:"checked"`
	// Counts says how many findings have each state, listed or not.
	Counts  map[string]int `json:"counts"`
	Found   []Finding      `json:"found"`
	Omitted int            `json:"omitted"`
	// CutShort is true if the search for overlaps stopped at 2,000 pairs.
	CutShort bool `json:"cut_short,omitempty"`
}

// Overlaps is [Locator.Overlaps] for every 3D body that is not static.
func (g *Game) Overlaps(tolerance float64, limit int) Findings {
	g.t.Helper()
	return g.root().Overlaps(tolerance, limit)
}

// Overlaps lists at most limit pairs, the deepest first, in which a 3D body at or
// below a match is sunk into something by more than tolerance. Pairs that layers
// or exceptions let pass through each other are left out. It takes no frames.
func (l *Locator) Overlaps(tolerance float64, limit int) Findings {
	l.game.t.Helper()
	return l.perceive(fmt.Sprintf("Overlaps(%v, %d)", tolerance, limit), "perception.overlaps", tolerance, limit)
}

// Floating is [Locator.Floating] for every 3D body that is not static.
func (g *Game) Floating(gap float64, limit int) Findings {
	g.t.Helper()
	return g.root().Floating(gap, limit)
}

// Floating lists at most limit of the 3D bodies at or below the matches, the
// highest first, that are not within gap of the ground, or of a body that is held
// up itself. The ground is all that is static and not being checked. It takes no frames.
func (l *Locator) Floating(gap float64, limit int) Findings {
	l.game.t.Helper()
	return l.perceive(fmt.Sprintf("Floating(%v, %d)", gap, limit), "perception.floating", gap, limit)
}

// InView is [Locator.InView] for every mesh.
func (g *Game) InView(limit int) Findings {
	g.t.Helper()
	return g.root().InView(limit)
}

// InView says of each match whether the 3D camera sees some of the meshes at or
// below it. It lists at most limit: the visible ones, the nearest first, and then
// the occluded ones and the rest. It takes no frames.
func (l *Locator) InView(limit int) Findings {
	l.game.t.Helper()
	return l.perceive(fmt.Sprintf("InView(%d)", limit), "perception.view", 0, limit)
}

// Unlit is [Locator.Unlit] for every mesh.
func (g *Game) Unlit(limit int) Findings {
	g.t.Helper()
	return g.root().Unlit(limit)
}

// Unlit lists at most limit matches whose meshes no Light3D shines on. Ambient
// and bounced light do not count. It takes no frames.
func (l *Locator) Unlit(limit int) Findings {
	l.game.t.Helper()
	return l.perceive(fmt.Sprintf("Unlit(%d)", limit), "perception.unlit", 0, limit)
}

func (l *Locator) perceive(call, name string, tolerance float64, limit int) (found Findings) {
	l.game.t.Helper()
	l.do(call, func(o *op) { found = o.findings(o.must(name, l.query(o.perception(tolerance, limit)))) })
	return found
}

func (o *op) perception(tolerance float64, limit int) args {
	o.require(tolerance >= 0 && !math.IsInf(tolerance, 0), "the distance must be finite, and not negative")
	return args{"tolerance": tolerance, "limit": o.limit(limit)}
}

func (o *op) findings(seen sight) Findings {
	found := Findings{Counts: map[string]int{}, Found: []Finding{}}
	o.check(ErrInternal, variant.IntoPartial(seen.Value, &found))
	return found
}

// A DebugView is a way to draw a 3D scene that shows how it is made.
type DebugView string

// The debug views.
const (
	// Wireframe shows the edges of triangles. The Compatibility renderer lacks it.
	Wireframe DebugView = "wireframe"
	// Overdraw is brighter where more surfaces lie behind each other.
	Overdraw DebugView = "overdraw"
	// Lighting shows light and shadow, with one plain material on everything.
	Lighting DebugView = "lighting"
)

// DebugScreenshot returns what the 3D camera sees in a debug view, without the
// 2D interface. It takes no frames, and fails if the renderer lacks the view.
func (g *Game) DebugScreenshot(view DebugView) (picture image.Image) {
	g.t.Helper()
	g.do(fmt.Sprintf("DebugScreenshot(%q)", view), func(o *op) {
		o.require(view == Wireframe || view == Overdraw || view == Lighting, "the view must be Wireframe, Overdraw or Lighting")
		picture = o.must("perception.picture", args{"view": string(view)}).picture()
	})
	return picture
}
