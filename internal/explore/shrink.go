package explore

import (
	"fmt"
	"slices"

	"github.com/godot-stagehand/godot-stagehand/internal/gametime"
)

// A shrinker stops after this many games, or this many frames in them.
const (
	maxTries        = 80
	maxShrinkFrames = 60 * 60 * gametime.FrameRate
)

type shrinker struct {
	replay func([]Played) (*Finding, error)
	best   Finding
	tried  map[string]bool
	frames int
	err    error
}

// Shrink returns fewer and shorter steps that end in the same fault. Each try
// is a call of replay, which needs a fresh game, so the likeliest come first.
// With an error, the finding is the best so far.
func Shrink(found Finding, replay func([]Played) (*Finding, error)) (Finding, error) {
	s := &shrinker{replay: replay, best: found, tried: map[string]bool{}}
	s.guess()
	s.delete()
	for before := len(s.best.Steps) + 1; len(s.best.Steps) < before; {
		before = len(s.best.Steps)
		s.guess()
		if s.merge(); len(s.best.Steps) < before {
			s.delete()
		}
	}
	s.simplify()
	return s.best, s.err
}

// Replay plays steps in a fresh game, as far as the first fault, and leaves out
// those that are not on offer. It returns nil if there is no fault.
func (start Start) Replay(steps []Played) (*Finding, error) {
	game, outcome, err := start()
	if err != nil {
		return nil, err
	}
	defer game.Close()
	var played []Played
	for _, step := range steps {
		if outcome.Fault != nil || outcome.Quit {
			break
		}
		screen, err := game.Look()
		if err != nil {
			return nil, err
		}
		if step, ok := screen.offers(step); ok {
			if outcome, err = game.Play(step.Step); err != nil {
				return nil, err
			}
			step.Outcome = outcome
			played = append(played, step)
		}
	}
	if outcome.Fault == nil {
		return nil, nil
	}
	return &Finding{*outcome.Fault, played}, nil
}

func nameOf(steps []Played) string {
	var plain []Step
	for _, step := range steps {
		plain = append(plain, step.Step)
	}
	return fmt.Sprintf("%#v", plain)
}

// try keeps steps if they end in the same fault.
func (s *shrinker) try(steps []Played) bool {
	if len(steps) == 0 || s.err != nil || len(s.tried) >= maxTries || s.frames > maxShrinkFrames {
		return false
	}
	name := nameOf(steps)
	if s.tried[name] || name == nameOf(s.best.Steps) {
		return false
	}
	s.tried[name] = true
	s.frames += framesOf(steps)
	var found *Finding
	if found, s.err = s.replay(steps); found == nil || found.Key != s.best.Key {
		return false
	}
	s.best = *found
	return true
}

func framesOf(steps []Played) (frames int) {
	for _, step := range steps {
		frames += max(step.Step.Frames, step.Outcome.Frames) // A crash loses count.
	}
	return frames
}

// keeping returns the last step, and those before it that keep accepts.
func keeping(steps []Played, keep func(i int, step Played) bool) (kept []Played) {
	for i, step := range steps {
		if i == len(steps)-1 || !step.Refused && keep(i, step) {
			kept = append(kept, step)
		}
	}
	return kept
}

// guess tries what most faults need: the way to their screen, and a few steps there.
func (s *shrinker) guess() {
	all := s.best.Steps
	if len(all) == 0 {
		return
	}
	last := all[len(all)-1]
	// The way leaves each screen by the step that left it last.
	var way, there []Played
	for i := 0; all[i].screen != last.screen; i++ {
		for j := i; j < len(all); j++ {
			if all[j].screen == all[i].screen {
				i = j
			}
		}
		way = append(way, all[i])
	}
	for i, step := range all {
		if step.screen == last.screen && (i == len(all)-1 || all[i+1].screen == last.screen) {
			there = append(there, step)
		}
	}
	for _, keep := range []func(i int, step Played) bool{
		func(int, Played) bool { return false },
		func(i int, _ Played) bool { return i >= len(there)-3 },
		func(_ int, step Played) bool { return step.Verb == last.Verb && step.Target == last.Target },
		func(int, Played) bool { return true },
	} {
		if steps := slices.Concat(way, keeping(there, keep)); len(steps) < len(all) && s.try(steps) {
			return
		}
	}
	s.try(keeping(all, func(i int, step Played) bool { return len(step.Reached) > 0 || step.screen != all[i+1].screen }))
	// Or else it needs only the time to pass, after the last change of screen.
	all = s.best.Steps
	arrival := len(all) - 1
	for arrival > 0 && all[arrival-1].screen == last.screen {
		arrival--
	}
	if arrival < len(all)-1 {
		s.try(append(slices.Clone(all[:arrival]), waitFor(all[arrival:])))
	}
}

func waitFor(steps []Played) Played {
	frames := max(1, framesOf(steps))
	return Played{Step: Step{Frames: frames}, Outcome: Outcome{Frames: frames}, screen: steps[0].screen}
}

func (s *shrinker) with(from, to int, steps ...Played) []Played {
	return slices.Concat(s.best.Steps[:from], steps, s.best.Steps[to:])
}

// delete removes ever smaller chunks. The last step stays, as the fault came with it.
func (s *shrinker) delete() {
	s.try(keeping(s.best.Steps, func(int, Played) bool { return true }))
	for size := len(s.best.Steps) / 2; size > 0; size = min(size-1, (size+1)/2, len(s.best.Steps)/2) {
		for to := len(s.best.Steps) - 1; to > 0; to = min(to-size, len(s.best.Steps)-1) {
			s.try(s.with(max(0, to-size), to))
		}
	}
}

// merge replaces runs of steps by one wait or one hold of the same length.
func (s *shrinker) merge() {
	for size := len(s.best.Steps); size > 1; size = (size + 1) / 2 {
		for to := len(s.best.Steps); to > 1; to = min(to-size, len(s.best.Steps)) {
			from := max(0, to-size)
			run := s.best.Steps[from:to]
			longest := slices.MaxFunc(run, func(a, b Played) int { return a.Step.Frames - b.Step.Frames })
			// A click that could not be deleted is needed for more than its few frames.
			if slices.ContainsFunc(run, func(p Played) bool { return p.Verb > Key && !p.Refused }) && len(s.best.Steps) <= 10 {
				continue
			}
			hold := waitFor(run)
			if !s.try(s.with(from, to, hold)) && longest.Step.Frames > 0 {
				hold.Verb, hold.Target = longest.Verb, longest.Target
				s.try(s.with(from, to, hold))
			}
		}
	}
}

// simplify makes each step plainer and shorter.
func (s *shrinker) simplify() {
	change := func(i int, edit func(*Played)) bool {
		if i >= len(s.best.Steps) {
			return false
		}
		step := s.best.Steps[i]
		edit(&step)
		return s.try(s.with(i, i+1, step))
	}
	for i := range len(s.best.Steps) {
		change(i, func(p *Played) {
			if p.Refused {
				*p = waitFor([]Played{*p})
			} else if p.Verb == Action {
				p.Text = ""
			}
		})
		// A step that the fault cut short needs no more than it got.
		change(i, func(p *Played) { p.Step.Frames = min(p.Step.Frames, max(1, p.Outcome.Frames)) })
		if change(i, func(p *Played) {
			if p.Verb != Wait {
				p.Step.Frames = 0
			}
		}) {
			continue
		}
		for halved := true; halved; {
			halved = change(i, func(p *Played) { p.Step.Frames -= p.Step.Frames / 2 })
		}
	}
}
