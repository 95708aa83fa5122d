package explore

import "slices"

// A place is what has been tried on one screen.
type place struct {
	tried map[string]int
	// untried counts the tries that are owed, and urgency is that of the most urgent.
	untried, urgency int
	exits            []exit
}

// An exit is a move, and the other screen to which it last led.
type exit struct {
	move string
	to   *place
}

// A choice is a move that was made. The zero choice stands for none.
type choice struct {
	place *place
	move  string
	step  Step
	// repeats is how many more times it is to be made in a row.
	repeats int
}

func (c choice) charge(tries int) {
	if c.place != nil {
		c.place.tried[c.move] += tries
	}
}

func (c choice) ledTo(to *place) {
	if c.place != nil {
		c.place.exits = slices.DeleteFunc(c.place.exits, func(e exit) bool { return e.move == c.move })
		if to != c.place {
			c.place.exits = append(c.place.exits, exit{c.move, to})
		}
	}
}

// toward returns the first move on the shortest known way to a place of this urgency.
func (p *place) toward(urgency int) string {
	seen, queue := map[*place]bool{p: true}, slices.Clone(p.exits)
	for ; len(queue) > 0; queue = queue[1:] {
		if way := queue[0]; way.to.urgency == urgency {
			return way.move
		} else if !seen[way.to] {
			seen[way.to] = true
			for _, further := range way.to.exits {
				queue = append(queue, exit{way.move, further.to})
			}
		}
	}
	return ""
}

// owed returns how many more tries a move should get.
func (p *place) owed(m move) int {
	quota := len(m.ways)
	if m.ways[0].Verb == Fill {
		quota *= 3 // Each text is handed in in several ways.
	}
	return max(0, quota-p.tried[m.id])
}

const (
	mostUrgent = 3
	// stepFrames is the average length of a step that waits make up to: that of a quick player's.
	stepFrames = 24
)

// urgencyOf puts controls first, as they take few frames, and then a press and a long hold of each action.
func (p *place) urgencyOf(m move) int {
	switch {
	case p.owed(m) == 0:
		return 0
	case m.ways[0].isOnControl():
		return mostUrgent
	case p.tried[m.id] < 2:
		return 2
	}
	return 1
}

// handIn returns a move that may act on a field's text: Enter, or one of the next buttons.
func (p *place) handIn(moves []move, field string) string {
	at := slices.IndexFunc(moves, func(m move) bool { return m.id == field })
	if at < 0 {
		return ""
	}
	var buttons []string
	for _, m := range slices.Concat(moves[at:], moves[:at]) {
		if step := m.ways[0]; step.Verb == Click {
			buttons = append(buttons, m.id)
		} else if step.Verb == Key && step.Target == "Enter" {
			buttons = slices.Insert(buttons, 0, m.id)
		}
	}
	if len(buttons) == 0 {
		return ""
	}
	return buttons[(p.tried[field]-1)/len(moves[at].ways)%len(buttons)]
}

// choose mostly goes for what is most urgent, here or elsewhere, and otherwise for
// what has been tried least on this screen.
func (s *Search) choose(screen Screen, here *place, last choice, landed, wasNew bool) choice {
	moves := screen.moves()
	next, urgency, repeats := "", 0, 0
	switch stayed := landed && last.place == here; {
	case stayed && last.step.Verb == Fill:
		next = here.handIn(moves, last.move)
	case stayed && last.repeats > 0:
		next, repeats = last.move, last.repeats-1
	case stayed && (last.step.Verb == Click || last.step.Verb == Action && last.step.Frames == 0) && (wasNew || s.random.IntN(10) == 0):
		// Only doing a thing over and over reaches its limit.
		next, repeats = last.move, 3+s.random.IntN(8)
	case stayed && last.step.isOnControl() && here.untried == 0 && s.Frames < s.Steps*stepFrames && s.random.IntN(2) == 0:
		// The next click would cut short what this one has begun, and a wait costs no more than a click.
		next = Step{Verb: Wait}.moveID()
	case s.random.IntN(5) > 0:
		for urgency = mostUrgent; urgency > 0 && !slices.ContainsFunc(moves, func(m move) bool { return here.urgencyOf(m) == urgency }); urgency-- {
			if next = here.toward(urgency); next != "" {
				break
			}
		}
	}
	wanted := func(m move) bool { return m.id == next }
	if !slices.ContainsFunc(moves, wanted) {
		wanted = func(m move) bool { return next != "" || here.urgencyOf(m) >= urgency }
	}
	i := s.pick(len(moves), func(i int) float64 {
		m := moves[i]
		rounds := float64(here.tried[m.id])
		if !wanted(m) {
			return 0
		} else if m.ways[0].isOnControl() { // It takes a few frames, where a hold takes many.
			rounds /= float64(2 * len(m.ways))
		}
		return 1 / ((1 + rounds) * (1 + rounds))
	})
	m := moves[i]
	if m.id == last.move && (repeats > 0 || last.repeats > 0) {
		return choice{here, m.id, last.step, repeats}
	}
	way := here.tried[m.id] % len(m.ways)
	if here.owed(m) == 0 {
		way = s.random.IntN(len(m.ways))
	}
	here.tried[m.id]++
	here.untried, here.urgency = 0, 0
	for _, m := range moves {
		here.untried, here.urgency = here.untried+here.owed(m), max(here.urgency, here.urgencyOf(m))
	}
	step := m.ways[way]
	if step.Verb == Action && s.random.IntN(3) == 0 {
		if other := screen.Actions[s.random.IntN(len(screen.Actions))]; other != step.Target {
			step.Text = other
		}
	}
	return choice{here, m.id, step, 0}
}

func (s *Search) pick(n int, weight func(int) float64) (chosen int) {
	total := 0.0
	for i := range n {
		w := weight(i)
		if total += w; s.random.Float64()*total < w {
			chosen = i
		}
	}
	return chosen
}
