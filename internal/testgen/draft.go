package testgen

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/godot-stagehand/godot-stagehand/internal/gametime"
	"github.com/godot-stagehand/godot-stagehand/internal/recording"
	"github.com/godot-stagehand/godot-stagehand/stagehand"
	"github.com/godot-stagehand/godot-stagehand/visual"
)

// A style is one way to write a test. The more readable ones are less exact.
type style struct {
	name string
	// keepsTime keeps the person's pauses in menus too. byAction presses the
	// game's actions, and not the keys. isReplay has no readable steps at all.
	keepsTime, byAction, isReplay bool
}

var styles = []style{
	{name: "steps that wait for what appears", byAction: true},
	{name: "steps with your timing", keepsTime: true, byAction: true},
	{name: "steps with your keys and timing", keepsTime: true},
	{name: "an exact replay", keepsTime: true, isReplay: true},
}

// A draft writes a test in one style while it plays it, and so knows on which frame each step ends.
type draft struct {
	*study
	style
	test *Test
	// dir stands for the test's folder.
	dir   string
	game  *stagehand.Game
	steps []step
	// offset is the game's frame less the recording's.
	offset int
	// earlier and later are the screen before the last gesture, and after it.
	earlier, later    *stagehand.Suggestions
	reached           int
	hasPlay           bool
	goldens, segments int
	// isFinal is set for the second run, which compares with the files that the first wrote.
	isFinal bool
}

// A mismatch ends a run of steps that has not arrived where the person did.
type mismatch struct{ error }

func must(err error) {
	if err != nil {
		panic(mismatch{err})
	}
}

func (d *draft) add(s step) {
	d.steps = append(d.steps, s)
	s.run(d.game)
}

func (d *draft) write(g *stagehand.Game) {
	d.game, d.offset = g, g.Frame()
	d.earlier, d.later = d.view(0, recording.XY{}), d.view(0, recording.XY{})
	last := int(d.file.Frames)
	gestures := d.gestures(!d.keepsTime)
	if d.isReplay {
		gestures = []*gesture{{from: 1, to: last, marks: marksOf(d.file)}}
	}
	// Without any step, only the picture can tell whether something was left out.
	d.hasPlay = len(d.presses) == 0
	for i, gesture := range gestures {
		d.perform(gesture, d.exitCode != nil && i == len(gestures)-1 && gesture.to >= last-1)
	}
	switch {
	case d.exitCode != nil && (len(gestures) == 0 || gestures[len(gestures)-1].to < last-1):
		d.add(d.quitting(step{run: func(*stagehand.Game) {}}, last-d.reached))
	case d.exitCode != nil:
	case !d.isReplay: // A replay checks itself.
		d.conclude(last)
	}
}

func (d *draft) perform(g *gesture, quits bool) {
	var s step
	var p *phrase
	if len(g.presses) > 0 && !d.isReplay {
		p = d.phrase(g, d.byAction)
	}
	switch {
	case d.isReplay:
		s = d.replay(g, d.test.recordingPath())
	case len(g.presses) == 0:
		d.performMark(g.marks[0])
		return
	case p == nil:
		d.approach(d.before(g.presses[0]), g.from-1, true, nil)
		s, d.hasPlay = d.replay(g, d.cut(g)), true
	default:
		d.approach(d.before(g.presses[0]), p.start, p.isPlay, p.target)
		s, d.hasPlay = p.step(), d.hasPlay || p.isPlay
	}
	if quits {
		d.add(d.quitting(s, 0))
		return
	}
	if d.add(s); d.isReplay {
		return
	}
	last := slices.MaxFunc(g.presses, func(a, b *press) int { return cmp.Compare(a.to, b.to) })
	d.reached, d.later = g.to, d.view(last.to, last.Position)
	if p != nil && !p.isPlay && !d.keepsTime {
		d.offset = d.game.Frame() - g.to
	}
}

func (d *draft) performMark(mark recording.Event) {
	at := markFrame(mark)
	if mark.Type == recording.Golden { // What the pointer is on shows in the picture.
		now := d.game.Pointer()
		if is, was := d.game.Suggest(now.X, now.Y).Clicked, d.view(at, mark.Position).Clicked; is != was && !same(is, was) {
			x, y := d.point(mark.Position)
			d.add(game("MoveMouse", x, y).step())
		}
	}
	if isTimed := mark.Type == recording.Golden || d.hasPlay; isTimed || at-d.reached > longWait {
		d.approach(d.view(at, mark.Position), at, isTimed, nil)
	}
	for _, s := range d.checks(mark) {
		// A wait may have said the same.
		if !slices.ContainsFunc(d.steps[max(0, len(d.steps)-2):], func(other step) bool { return other.code == s.code }) {
			d.add(s)
		}
	}
	d.earlier, d.reached = d.view(at, mark.Position), at
}

// conclude asserts on the last screen.
func (d *draft) conclude(last int) {
	const mostTexts = 3
	now := d.view(last, recording.XY{})
	if left := last + d.offset - d.game.Frame(); d.hasPlay && left > 0 {
		d.add(game("Advance", gametime.Rounded(left)).step())
		d.reached = last
	}
	if d.hasPlay { // The whole play has led to them.
		d.earlier = d.view(0, recording.XY{})
	}
	appeared, changed := d.news(now)
	news := append(appeared, changed...)
	for _, s := range news[:min(len(news), mostTexts)] {
		d.await(s, last)
	}
	if d.scene != "" && (d.scene != d.file.StartScene || !slices.ContainsFunc(d.steps, isAssertion)) {
		d.add(d.patient(game("Expect"), last-d.reached).then("ToHaveScene", d.scene).step())
	}
	if d.hasPlay {
		d.add(d.golden("end", nil))
	} else { // The steps have no need of the last pause, but the comparison has.
		d.game.Step(max(0, last+d.offset-d.game.Frame()))
	}
	must(d.end.check(lastOutcome(d.game), d.hasPlay))
}

func isAssertion(s step) bool { return strings.Contains(s.code, ".Expect()") }

func (d *draft) checks(mark recording.Event) (steps []step) {
	if mark.Type == recording.Golden {
		d.goldens++
		return []step{d.golden(fmt.Sprint("picture-", d.goldens), new(d.outcomes[markFrame(mark)]))}
	}
	for _, check := range checksOn(d.view(markFrame(mark), mark.Position).Seen) {
		steps = append(steps, check.step())
	}
	return steps
}

// golden does by hand what ToMatchScreenshot does only within a test.
func (d *draft) golden(name string, want *outcome) step {
	file := filepath.Join(d.dir, d.test.goldenDir(), name+".png")
	return step{game("Expect").then("ToMatchScreenshot", name).step().code, func(g *stagehand.Game) {
		got := outcomeOf(g)
		if d.isFinal {
			picture, err := visual.Load(file)
			must(err)
			must(outcome{got.tree, picture}.check(got, true))
			return
		}
		if want != nil {
			must(want.check(got, d.hasPlay))
		}
		must(visual.Save(file, got.picture))
	}}
}

func (d *draft) quitting(s step, frames int) step {
	during := "nil"
	if s.code != "" {
		during = "func() {\n" + s.code + "\n}"
	}
	expect := d.patient(game("Expect"), frames)
	return step{fmt.Sprintf("%s.ToQuit(%d, %s)", expect.step().code, *d.exitCode, during), func(g *stagehand.Game) {
		expect.then("ToQuit", *d.exitCode, func() { s.run(g) }).step().run(g)
	}}
}
