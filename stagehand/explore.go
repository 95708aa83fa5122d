package stagehand

import (
	"bytes"
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/godot-stagehand/godot-stagehand/internal/explore"
	"github.com/godot-stagehand/godot-stagehand/internal/gametime"
	"github.com/godot-stagehand/godot-stagehand/internal/gdscript"
	"github.com/godot-stagehand/godot-stagehand/internal/overlay"
	"github.com/godot-stagehand/godot-stagehand/selector"
)

// Explore lets an automatic player look for a script error, a crash, a hang or a
// broken invariant, from where the test has brought the game. It uses the controls
// on screen and the project's actions, and steers toward lines that have not run.
// The game's [Seed] decides its choices.
//
// It plays in copies of the game. If it finds nothing, this game runs no frames.
// If it finds a fault, it shrinks the steps, plays them in this game, and fails
// with them as Go, in the detail "steps". It also fails if there was nothing to
// press, and for a game that cannot be copied: one that is attached, networked or
// in real time, or that shares the player's user://.
func (g *Game) Explore(opts ...ExploreOption) Exploration {
	g.t.Helper()
	x := &explorer{exploring: exploring{budget: 5 * time.Minute, progress: func(Exploration) {}}}
	for _, option := range opts {
		option(&x.exploring)
	}
	var found *explore.Finding
	g.do("Explore()", func(o *op) {
		x.prepare(o)
		found = x.run(o)
		o.saw = append(o.saw, x.report.String())
	})
	if found != nil {
		failed := x.repeatIn(g, found)
		g.do("Explore()", func(o *op) { o.fail(failed) })
	}
	if t, inTest := g.t.(testing.TB); inTest {
		t.Log("stagehand: explored " + x.report.String())
	}
	return x.report
}

// An explorer is one call of Explore.
type explorer struct {
	exploring
	original *Instance
	// launched and past bring a copy to where the original is.
	launched config
	past     []*record
	// rules are the arguments of the agent's explore.prepare.
	rules    args
	counters []gdscript.Counter
	// hangTimeout is that of the copies.
	hangTimeout time.Duration
	// matched has the invariants that some node has matched.
	matched map[int]bool
	report  Exploration
}

// hastyHang is how long a copy may be silent, as each try at a hang has to wait that out.
const hastyHang = time.Second

func (x *explorer) prepare(o *op) {
	o.require(x.budget > 0, "ExploreFor(%v) must be positive", x.budget)
	o.require(x.progress != nil && !slices.ContainsFunc(x.checks, func(f func(*Game) error) bool { return f == nil }), "an option's function is nil")
	x.original, x.matched = o.in, map[int]bool{}
	x.readPast(o)
	avoided, keys := [][]part{}, []int{}
	for _, sel := range x.avoided {
		avoided = append(avoided, o.partsOf(sel))
	}
	for _, action := range x.actions {
		o.action(action)
	}
	for _, key := range x.keys {
		keys = append(keys, o.keyCode(key))
	}
	project := o.in.project
	mentions, err := explore.Mentioned(project.Dir, project.Files)
	o.check(ErrLaunch, err)
	x.rules = args{
		"avoided": avoided, "avoided_actions": append([]string{}, x.actions...), "avoided_keys": keys,
		"actions": append([]string{}, mentions.Actions...), "keys": append([]string{}, mentions.Keys...), "mouse": mentions.Mouse,
	}
	if !project.IsExport() {
		agent, err := overlay.InstallAgent()
		o.check(ErrLaunch, err)
		counted, err := overlay.Build(project.Dir, project.Files, agent, true)
		o.check(ErrLaunch, err)
		for _, script := range counted.Counted {
			x.counters = append(x.counters, script.Counters...)
		}
	}
}

// partsOf reads a selector within an operation.
func (o *op) partsOf(sel string) []part {
	_, err := selector.Parse(sel)
	o.check(ErrSelector, err)
	return o.game.Find(sel).parts
}

// readPast learns how to bring a fresh game to where o's is, or says why that cannot be done.
func (x *explorer) readPast(o *op) {
	in, why := o.in, ""
	switch {
	case in.isAttached():
		why = "it is attached"
	case in.config.realTime:
		why = "it runs in real time"
	case in.config.shared:
		why = "it uses the player's own user://"
	case in.peers != nil:
		why = "it shares its clock with other games"
	case o.ask("explore.reached", nil).Code == "networked":
		why = "it uses the network"
	case len(in.steps) < keptSteps && in.run.frame == 1 && !slices.ContainsFunc(in.steps, func(name string) bool { return name != o.name }):
		x.launched = in.config
	case in.tape == nil:
		why = "it has been played, and was not started with KeepTrace"
	case in.tape.noReplay != "":
		why = in.tape.noReplay
	default:
		x.launched = in.tape.launched
		for r := range in.tape.records() {
			if r.Launch || r.Request != nil && !bytes.Contains(r.Request, []byte("explore.reached")) {
				x.past = append(x.past, r)
			}
		}
		o.check(ErrInternal, in.tape.err)
	}
	if why != "" {
		o.fail(failure(ErrUnsupported, "it plays copies of the game, and this one cannot be copied, because %s", why))
	}
}

// run returns a fault with its fewest steps, or nil.
func (x *explorer) run(o *op) *explore.Finding {
	copies := x.startCopies(o.ctx)
	defer copies.close()
	x.hangTimeout = min(hastyHang, o.in.config.hangTimeout)
	for {
		search := x.newSearch(o, copies.next)
		found, err := search.Run()
		if failed := (*Error)(nil); errors.As(err, &failed) {
			o.fail(failed.own().with("explored", x.report.String()))
		} else if found == nil {
			x.requireExplored(o, search)
			return nil
		}
		if shrunk := x.shrink(*found, copies.next); shrunk != nil {
			return shrunk
		}
		// Starting over gives the same run as on a faster machine.
		x.hangTimeout = o.in.config.hangTimeout
	}
}

func (x *explorer) newSearch(o *op, start explore.Start) *explore.Search {
	search := &explore.Search{Start: start, Seed: o.in.config.seed, Budget: o.spanOf(x.budget).frames}
	x.report = Exploration{}
	for _, counter := range x.counters {
		x.report.AllLines += len(counter.Lines)
	}
	counted := 0
	search.Progress = func() {
		for _, counter := range search.Reached[counted:] {
			if counter < len(x.counters) { // A script may have been saved meanwhile.
				x.report.Lines += len(x.counters[counter].Lines)
			}
		}
		counted = len(search.Reached)
		x.report.Steps, x.report.Games, x.report.Screens = search.Steps, search.Games, search.Screens()
		x.report.GameTime, x.report.Done = gametime.Rounded(search.Frames), float64(search.Spent())/float64(search.Budget)
		x.progress(x.report)
	}
	return search
}

// requireExplored keeps a search that tested nothing from passing.
func (x *explorer) requireExplored(o *op, search *explore.Search) {
	if search.Inputs == 0 {
		o.fail(failure(ErrNotActionable, "there was nothing to press: no control took a click, and no action or key was left to try").
			with("explored", x.report.String()))
	}
	for i, invariant := range x.invariants {
		if !x.matched[i] {
			o.fail(failure(ErrNotFound, "the invariant %s was never checked, as nothing matched %q", invariant.expression, invariant.selector).
				with("explored", x.report.String()))
		}
	}
}
