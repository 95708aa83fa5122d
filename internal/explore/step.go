// Package explore chooses what an automatic player does next, and shrinks the
// steps that led to a fault. It knows nothing of the engine.
package explore

import (
	"fmt"
	"time"

	"github.com/godot-stagehand/godot-stagehand/internal/gametime"
)

// A Verb is a kind of [Step].
type Verb int

// The verbs.
const (
	Wait Verb = iota
	Action
	Key
	ClickAt
	Click
	Fill
	Select
	SlideTo
)

// A Step is one line of a test.
type Step struct {
	Verb Verb
	// Target is a selector, an action or a key.
	Target string
	// Text is what is filled in or selected, or a second action that is held meanwhile.
	Text string
	// X is also a slider's value.
	X, Y float64
	// Frames is the length of a wait or a hold. A press has none.
	Frames int
}

func (s Step) isOnControl() bool { return s.Verb >= Click }

// Duration returns the step's frames as a test would write them.
func (s Step) Duration() time.Duration { return gametime.Rounded(s.Frames) }

// Go returns the step as a statement on a variable named game.
func (s Step) Go() string {
	length := fmt.Sprintf("%d * time.Millisecond", s.Duration().Milliseconds())
	if s.Frames%gametime.FrameRate == 0 {
		length = fmt.Sprintf("%d * time.Second", s.Frames/gametime.FrameRate)
	}
	switch s.Verb {
	case Action:
		call := fmt.Sprintf("PressAction(%q)", s.Target)
		if s.Frames > 0 {
			call = fmt.Sprintf("Hold(%q, %s)", s.Target, length)
		}
		if s.Text != "" {
			call = fmt.Sprintf("ActionDown(%q).%s.ActionUp(%[1]q)", s.Text, call)
		}
		return "game." + call
	case Key:
		if s.Frames > 0 {
			return fmt.Sprintf("game.KeyDown(%q).Advance(%s).KeyUp(%[1]q)", s.Target, length)
		}
		return fmt.Sprintf("game.PressKey(%q)", s.Target)
	case Click:
		return fmt.Sprintf("game.Find(%q).Click()", s.Target)
	case ClickAt:
		return fmt.Sprintf("game.ClickAt(%v, %v)", s.X, s.Y)
	case Fill:
		return fmt.Sprintf("game.Find(%q).Fill(%q)", s.Target, s.Text)
	case Select:
		return fmt.Sprintf("game.Find(%q).Select(%q)", s.Target, s.Text)
	case SlideTo:
		return fmt.Sprintf("game.Find(%q).SlideTo(%v)", s.Target, s.X)
	}
	return fmt.Sprintf("game.Advance(%s)", length)
}

// A Game is one fresh run of the game that is explored.
type Game interface {
	// Look returns what can be done now.
	Look() (Screen, error)
	Play(Step) (Outcome, error)
	Close()
}

// A Start starts a game. The outcome is that of its start.
type Start func() (Game, Outcome, error)

// An Outcome is what came of a step.
type Outcome struct {
	Frames int
	// Refused is true if the step did not land.
	Refused, Quit bool
	// Reached are the counters that this game has hit for the first time.
	Reached []int
	Fault   *Fault
}

// A Fault is what an exploration looks for.
type Fault struct {
	// Key is the same for the same kind of fault in the same place.
	Key string
	Err error
}

// A Played is a step and what came of it.
type Played struct {
	Step
	Outcome
	// screen is the one on which it was played, and move what it was a way of.
	screen, move string
}

// A Finding is a fault and the steps that lead to it.
type Finding struct {
	Fault
	Steps []Played
}
