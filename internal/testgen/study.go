package testgen

import (
	"fmt"
	"image"
	"slices"
	"strings"

	"github.com/godot-stagehand/godot-stagehand/internal/recording"
	"github.com/godot-stagehand/godot-stagehand/stagehand"
	"github.com/godot-stagehand/godot-stagehand/visual"
)

// A study is what playing a recording exactly has shown of the game.
type study struct {
	file    *recording.File
	presses []*press
	// views are what was on the screen when a frame had ended, with the pointer at a place.
	views map[viewpoint]*stagehand.Suggestions
	// actions has the game's own action for each key and button, if there is one.
	actions map[*press]string
	// outcomes are those of the goldens' frames, and of the end.
	outcomes   map[int]outcome
	end        outcome
	scene      string
	isComplete bool
	// exitCode is set if the game quit at the end.
	exitCode *int
	errors   []stagehand.LogEntry
	// changed says where the game went otherwise than when it was recorded.
	changed string
}

type viewpoint struct {
	frame int
	at    recording.XY
}

// An outcome is what a test's steps have to arrive at too.
type outcome struct {
	tree    string
	picture image.Image
}

func outcomeOf(g *stagehand.Game) outcome { return outcome{g.Tree(), g.Screenshot()} }

// lastOutcome puts the pointer aside first, as a step does not leave it on the person's pixel.
func lastOutcome(g *stagehand.Game) outcome { return outcomeOf(g.MoveMouse(0, 0)) }

func (want outcome) check(got outcome, withPicture bool) error {
	if got.tree != want.tree {
		return fmt.Errorf("they end on other texts or controls")
	}
	if withPicture && !visual.Compare(want.picture, got.picture).Match() {
		return fmt.Errorf("they end on another picture")
	}
	return nil
}

// take plays the recording at path, and gives the file this run's state.
func (s *study) take(g *stagehand.Game, path string) {
	s.presses = pressesOf(s.file)
	s.views, s.actions, s.outcomes = map[viewpoint]*stagehand.Suggestions{}, map[*press]string{}, map[int]outcome{}
	last := int(s.file.Frames)
	opts := []stagehand.ReplayOption{stagehand.AcceptChanges()}
	look := func(frame int, at recording.XY) {
		if from := (viewpoint{min(frame, last), at}); s.views[from] == nil {
			s.views[from] = &stagehand.Suggestions{}
			opts = append(opts, stagehand.At(from.frame, func() { *s.views[from] = g.Suggest(s.point(at)) }))
		}
	}
	look(0, recording.XY{})
	look(last, recording.XY{})
	for _, p := range s.presses {
		look(p.from-1, p.Position)
		look(p.to, p.Position)
		if p.Type == recording.Key {
			look(p.from, p.Position)
		}
		opts = append(opts, stagehand.At(p.from-1, func() { s.actions[p] = actionFor(g, p) }))
	}
	for _, mark := range marksOf(s.file) {
		if look(markFrame(mark), mark.Position); mark.Type == recording.Golden {
			opts = append(opts, stagehand.At(markFrame(mark), func() { s.outcomes[markFrame(mark)] = outcomeOf(g) }))
		}
	}
	s.changed = g.Replay(path, opts...).Changed
	s.scene, s.errors, s.isComplete = g.Readiness().Scene, g.Errors(), true
	s.end = lastOutcome(g)
}

// point returns a position of the recording in the game's coordinates.
func (s *study) point(at recording.XY) (x, y float64) {
	view := s.file.View
	return rounded(float64((at.X - view[2]) / view[0])), rounded(float64((at.Y - view[3]) / view[1]))
}

func (s *study) view(frame int, at recording.XY) *stagehand.Suggestions {
	return s.views[viewpoint{min(frame, int(s.file.Frames)), at}]
}

func (s *study) before(p *press) *stagehand.Suggestions { return s.view(p.from-1, p.Position) }

func (s *study) clicked(p *press) *stagehand.Suggestion {
	if !p.isPointing() || p.isWheel() {
		return nil
	}
	return s.before(p).Clicked
}

// fieldOf returns the text field that a key edits, or nil.
func (s *study) fieldOf(p *press) *stagehand.Suggestion {
	field := s.before(p).Focused
	if p.Type != recording.Key || !isField(field) || !same(field, s.view(p.from, p.Position).Focused) {
		return nil
	}
	edits := p.Unicode >= ' ' || p.isModifier() || slices.Contains([]string{"Backspace", "Delete", "Left", "Right", "Home", "End", "A", "V", "X"}, p.Key)
	if edits || p.Key == "Enter" && field.Role == "multiline_text_field" {
		return field
	}
	return nil
}

func isField(s *stagehand.Suggestion) bool {
	return s != nil && (strings.HasSuffix(s.Role, "text_field") || s.Role == "spin_button")
}

func same(a, b *stagehand.Suggestion) bool { return a != nil && b != nil && a.Selector == b.Selector }

// actionFor returns the one action of the game's own that a key or a button is bound to, or "".
func actionFor(g *stagehand.Game, p *press) string {
	var event string
	switch p.Type {
	case recording.Action:
		return p.Action
	case recording.Key:
		event = fmt.Sprintf(`InputEventKey, "keycode": %d, "physical_keycode": %d, "key_label": %d`, p.Keycode, p.PhysicalKeycode, p.KeyLabel)
	case recording.JoypadButton:
		event = fmt.Sprintf(`InputEventJoypadButton, "device": %d, "button_index": %d`, p.Device, p.ButtonIndex)
	default:
		return ""
	}
	var actions []string
	g.Eval(fmt.Sprintf(`InputMap.get_actions().filter(func(name): return str_to_var('Object(%s)').is_action(name, true))`, event)).Decode(&actions)
	if actions = slices.DeleteFunc(actions, func(name string) bool { return strings.HasPrefix(name, "ui_") }); len(actions) != 1 {
		return ""
	}
	return actions[0]
}
