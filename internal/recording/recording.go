// Package recording reads and writes the files that docs/recording.md describes.
package recording

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/godot-stagehand/godot-stagehand/internal/gametime"
)

const (
	// Version is that of the files that are written.
	Version = 2
	// MaxSize is the largest file that is read, in bytes.
	MaxSize = 128 << 20
	// MaxLength is the longest that a recording may play.
	MaxLength = 24 * time.Hour
)

// A File is a recording.
type File struct {
	Header
	Events []Event
	// Notes are the game's state at frame 0 and its changes, in the order of their frames.
	Notes []Note
	// Digests has one number for each frame, made of all that changed in it.
	Digests []int32
}

// A Header says how a recording was made.
type Header struct {
	Version       Int    `json:"version"`
	SessionID     string `json:"session_id"`
	StartScene    string `json:"start_scene"`
	EngineVersion string `json:"engine_version"`
	Platform      string `json:"platform"`
	Duration      Int    `json:"duration_ms"`
	// Lockstep is true if the events have frames.
	Lockstep   bool `json:"lockstep"`
	StartFrame Int  `json:"start_frame"`
	Frames     Int  `json:"frame_count"`
	// CutShort is true if the game ended first, so that there is no last checkpoint.
	CutShort bool   `json:"cut_short,omitempty"`
	Launch   Launch `json:"launch,omitzero"`
	// View is the scale and the offset from the game's coordinates to those of the events.
	View [4]float32 `json:"view"`
	// Ignore holds patterns for the "path:property" that are no part of the state.
	Ignore []string `json:"ignore,omitempty"`
	// NoState says why there are no notes.
	NoState string `json:"no_state,omitempty"`
}

// Launch holds the options that a game in lockstep was launched with.
type Launch struct {
	Seed        int64  `json:"seed"`
	Date        string `json:"date"`
	Scene       string `json:"scene,omitempty"`
	Size        [2]int `json:"size,omitzero"`
	Locale      string `json:"locale,omitempty"`
	Touchscreen bool   `json:"touchscreen,omitempty"`
}

// A Note holds some of a node's properties, as text, at the end of a frame.
type Note struct {
	Frame Int               `json:"frame"`
	Node  string            `json:"node"`
	State map[string]string `json:"state"`
}

// Is names the entry of a note that says that a node is new, by giving its class, or [Gone].
const (
	Is   = "is"
	Gone = "gone"
)

// Notes are notes by frame, node and property.
type Notes map[int]map[string]map[string]string

// List returns the notes in the order of a file.
func (n Notes) List() (list []Note) {
	for _, frame := range slices.Sorted(maps.Keys(n)) {
		for _, node := range slices.Sorted(maps.Keys(n[frame])) {
			list = append(list, Note{Int(frame), node, n[frame][node]})
		}
	}
	return list
}

// Paced returns the events, and the length in frames and in milliseconds, for a
// replay at this speed. A recording without frames ends with its last event.
func (f *File) Paced(speed float64) (events []Event, frames, milliseconds int) {
	events = slices.Clone(f.Events)
	slices.SortStableFunc(events, func(a, b Event) int {
		if f.Lockstep {
			return cmp.Compare(a.Frame, b.Frame)
		}
		return cmp.Compare(a.Time, b.Time)
	})
	for i := range events {
		e := &events[i]
		after := float64(e.Time) * gametime.FrameRate / 1000 / speed
		if f.Lockstep {
			after = float64(e.Frame-1) / speed
		}
		e.Frame, e.Time = Int(after)+1, Int(math.Round(after*1000/gametime.FrameRate))
		frames, milliseconds = int(after), int(e.Time)
	}
	if f.Lockstep {
		frames = int(math.Ceil(float64(f.Frames) / speed))
		milliseconds = int(math.Round(float64(frames) * 1000 / gametime.FrameRate))
	}
	return events, frames, milliseconds
}
