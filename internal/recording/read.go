package recording

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"

	"github.com/godot-stagehand/godot-stagehand/internal/gametime"
)

// digestDigits is the length of one frame's digest in a file.
const digestDigits = 4

// Load reads a recording from a file.
func Load(path string) (*File, error) {
	if info, err := os.Stat(path); err == nil && info.Size() > MaxSize {
		return nil, fmt.Errorf("it is above the limit of %d MiB", MaxSize>>20)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return Parse(data)
}

// Parse reads a recording of any version.
func Parse(data []byte) (*File, error) {
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	var stored struct {
		Header
		Events  []json.RawMessage
		State   []Note
		Digests []string
		// Frames is what the oldest files call their events.
		Frames []json.RawMessage `json:"frames"`
	}
	stored.Version = 1
	err := json.Unmarshal(data, &stored)
	if syntax := (*json.SyntaxError)(nil); errors.As(err, &syntax) {
		return nil, fmt.Errorf("line %d: %w", 1+bytes.Count(data[:syntax.Offset], []byte("\n")), err)
	}
	if stored.Events == nil {
		stored.Events = stored.Frames
	}
	switch {
	case stored.Version > Version:
		return nil, fmt.Errorf("it has version %d, and this Stagehand reads up to version %d", stored.Version, Version)
	case err != nil:
		return nil, plainly(err)
	case stored.Events == nil:
		return nil, errors.New(`it is not a recording: it has no "events"`)
	}
	f := &File{Header: stored.Header, Notes: stored.State}
	if f.Version < Version {
		f = &File{Header: Header{
			Version: 1, SessionID: f.SessionID, StartScene: f.StartScene, EngineVersion: f.EngineVersion, Duration: f.Duration,
			View: [4]float32{1, 1}, NoState: "it has version 1",
		}}
		stored.Digests = nil
	}
	for i, raw := range stored.Events {
		if err := f.addEvent(raw); err != nil {
			return nil, fmt.Errorf("event %d: %w", i+1, plainly(err))
		}
	}
	for i, line := range stored.Digests {
		for digits := range slices.Chunk([]byte(line), digestDigits) {
			digest, err := strconv.ParseUint(string(digits), 16, 16)
			if err != nil {
				return nil, fmt.Errorf("line %d of the digests holds %q", i+1, digits)
			}
			f.Digests = append(f.Digests, int32(digest))
		}
	}
	return f, f.check()
}

func (f *File) addEvent(raw json.RawMessage) error {
	var kind struct{ Type string }
	known := json.Unmarshal(raw, &kind) == nil && slices.Contains(allTypes, kind.Type)
	if f.Version < Version && !(known && slices.Contains(firstTypes, kind.Type)) {
		return nil
	} else if !known {
		return fmt.Errorf("there is no type %q", kind.Type)
	}
	if f.Version < Version {
		return f.addFirstEvent(raw)
	}
	var e Event
	if err := json.Unmarshal(raw, &e); err != nil {
		return err
	}
	if f.Lockstep && (e.Frame < 1 || e.Frame > f.Frames+1) {
		return fmt.Errorf("its frame %d is outside the recording's %d", e.Frame, f.Frames)
	}
	f.Events = append(f.Events, e)
	return nil
}

var firstFields = []string{
	"type", "t_ms", "time_ms", "keycode", "physical_keycode", "key_label", "unicode", "pressed", "shift", "ctrl", "alt", "meta",
	"position", "relative", "button_index", "double_click", "action", "strength", "index",
}

// addFirstEvent reads an event of version 1, and adds what that leaves unsaid.
func (f *File) addFirstEvent(raw json.RawMessage) error {
	var all map[string]json.RawMessage
	_ = json.Unmarshal(raw, &all) // Its type has been read.
	fields := map[string]json.RawMessage{}
	for _, name := range firstFields {
		if value, has := all[name]; has {
			fields[name] = value
		}
	}
	if old, has := fields["time_ms"]; has && fields["t_ms"] == nil {
		fields["t_ms"] = old
	}
	raw, _ = json.Marshal(fields)
	e := Event{ButtonIndex: 1}
	if err := json.Unmarshal(raw, &e); err != nil {
		return err
	}
	e.Time = max(e.Time, 0)
	if n := len(f.Events); n > 0 {
		e.ButtonMask = f.Events[n-1].ButtonMask
	}
	if e.Type == MouseButton && e.ButtonIndex >= 1 && e.ButtonIndex < 32 {
		if e.ButtonMask &^= 1 << (e.ButtonIndex - 1); e.IsPress() {
			e.ButtonMask |= 1 << (e.ButtonIndex - 1)
		}
	}
	e.Velocity = XY{e.Relative.X * gametime.FrameRate, e.Relative.Y * gametime.FrameRate}
	f.Events = append(f.Events, e)
	return nil
}

func (f *File) check() error {
	switch {
	case f.Frames < 0:
		return errors.New("its frame_count is negative")
	case f.View[0] <= 0 || f.View[1] <= 0:
		return errors.New("its view has no scale")
	case f.NoState != "":
		return nil
	case !f.Lockstep || len(f.Notes) == 0:
		return errors.New("its state is missing")
	case len(f.Digests) != int(f.Frames):
		return fmt.Errorf("it has %d frames, and digests for %d", f.Frames, len(f.Digests))
	}
	for _, note := range f.Notes {
		if note.Frame < 0 || note.Frame > f.Frames || len(note.State) == 0 {
			return fmt.Errorf("the state of %s at frame %d is empty, or outside the recording's %d frames", note.Node, note.Frame, f.Frames)
		}
	}
	return nil
}

// plainly words a JSON error without Go's types.
func plainly(err error) error {
	if wrong := (*json.UnmarshalTypeError)(nil); errors.As(err, &wrong) {
		if wrong.Field == "" {
			return fmt.Errorf("it is not a recording, but a JSON %s", wrong.Value)
		}
		return fmt.Errorf("its field %q cannot hold this %s", wrong.Field, wrong.Value)
	}
	return err
}
