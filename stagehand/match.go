package stagehand

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"strings"
	"sync"

	"github.com/godot-stagehand/godot-stagehand/internal/files"
	"github.com/godot-stagehand/godot-stagehand/internal/trace"
	"github.com/godot-stagehand/godot-stagehand/visual"
)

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
		m.paintMasks(got, area.Min)
		diff := visual.Compare(got, got, m.loosened...)
		o.require(diff.Compared > m.allowed, "the masks and MaxDiffPixels cover the whole picture, so this checks nothing")
		if known.are(got) && !e.negated {
			return
		}
		want, err := load()
		var differs string
		if err == nil {
			diff, differs = m.compare(want, got, area)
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
