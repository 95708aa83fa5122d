package testgen

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/godot-stagehand/godot-stagehand/internal/recording"
)

// A press is an input from the frame that saw it go down to the one that saw it
// go up. An event that is over at once begins and ends on the same frame.
type press struct {
	recording.Event
	from, to int
	// isDrag is true if the pointer or the finger moved on meanwhile.
	isDrag bool
}

// slack is how far a pointer may move, in pixels, within what is still a click.
const slack = 8

// pressesOf leaves out the mouse's motion, and the events that only tell how it was set up.
func pressesOf(file *recording.File) []*press {
	var presses []*press
	down := map[string]*press{}
	for _, e := range file.Events {
		name := fmt.Sprint(e.Type, e.Device, e.Index, e.ButtonIndex, e.Axis, e.Action, cmp.Or(e.PhysicalKeycode, e.Keycode))
		isDown, isUp := e.IsPress(), e.Pressed != nil && !*e.Pressed
		switch e.Type {
		case recording.MouseMotion, recording.ScreenDrag:
			for _, p := range down {
				isMoved := p.Type == recording.MouseButton && e.Type == recording.MouseMotion || p.Type == recording.ScreenTouch && p.Index == e.Index
				p.isDrag = p.isDrag || isMoved && math.Hypot(float64(e.Position.X-p.Position.X), float64(e.Position.Y-p.Position.Y)) > slack
			}
			continue
		case recording.Pointer, recording.JoypadConnection, recording.Scroll, recording.Edit, recording.Pick, recording.Golden:
			continue
		case recording.JoypadMotion:
			isDown = e.AxisValue != nil && *e.AxisValue != 0
			isUp = !isDown
		}
		switch held := down[name]; {
		case isUp && held != nil:
			held.to = int(e.Frame)
			delete(down, name)
		case isDown && held == nil:
			down[name] = &press{Event: e, from: int(e.Frame), to: int(file.Frames) + 1}
			presses = append(presses, down[name])
		case !isDown && !isUp:
			presses = append(presses, &press{Event: e, from: int(e.Frame), to: int(e.Frame)})
		}
	}
	return slices.DeleteFunc(presses, func(p *press) bool { return p.from > int(file.Frames) })
}

func (p *press) isWheel() bool {
	return p.Type == recording.MouseButton && p.ButtonIndex >= 4 && p.ButtonIndex <= 7
}

func (p *press) isPointing() bool {
	return p.Type == recording.MouseButton || p.Type == recording.ScreenTouch
}

func (p *press) isModifier() bool {
	return slices.Contains([]string{"Shift", "Ctrl", "Alt", "Option", "Meta", "Command", "Windows"}, p.Key)
}

// A gesture is presses that become one step: those that overlap, a row of
// typed keys or of notches of the wheel, or the two halves of a double click.
type gesture struct {
	presses  []*press
	from, to int
	// marks are the hotkeys that were pressed during it. A gesture of its own has one, and no presses.
	marks []recording.Event
}

func (g *gesture) all(is func(*press) bool) bool {
	return !slices.ContainsFunc(g.presses, func(p *press) bool { return !is(p) })
}

// markFrame is the frame whose picture the person saw.
func markFrame(mark recording.Event) int { return int(mark.Frame) - 1 }

func marksOf(file *recording.File) []recording.Event {
	return slices.DeleteFunc(slices.Clone(file.Events), func(e recording.Event) bool { return e.Type != recording.Pick && e.Type != recording.Golden })
}

// gestures groups the presses. With loosely, a click on a control stays a step of
// its own where it only just touches another press, which then comes a little late.
func (s *study) gestures(loosely bool) []*gesture {
	var all []*gesture
	marks := marksOf(s.file)
	addMarksBefore := func(frame int) {
		for ; len(marks) > 0 && markFrame(marks[0]) < frame; marks = marks[1:] {
			at := markFrame(marks[0])
			if len(all) == 0 || at >= all[len(all)-1].to {
				all = append(all, &gesture{from: at + 1, to: at})
			}
			all[len(all)-1].marks = append(all[len(all)-1].marks, marks[0])
		}
	}
	for _, p := range s.presses {
		addMarksBefore(p.from)
		if n := len(all) - 1; n < 0 || s.isAfter(all[n], p, loosely) && !s.continues(all[n], p) {
			all = append(all, &gesture{from: p.from})
		}
		last := all[len(all)-1]
		last.presses, last.to = append(last.presses, p), max(last.to, p.to)
		// A typist's Enter may come before the last letter is up.
		if s.fieldOf(p) != nil {
			last.to = max(p.from, last.presses[0].from)
		}
	}
	addMarksBefore(math.MaxInt)
	return all
}

func (s *study) isAfter(g *gesture, next *press, loosely bool) bool {
	isOnControl := func(p *press) bool { return s.clicked(p) != nil && !s.clicked(p).InWorld && !p.isDrag }
	hasModifier := slices.ContainsFunc(g.presses, (*press).isModifier)
	return next.from > g.to || loosely && (next.from == g.to && g.all(isOnControl) || isOnControl(next) && next.to > g.to && !hasModifier)
}

func (s *study) continues(g *gesture, next *press) bool {
	if len(g.presses) == 0 {
		return false
	}
	last := g.presses[len(g.presses)-1]
	switch {
	case s.fieldOf(next) != nil:
		return g.all(func(p *press) bool {
			return same(s.fieldOf(p), s.fieldOf(next)) || p == g.presses[0] && same(s.clicked(p), s.fieldOf(next))
		})
	case next.isWheel():
		return g.all(func(p *press) bool {
			return p.ButtonIndex == next.ButtonIndex && same(s.before(p).Scrolled, s.before(next).Scrolled)
		})
	}
	return next.DoubleClick && len(g.presses) == 1 && last.Type == recording.MouseButton && same(s.clicked(last), s.clicked(next))
}
