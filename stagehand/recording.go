package stagehand

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"image"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/godot-stagehand/godot-stagehand/godotproc"
	"github.com/godot-stagehand/godot-stagehand/internal/projectfs"
	"github.com/godot-stagehand/godot-stagehand/internal/recording"
	"github.com/godot-stagehand/godot-stagehand/internal/variant"
)

// A Recording describes a file of play that was made or replayed.
type Recording struct {
	Path, Session string
	Events        int
	Duration      time.Duration
	// Unchecked is empty if the file holds the game's state or, after a replay,
	// if that was compared. Otherwise it says why not.
	Unchecked string
	// Changed is the first difference that a replay has accepted, if any.
	Changed string
}

func describe(path string, file *recording.File) Recording {
	return Recording{
		Path: path, Session: file.SessionID, Events: len(file.Events),
		Duration: time.Duration(file.Duration) * time.Millisecond, Unchecked: file.NoState,
	}
}

// A RecordOption changes what a recording holds.
type RecordOption func(*recordingLabel)

// A recordingLabel stays with the agent while it records.
type recordingLabel struct {
	recording.Header
	Path          string
	WithoutMotion bool
}

// WithoutMouseMotion leaves out the mouse's motion. If there was any, the replay
// may go another way, so the recording then holds no state.
func WithoutMouseMotion() RecordOption { return func(l *recordingLabel) { l.WithoutMotion = true } }

// IgnoreState leaves out the state that matches one of these patterns for
// "path:property", in which * stands for any text. "*/Clock:text" is one
// property, and "*/Sparks:*" a node with all below it.
func IgnoreState(patterns ...string) RecordOption {
	return func(l *recordingLabel) { l.Ignore = append(l.Ignore, patterns...) }
}

// Playable opens the game's window on the desktop and runs it at real speed,
// still in lockstep, for [Game.RecordPlay].
func Playable() Option { return func(c *config) { c.show, c.display = true, godotproc.Desktop } }

// AsRecorded launches the game with the seed, date, scene, size, locale and
// touchscreen of the recording at path. Options after it still count.
func AsRecorded(path string) Option {
	return func(c *config) {
		file, err := recording.Load(projectfs.Trackable(path))
		if err != nil {
			c.require(false, "AsRecorded: %w", fileError("read", path, err))
			return
		}
		if !file.Lockstep {
			return
		}
		l := file.Launch
		c.seed, c.scene, c.touchscreen = l.Seed, l.Scene, l.Touchscreen
		c.date, err = time.Parse(time.RFC3339Nano, l.Date)
		c.require(err == nil, "AsRecorded: %s has the date %q", path, l.Date)
		if l.Size != [2]int{} {
			Size(l.Size[0], l.Size[1])(c)
		}
		if l.Locale != "" {
			Locale(l.Locale)(c)
		}
	}
}

func (c *config) recorded() recording.Launch {
	if c.realTime {
		return recording.Launch{}
	}
	return recording.Launch{
		Seed: c.seed, Date: c.date.Format(time.RFC3339Nano), Scene: c.scene, Size: sides(c.size), Locale: c.locale, Touchscreen: c.touchscreen,
	}
}

func sides(p image.Point) [2]int { return [2]int{p.X, p.Y} }

// StartRecording records the input that reaches the game from now on and, in
// lockstep, its state, until [Game.StopRecording] writes them to path. A path
// below "user://stagehand_recordings/" is in the game's own folder, and an empty
// one gets a name there. It takes no frames.
//
// Set, Call and Eval are not input. A recording during which one is used holds no state.
func (g *Game) StartRecording(path string, opts ...RecordOption) (started Recording) {
	g.t.Helper()
	g.do(fmt.Sprintf("StartRecording(%q)", path), func(o *op) {
		label := o.startRecording(path, opts, "")
		started = describe(label.Path, &recording.File{Header: label.Header})
	})
	return started
}

func (o *op) startRecording(path string, opts []RecordOption, spill string) (label recordingLabel) {
	label.Version, label.Launch = recording.Version, o.in.config.recorded()
	label.SessionID = "rec-" + strings.ToLower(rand.Text()[:10])
	label.Path = cmp.Or(path, recording.Folder+label.SessionID+".json")
	for _, option := range opts {
		option(&label)
	}
	for _, pattern := range label.Ignore {
		o.require(strings.Contains(pattern, ":"), "IgnoreState(%q) must have the form path:property", pattern)
	}
	if !isInGame(label.Path) {
		absolute, err := filepath.Abs(path)
		o.checkFile("write", path, err)
		label.Path = absolute
	}
	o.must("recording.is_idle", nil)
	o.probeRecording(label.Path)
	seen := o.must("recording.start", args{"label": label, "spill": filepath.ToSlash(spill)})
	o.check(ErrInternal, variant.IntoPartial(seen.Value, &label))
	if !label.Lockstep {
		label.NoState = "it was recorded in real time"
	}
	return label
}

// StopRecording writes the file that [Game.StartRecording] named. It takes no frames.
func (g *Game) StopRecording() (made Recording) {
	g.t.Helper()
	g.do("StopRecording()", func(o *op) {
		var all take
		all.add(o, o.must("recording.stop", nil))
		made = all.save(o)
	})
	return made
}

// RecordPlay lets a person play a game that was launched with [Playable], and
// records that to path as [Game.StartRecording] does. It runs frames until they
// press F10 or close the window, or the game quits. If it fails, as on a crash,
// the play up to there is written all the same.
func (g *Game) RecordPlay(path string, opts ...RecordOption) (made Recording) {
	g.t.Helper()
	g.do(fmt.Sprintf("RecordPlay(%q)", path), func(o *op) {
		c := &o.in.config
		o.require(c.show && c.display == godotproc.Desktop && !c.realTime, "the game must be launched with Playable(), and in lockstep")
		o.require(path != "" && !isInGame(path), "the path must be a file of this machine, which outlasts the game")
		if o.in.tape != nil {
			o.in.tape.noReplay = "a person played it"
		}
		spill := filepath.Join(o.in.home.Dir, "last-input")
		all := take{Label: o.startRecording(path, opts, spill)}
		failed := o.attempt(func() {
			for !all.Finished {
				all.add(o, o.exchange(request{op: "recording.take", frames: 1, wall: slice}))
			}
			all.add(o, o.must("recording.stop", nil))
		})
		if all.Label.CutShort = failed != nil; failed != nil && failed.Kind != ErrQuit && failed.Kind != ErrCanceled {
			all.addFatalFrame(spill)
		}
		made = all.save(o)
		if failed != nil && failed.Kind != ErrQuit {
			if o.in.run.ended == nil {
				o.attempt(func() { o.ask("recording.stop", nil) })
			}
			o.fail(failed.with("recording", made.Path))
		}
	})
	return made
}

// A take is what the agent has recorded.
type take struct {
	Label    recordingLabel
	Events   []recording.Event
	Notes    recording.Notes
	Digests  []int32
	Frames   recording.Int
	Duration recording.Int `json:"duration_ms"`
	Finished bool
	// NotInput is the first of the agent's operations that may have changed the game without input.
	NotInput string
}

var notInput = map[string]string{
	"properties.write": "a Set", "code.call_method": "a Call", "code.evaluate": "an Eval", "scene.change": "a change of scene",
	"outside.date": "a change of date", "outside.clipboard": "a change of the clipboard",
}

func (t *take) add(o *op, seen sight) {
	more := take{Label: t.Label}
	o.check(ErrInternal, variant.IntoPartial(seen.Value, &more))
	more.Events, more.Digests = append(t.Events, more.Events...), append(t.Digests, more.Digests...)
	if t.Notes != nil {
		maps.Copy(t.Notes, more.Notes)
		more.Notes = t.Notes
	}
	*t = more
}

// addFatalFrame adds the frame that the game did not report on, with the input that caused that.
func (t *take) addFatalFrame(spill string) {
	var last []recording.Event
	if data, err := os.ReadFile(spill); err == nil && decode(data, &last) == nil && len(last) > 0 && last[0].Frame > t.Frames {
		t.Events = append(t.Events, last...)
	}
	t.Frames, t.Digests = t.Frames+1, append(t.Digests, 0)
}

func (t *take) save(o *op) Recording {
	file := &recording.File{Header: t.Label.Header, Events: t.Events, Notes: t.Notes.List(), Digests: t.Digests}
	file.Frames, file.Duration = t.Frames, t.Duration
	if t.Label.WithoutMotion {
		file.Events = slices.DeleteFunc(file.Events, func(e recording.Event) bool { return e.Type == recording.MouseMotion })
	}
	switch {
	case !file.Lockstep:
		file.NoState = "it was recorded in real time"
	case len(file.Events) < len(t.Events):
		file.NoState = "it was recorded without the mouse's motion"
	case t.NotInput != "":
		file.NoState = "it was recorded with " + cmp.Or(notInput[t.NotInput], "a step") + ", which is not input and is not replayed"
	case len(file.Notes) == 0:
		file.NoState = "it ended before its first frame"
	}
	o.writeRecording(t.Label.Path, file)
	return describe(t.Label.Path, file)
}
