package stagehand

import (
	"cmp"
	"fmt"
	"time"

	"github.com/godot-stagehand/godot-stagehand/internal/variant"
)

// Dashcam says what [Game.StartDashcam] records. Its zero value is a good start.
type Dashcam struct {
	// Nodes are recorded on every frame. The default is every node that has a
	// script, and every camera, area and body that can move.
	Nodes *Locator
	// MaxNodes bounds them. The default is 200, and the most 1,000.
	MaxNodes int
	// Properties are recorded besides those that every [NodeState] has.
	Properties []string
	// Length is how much is kept, unless that takes over 32 MiB. The default is
	// 10 s, and the most 5 minutes.
	Length time.Duration
	// PictureEvery is 200 ms by default. In real time, pictures are further apart
	// if they would slow the game down. A headless game has none.
	PictureEvery time.Duration
	NoPictures   bool
}

// StartDashcam starts to keep the game's recent past, in place of any that was
// kept before. It takes no frames, and fails if the dashcam is running.
//
// The game's own scripts can set a marker with a line that does nothing when
// there is no dashcam, or no Stagehand:
//
//	Engine.emit_signal("stagehand_marker", "boss died")
func (g *Game) StartDashcam(d Dashcam) *Game {
	g.t.Helper()
	return g.act("StartDashcam()", func(o *op) {
		o.require(d.Length >= 0 && d.Length <= 5*time.Minute, "the length must be at most 5 minutes, and not negative")
		o.require(d.MaxNodes >= 0 && d.MaxNodes <= 1000, "the number of nodes must be at most 1,000, and not negative")
		o.require(d.PictureEvery >= 0, "the time between pictures is negative")
		every := cmp.Or(d.PictureEvery, 200*time.Millisecond)
		if d.NoPictures {
			every = 0
		}
		nodes := g.root()
		if d.Nodes != nil {
			nodes, o.locator = o.own(d.Nodes), d.Nodes
		}
		o.must("dashcam.start", nodes.query(args{
			"properties": o.properties(d.Properties), "most": cmp.Or(d.MaxNodes, 200), "side": clipPicture,
			"length": cmp.Or(d.Length, 10*time.Second).Seconds(), "picture_every": every.Seconds(),
		}))
	})
}

// StopDashcam stops recording. What was recorded stays until the next start. It takes no frames.
func (g *Game) StopDashcam() *Game {
	g.t.Helper()
	return g.act("StopDashcam()", func(o *op) { o.must("dashcam.stop", nil) })
}

// Mark sets a marker on the current frame, and returns that frame. It takes no frames.
func (g *Game) Mark(label string) (frame int) {
	g.t.Helper()
	g.do(fmt.Sprintf("Mark(%.200q)", label), func(o *op) {
		o.must("dashcam.mark", args{"label": label})
		frame = o.in.run.frame
	})
	return frame
}

// Clip returns a copy of what the dashcam holds, to query or to save in a
// [ClipFolder]. It takes no frames.
func (g *Game) Clip() *Clip {
	g.t.Helper()
	clip := &Clip{}
	g.do("Clip()", func(o *op) {
		var ring struct {
			Frames []struct {
				Frame            int
				Time             float64
				Changes, Picture []byte
			}
			Markers                      []ClipMarker
			OmittedNodes, DroppedMarkers int
		}
		o.check(ErrInternal, variant.IntoPartial(o.must("dashcam.clip", nil).Value, &ring))
		clip.Markers, clip.OmittedNodes, clip.DroppedMarkers = ring.Markers, ring.OmittedNodes, ring.DroppedMarkers
		for _, f := range ring.Frames {
			clip.Frames = append(clip.Frames, ClipFrame{Frame: f.Frame, Time: f.Time, Changes: o.frameChanges(f.Changes), Picture: f.Picture})
		}
	})
	return clip
}

func (o *op) frameChanges(encoded []byte) map[int]map[string]any {
	value, err := variant.Unmarshal(encoded)
	o.check(ErrInternal, err)
	changes := map[int]map[string]any{}
	for _, entry := range value.(variant.Dictionary).Entries {
		changes[int(entry.Key.(int64))], _ = variant.Data(entry.Value).(map[string]any)
	}
	return changes
}
