package explore

import (
	"errors"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/godot-stagehand/godot-stagehand/internal/gametime"
)

// A maze has rooms with four doors, of which "0" leads on and the others back to the
// start. Its fault takes two pulls of the lever in the last room.
type maze struct {
	depth, room, pulls int
}

func (m *maze) Close() {}

func (m *maze) Look() (Screen, error) {
	screen := Screen{Scene: fmt.Sprint(m.room), Actions: []string{"jump"}}
	for _, name := range []string{"0", "1", "2", "3", "lever"} {
		screen.Controls = append(screen.Controls, Control{Path: name, Selector: name, Use: "click"})
	}
	return screen, nil
}

func (m *maze) Play(step Step) (Outcome, error) {
	outcome := Outcome{Frames: 3 + step.Frames}
	switch {
	case step.Verb != Click:
	case step.Target == "lever" && m.room == m.depth:
		m.pulls, outcome.Reached = m.pulls+1, []int{1}
	case step.Target == "0":
		m.room = min(m.room+1, m.depth)
	case step.Target != "lever":
		m.room = 0
	}
	if m.pulls == 2 {
		outcome.Fault = &Fault{"lever", errors.New("it broke")}
	}
	return outcome, nil
}

func TestASearchGoesDeepAndItsStepsShrink(t *testing.T) {
	const depth = 8
	for seed := range int64(20) {
		games := 0
		start := func() (Game, Outcome, error) {
			games++
			return &maze{depth: depth}, Outcome{}, nil
		}
		search := Search{Start: start, Seed: seed, Budget: 300 * gametime.FrameRate, Progress: func() {}}
		again := search
		found, err := search.Run()
		require.NoError(t, err)
		require.NotNil(t, found, "seed %d", seed)
		same, _ := again.Run()
		assert.Equal(t, found, same)
		games = 0
		shrunk, err := Shrink(*found, Start(start).Replay)
		require.NoError(t, err)
		assert.Len(t, shrunk.Steps, depth+2, "seed %d", seed)
		assert.Less(t, games, 40)
	}
}

// A form has thirty fields, and is saved when it has been left alone for a while. Saving fails after one of them.
type form struct {
	last string
}

func (f *form) Close() {}

func (f *form) Look() (screen Screen, _ error) {
	for i := range 30 {
		screen.Controls = append(screen.Controls, Control{Path: fmt.Sprint(i), Selector: fmt.Sprint(i), Use: "slide", Values: []float64{0, 1, 2}})
	}
	return screen, nil
}

func (f *form) Play(step Step) (Outcome, error) {
	outcome := Outcome{Frames: 3 + step.Frames}
	if step.Verb != Wait {
		f.last = step.Target
	} else if f.last == "17" && step.Frames >= 30 {
		outcome.Fault = &Fault{Key: "save"}
	}
	return outcome, nil
}

func TestASearchLeavesAFullScreenAloneNowAndThen(t *testing.T) {
	found := 0
	for seed := range int64(20) {
		start := func() (Game, Outcome, error) { return &form{}, Outcome{}, nil }
		finding, err := (&Search{Start: start, Seed: seed, Budget: 300 * gametime.FrameRate, Progress: func() {}}).Run()
		require.NoError(t, err)
		if finding != nil {
			found++
		}
	}
	assert.Equal(t, 20, found)
}

// A fuse burns for 1000 frames, whatever is pressed. Early on, "other" is another fault, and Enter must not be pressed.
type fuse struct{ frames int }

func (f *fuse) Close() {}

func (f *fuse) Look() (Screen, error) {
	screen := Screen{Actions: []string{"jump", "other"}}
	if f.frames > 900 {
		screen.Keys = []string{"Enter"}
	}
	return screen, nil
}

func (f *fuse) Play(step Step) (Outcome, error) {
	if step.Verb == Key && f.frames <= 900 {
		return Outcome{}, errors.New("it pressed what was not on offer")
	}
	outcome := Outcome{Frames: min(max(1, step.Frames), 1000-f.frames)}
	if f.frames += outcome.Frames; f.frames == 1000 {
		outcome.Fault = &Fault{Key: "fuse"}
	} else if step.Target == "other" && f.frames < 500 {
		outcome.Fault = &Fault{Key: "other"}
	}
	return outcome, nil
}

func TestShrinkingKeepsTheFaultAndMergesTime(t *testing.T) {
	start := func() (Game, Outcome, error) { return &fuse{}, Outcome{}, nil }
	steps := make([]Played, 40)
	for i := range steps {
		steps[i].Step = Step{Verb: Action, Target: "jump", Frames: 30}
	}
	steps[31].Step, steps[32].Step = Step{Verb: Key, Target: "Enter"}, Step{Verb: Action, Target: "other"}
	found, err := Start(start).Replay(steps)
	require.NoError(t, err)
	shrunk, err := Shrink(*found, Start(start).Replay)
	require.NoError(t, err)
	assert.Equal(t, "fuse", shrunk.Key)
	require.Len(t, shrunk.Steps, 1)
	assert.Equal(t, "game.Advance(16667 * time.Millisecond)", shrunk.Steps[0].Go())
}

func TestShrinkingIsBounded(t *testing.T) {
	games := 0
	steps := make([]Played, 1000)
	for i := range steps {
		steps[i].Step = Step{Verb: Click, Target: fmt.Sprint(i)}
	}
	shrunk, err := Shrink(Finding{Fault{Key: "never again"}, steps}, func([]Played) (*Finding, error) {
		games++
		return nil, nil
	})
	require.NoError(t, err)
	assert.Equal(t, steps, shrunk.Steps)
	assert.Equal(t, maxTries, games)
}
