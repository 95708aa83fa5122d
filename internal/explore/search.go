package explore

import (
	"math/rand/v2"
	"slices"

	"github.com/godot-stagehand/godot-stagehand/internal/gametime"
)

const (
	// startCost is what a fresh game takes from the budget, so that one that quits at once uses it up too.
	startCost = 5 * gametime.FrameRate
	// A game is given up when nothing new has come of this many frames and steps, times the
	// number of games so far. A start is slow, and some things need a long game.
	staleFrames, staleSteps = 20 * gametime.FrameRate, 40
	// A move that was refused, or that quit the game, counts as tried this many times over.
	refusedCost, quitCost = 2, 30
)

// A Search plays games until it finds a fault. The same seed makes the same
// choices, as long as the game gives the same answers.
type Search struct {
	Start Start
	Seed  int64
	// Budget is in frames.
	Budget int
	// Progress is called after each step.
	Progress func()

	// Inputs counts the steps that landed and were not waits.
	Steps, Inputs, Frames, Games int
	// Reached has the counters that any game has hit, in order of discovery.
	Reached []int

	random  *rand.Rand
	reached map[int]bool
	screens map[string]*place
	leads   []*lead
}

// A lead is a sequence that ended in something new.
type lead struct {
	steps  []Played
	frames int
	place  *place
	picks  int
}

// Screens returns how many different screens have been seen.
func (s *Search) Screens() int { return len(s.screens) }

// Spent returns how much of the budget is used up.
func (s *Search) Spent() int { return min(s.Budget, s.Frames+startCost*max(0, s.Games-1)) }

// Run returns the first fault, or nil when the budget is spent.
func (s *Search) Run() (*Finding, error) {
	s.random = rand.New(rand.NewPCG(uint64(s.Seed), 0))
	s.reached, s.screens = map[int]bool{}, map[string]*place{}
	for s.Spent() < s.Budget {
		if found, err := s.episode(s.pickLead()); found != nil || err != nil {
			return found, err
		}
	}
	return nil, nil
}

// pickLead prefers short leads to screens on which much is left to try.
func (s *Search) pickLead() []Played {
	if len(s.leads) == 0 {
		return nil
	}
	l := s.leads[s.pick(len(s.leads), func(i int) float64 {
		l := s.leads[i]
		return float64(1+4*l.place.untried) / float64((1+l.picks)*(1+l.picks)*(5*gametime.FrameRate+l.frames))
	})]
	l.picks++
	return l.steps
}

// episode plays one game: first the steps of a lead, and then new ones.
func (s *Search) episode(first []Played) (*Finding, error) {
	game, outcome, err := s.Start()
	if err != nil {
		return nil, err
	}
	defer game.Close()
	s.Games++
	var played []Played
	var last, before choice
	began, freshFrame, freshStep := s.Frames, s.Frames, 0
	for {
		isNew := s.reach(outcome.Reached)
		s.Progress()
		if outcome.Fault != nil {
			return &Finding{*outcome.Fault, played}, nil
		} else if outcome.Quit || s.Spent() >= s.Budget {
			return nil, nil
		}
		screen, err := game.Look()
		if err != nil {
			return nil, err
		}
		next, isLed := Played{}, false
		if len(first) > 0 {
			next, isLed = screen.offers(first[0])
		}
		if isLed {
			first, freshFrame, freshStep = first[1:], s.Frames, len(played)
		} else {
			first, next.screen = nil, screen.key()
			here := s.screens[next.screen]
			if here == nil {
				here, isNew = &place{tried: map[string]int{}}, true
				s.screens[next.screen] = here
			}
			last.ledTo(here)
			if isNew {
				s.leads = append(s.leads, &lead{steps: slices.Clip(played), frames: s.Frames - began, place: here})
				freshFrame, freshStep = s.Frames, len(played)
			} else if here.untried == 0 && s.Frames-freshFrame > staleFrames*s.Games && len(played)-freshStep > staleSteps*s.Games {
				return nil, nil
			}
			before, last = last, s.choose(screen, here, last, !outcome.Refused, isNew)
			next.Step, next.move = last.step, last.move
		}
		if outcome, err = game.Play(next.Step); err != nil {
			return nil, err
		}
		next.Outcome = outcome
		played = append(played, next)
		s.Steps++
		s.Frames += max(1, outcome.Frames)
		if next.Verb != Wait && !outcome.Refused {
			s.Inputs++
		}
		switch {
		case outcome.Quit && outcome.Frames == 0: // A game ends a frame after it was told to.
			before.charge(quitCost)
			last.charge(-1) // It was never made.
		case outcome.Quit:
			last.charge(quitCost)
		case outcome.Refused:
			last.charge(refusedCost)
		}
	}
}

func (s *Search) reach(counters []int) (isNew bool) {
	for _, counter := range counters {
		if !s.reached[counter] {
			s.reached[counter], s.Reached, isNew = true, append(s.Reached, counter), true
		}
	}
	return isNew
}
