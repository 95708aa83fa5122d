// Package dashcam holds a recording of a game's recent past, answers questions
// about it, and keeps it in files. It needs no running game.
package dashcam

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/godot-stagehand/godot-stagehand/internal/trace"
)

// A Clip is an unbroken run of frames, of which there is at least one.
type Clip struct {
	Frames  []Frame  `json:"frames"`
	Markers []Marker `json:"markers"`
	// OmittedNodes is the most nodes that one frame had no room for.
	OmittedNodes int `json:"omitted_nodes,omitempty"`
	// DroppedMarkers counts those that made way for later ones.
	DroppedMarkers int `json:"dropped_markers,omitempty"`
}

// A Frame holds what changed in it. In a clip's first frame, that is everything.
type Frame struct {
	Frame int `json:"frame"`
	// Time is in seconds since the dashcam started.
	Time float64 `json:"time"`
	// Changes has the new values of each node, by a number that is the node's
	// own. Its path and class are the values "@path" and "@class". A node that
	// has gone is nil.
	Changes map[int]map[string]any `json:"changes,omitempty"`
	// Picture is a JPEG file. Most frames have none.
	Picture []byte `json:"picture,omitempty"`
}

// A Marker names a frame.
type Marker struct {
	Frame int    `json:"frame"`
	Label string `json:"label"`
	// Source is "game" for one of the game's own, and otherwise "client".
	Source string `json:"source"`
}

// A Node is the state of a node on one frame.
type Node struct {
	Path  string `json:"path"`
	Class string `json:"class"`
	// Values holds properties by name, as encoding/json would decode them: a
	// Vector2 is a map with "x" and "y", and a node is its path.
	Values map[string]any `json:"values,omitempty"`
}

// NodeOf returns the node that values, as in [Frame.Changes], describe.
func NodeOf(values map[string]any) Node {
	n := Node{Values: maps.Clone(values)}
	n.Path, _ = values["@path"].(string)
	n.Class, _ = values["@class"].(string)
	delete(n.Values, "@path")
	delete(n.Values, "@class")
	return n
}

// First returns the number of the clip's first frame.
func (c *Clip) First() int { return c.Frames[0].Frame }

// Last returns the number of the clip's last frame.
func (c *Clip) Last() int { return c.Frames[len(c.Frames)-1].Frame }

func (c *Clip) has(frame int) error {
	if frame < c.First() || frame > c.Last() {
		return fmt.Errorf("frame %d is not in the clip, which runs from frame %d to %d", frame, c.First(), c.Last())
	}
	return nil
}

// states are the values of each node, by its number.
type states map[int]map[string]any

func (s states) apply(f Frame) {
	for number, changes := range f.Changes {
		if changes == nil {
			delete(s, number)
		} else if s[number] == nil {
			s[number] = maps.Clone(changes)
		} else {
			maps.Copy(s[number], changes)
		}
	}
}

// Between returns the part of the clip from one frame to another, both included.
func (c *Clip) Between(from, to int) (*Clip, error) {
	if err := cmp.Or(c.has(from), c.has(to)); err != nil {
		return nil, err
	}
	part, start := *c, states{}
	part.Frames = nil
	for _, f := range c.Frames {
		if f.Frame <= from {
			start.apply(f)
			f.Changes = start
		}
		if from <= f.Frame && f.Frame <= to {
			part.Frames = append(part.Frames, f)
		}
	}
	if len(part.Frames) == 0 {
		return nil, fmt.Errorf("there are no frames from %d to %d", from, to)
	}
	part.Markers = slices.DeleteFunc(slices.Clone(c.Markers), func(m Marker) bool { return m.Frame < from || m.Frame > to })
	return &part, nil
}

// Picture returns the frame with a picture that is nearest to the given one.
func (c *Clip) Picture(frame int) (nearest Frame, err error) {
	if err := c.has(frame); err != nil {
		return nearest, err
	}
	away := func(f Frame) int { return max(f.Frame-frame, frame-f.Frame) }
	for _, f := range c.Frames {
		if len(f.Picture) > 0 && (nearest.Picture == nil || away(f) < away(nearest)) {
			nearest = f
		}
	}
	if nearest.Picture == nil {
		err = errNoPictures
	}
	return nearest, err
}

var errNoPictures = errors.New("the clip has no pictures: the game is headless, they were switched off, or none was due yet")

func (c *Clip) writeGIF(path string) error {
	var pictures [][]byte
	for _, f := range c.Frames {
		if len(f.Picture) > 0 {
			pictures = append(pictures, f.Picture)
		}
	}
	if pictures == nil {
		return errNoPictures
	}
	seconds := c.Frames[len(c.Frames)-1].Time - c.Frames[0].Time
	return trace.WriteClip(path, pictures, max(2, int(100*seconds)/len(pictures)))
}
