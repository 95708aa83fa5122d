package testgen

import (
	"math"
	"slices"
	"strings"

	"github.com/godot-stagehand/godot-stagehand/internal/gametime"
	"github.com/godot-stagehand/godot-stagehand/internal/recording"
	"github.com/godot-stagehand/godot-stagehand/selector"
	"github.com/godot-stagehand/godot-stagehand/stagehand"
)

// A phrase is a gesture as one readable step.
type phrase struct {
	chain
	// start is the frame after which it has to begin for the game to act on the recorded frame.
	start int
	// isPlay is true if its timing is likely to matter, as it does not in a menu.
	isPlay bool
	target *stagehand.Suggestion
}

const (
	// clickFrames is how long a click on a control takes: to see it still, to press and to release.
	clickFrames = 3
	// tapFrames is the longest press that is not meant as a hold.
	tapFrames = 15
	// mostPresses is the limit of a Sequence.
	mostPresses = 1000
)

// phrase returns nil for a gesture that has no readable form.
func (s *study) phrase(g *gesture, byAction bool) *phrase {
	first, last := g.presses[0], g.presses[len(g.presses)-1]
	field := s.fieldOf(last)
	switch {
	case len(g.marks) > 0 || g.to > int(s.file.Frames):
		return nil
	case field != nil && g.all(func(p *press) bool { return s.fieldOf(p) != nil || same(s.clicked(p), field) }):
		text := s.view(last.from, last.Position).Focused.Text
		if text == nil {
			return nil
		}
		return &phrase{chain: find(field.Selector).then("Fill", *text), start: g.to - clickFrames - 1, target: field}
	case g.all((*press).isWheel) && s.before(first).Scrolled != nil:
		var turns [4]int
		for _, p := range g.presses {
			turns[p.ButtonIndex-4]++
		}
		return &phrase{chain: find(s.before(first).Scrolled.Selector).then("Scroll", turns[3]-turns[2], turns[1]-turns[0]), start: g.from - 2}
	case g.all((*press).isPointing) && first.ButtonIndex <= 3 && (len(g.presses) == 1 || len(g.presses) == 2 && last.DoubleClick):
		return s.pointing(first, last)
	}
	return s.keys(g, byAction)
}

func (s *study) pointing(first, last *press) *phrase {
	target, isDouble := s.clicked(first), first != last
	x, y := s.point(first.Position)
	at := &phrase{start: last.to - clickFrames, target: target}
	if isDouble {
		at.start -= 2
	}
	switch button := stagehand.MouseButton(first.ButtonIndex); {
	case target != nil && target.Role == "slider":
		after := s.view(last.to, last.Position).Clicked
		if !same(after, target) || after.Value == nil {
			return nil
		}
		at.chain = find(target.Selector).then("SlideTo", *after.Value)
	case first.isDrag || last.isDrag || isDouble && button != stagehand.LeftButton:
		return nil
	case target != nil:
		method := []string{"Tap", "Click", "RightClick", "MiddleClick"}[button]
		if isDouble {
			method = "DoubleClick"
		}
		at.chain, at.isPlay = find(target.Selector).then(method), target.InWorld
	case first.to-first.from > tapFrames:
		return nil
	case first.Type == recording.ScreenTouch:
		return &phrase{chain: game("TapAt", x, y), start: first.from - 1, isPlay: true}
	case button == stagehand.LeftButton:
		return &phrase{chain: game("ClickAt", x, y), start: first.from - 1, isPlay: true}
	default:
		return &phrase{chain: game("ClickAtAs", x, y, button, false), start: first.from - 1, isPlay: true}
	}
	return at
}

func (s *study) keys(g *gesture, byAction bool) *phrase {
	var presses []any
	var names []string
	keys := &phrase{start: g.from - 1}
	for _, p := range g.presses {
		one := stagehand.Press{At: gametime.Rounded(p.from - g.from), For: gametime.Rounded(max(1, p.to-p.from))}
		if action := s.actions[p]; action != "" && (byAction || p.Type != recording.Key) {
			one.Action = action
		} else if one.Key = p.Key; p.Key == "" {
			return nil
		}
		keys.isPlay = keys.isPlay || s.actions[p] != "" || p.to-p.from > tapFrames && !p.isModifier()
		presses, names = append(presses, one), append(names, p.Key)
	}
	last := g.presses[len(g.presses)-1]
	isChord := !slices.ContainsFunc(g.presses[:len(g.presses)-1], func(p *press) bool { return !p.isModifier() })
	switch only := presses[0].(stagehand.Press); {
	case len(presses) > mostPresses:
		return nil
	case isChord && !keys.isPlay && byAction:
		keys.chain, keys.start = game("PressKey", strings.Join(names, "+")), last.from-1
	case len(presses) == 1 && only.Action != "" && g.to-g.from <= 1:
		keys.chain = game("PressAction", only.Action)
	case len(presses) == 1 && only.Action != "":
		keys.chain = game("Hold", only.Action, only.For)
	default:
		keys.chain = game("Sequence", presses...)
	}
	return keys
}

// checksOn returns the assertions on what a person has picked.
func checksOn(s *stagehand.Suggestion) []chain {
	if s == nil {
		return nil
	}
	node := find(s.Selector)
	var checks []chain
	if s.Text != nil && !isByText(*s) {
		checks = append(checks, node.expect("ToHaveText", strings.TrimSpace(*s.Text)))
	}
	if s.Checked != nil && *s.Checked {
		checks = append(checks, node.expect("ToBeChecked"))
	} else if s.Checked != nil {
		checks = append(checks, node.then("Expect").then("Not").then("ToBeChecked"))
	}
	if s.Value != nil && !math.IsInf(*s.Value, 0) && !math.IsNaN(*s.Value) {
		checks = append(checks, node.expect("ToHaveProperty", "value", *s.Value))
	}
	switch at := s.Place.(type) {
	case stagehand.Vector2:
		checks = append(checks, node.expect("ToBeNear", stagehand.Vector2{X: rounded(at.X), Y: rounded(at.Y)}, 1.0))
	case stagehand.Vector3:
		checks = append(checks, node.expect("ToBeNear", stagehand.Vector3{X: rounded(at.X), Y: rounded(at.Y), Z: rounded(at.Z)}, 0.05))
	}
	if len(checks) == 0 {
		checks = append(checks, node.expect("ToBeVisible"))
	}
	return checks
}

// isByText reports whether a selector finds its node by the text that it shows.
func isByText(s stagehand.Suggestion) bool {
	parts, err := selector.Parse(s.Selector)
	return err == nil && parts[len(parts)-1].Kind == selector.ExactText
}
