package explore

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
)

// A Screen is what a player can do at one moment.
type Screen struct {
	Scene         string
	Paused        bool
	Controls      []Control
	Actions, Keys []string
	// Width and Height are 0 unless a click may go anywhere.
	Width, Height float64
}

// A Control is a node that takes input.
type Control struct {
	ID                   int64
	Path, Text, Selector string
	// Use is "click", "fill", "select" or "slide".
	Use string
	// Items are the choices of "select", and Values those of "slide".
	Items  []string
	Values []float64
	// Room is the most characters that a field takes, or 0.
	Room int
}

// A move is something to do, in one of several ways.
type move struct {
	id   string
	ways []Step
}

// moveID names the move of a wait, an action or a key.
func (s Step) moveID() string { return fmt.Sprint(s.Verb, " ", s.Target) }

// None of these can name a folder or a host's address, in case a game takes it for one.
var awkwardTexts = []string{"Ada", "", "-1", "0", " ", "1.5x", "99999999999999999999", `%s{0}[b]"'(`, "é日本😀", strings.Repeat("W", 100)}

var (
	holds = []int{0, 180, 15, 60, 30}
	waits = []int{30, 120, 300}
	// The engine numbers the nodes that nobody named.
	serial = regexp.MustCompile(`@\d+`)
)

func (c Control) id() string { return serial.ReplaceAllString(c.Path, "") }

// key tells screens apart by their controls. Texts are left out, as they may count up for ever.
func (s Screen) key() string {
	ids := []string{fmt.Sprint(s.Scene, s.Paused)}
	for _, c := range s.Controls {
		ids = append(ids, c.id())
	}
	return strings.Join(slices.Compact(ids), "\n")
}

func (s Screen) moves() []move {
	var moves []move
	timed := func(step Step, lengths []int) {
		m := move{id: step.moveID()}
		for _, step.Frames = range lengths {
			m.ways = append(m.ways, step)
		}
		moves = append(moves, m)
	}
	timed(Step{Verb: Wait}, waits)
	for _, action := range s.Actions {
		timed(Step{Verb: Action, Target: action}, holds)
	}
	for _, key := range s.Keys {
		timed(Step{Verb: Key, Target: key}, holds[:4])
	}
	if s.Width > 0 {
		const spots = 24
		m := move{id: "anywhere"}
		for i := range spots { // These two ratios spread any number of points evenly.
			x, y := math.Mod(0.5+0.7549*float64(i), 1), math.Mod(0.5+0.5698*float64(i), 1)
			m.ways = append(m.ways, Step{Verb: ClickAt, X: math.Floor(x * s.Width), Y: math.Floor(y * s.Height)})
		}
		moves = append(moves, m)
	}
	alike := map[string]int{}
	for _, c := range s.Controls {
		alike[c.id()]++
		if ways := c.ways(); len(ways) > 0 {
			moves = append(moves, move{fmt.Sprint(c.id(), " ", alike[c.id()]), ways})
		}
	}
	return moves
}

// offers returns an earlier step as it can be played on this screen. In another
// sequence, its control may have another selector, or it may press what must be avoided.
func (s Screen) offers(p Played) (_ Played, ok bool) {
	p.screen = s.key()
	switch p.Verb {
	case Wait:
		return p, true
	case Action:
		return p, slices.Contains(s.Actions, p.Target) && (p.Text == "" || slices.Contains(s.Actions, p.Text))
	case Key:
		return p, slices.Contains(s.Keys, p.Target)
	case ClickAt:
		return p, s.Width > 0
	}
	for _, m := range s.moves() {
		for _, way := range m.ways {
			if p.Target = way.Target; m.id == p.move && way == p.Step {
				return p, true
			}
		}
	}
	return p, false
}

func (c Control) ways() (ways []Step) {
	switch c.Use {
	case "click":
		ways = append(ways, Step{Verb: Click, Target: c.Selector})
	case "fill":
		for _, text := range awkwardTexts {
			if c.Room > 0 {
				text = fmt.Sprintf("%.*s", c.Room, text)
			}
			ways = append(ways, Step{Verb: Fill, Target: c.Selector, Text: text})
		}
	case "select":
		for _, item := range c.Items {
			ways = append(ways, Step{Verb: Select, Target: c.Selector, Text: item})
		}
	case "slide":
		for _, value := range c.Values {
			ways = append(ways, Step{Verb: SlideTo, Target: c.Selector, X: value})
		}
	}
	return ways
}
