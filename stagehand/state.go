package stagehand

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/godot-stagehand/godot-stagehand/internal/enginelog"
)

// Paused reports whether the scene tree is paused. It takes no frames.
func (g *Game) Paused() (paused bool) {
	g.t.Helper()
	g.do("Paused()", func(o *op) { paused = o.must("scene.paused", nil).Value.(bool) })
	return paused
}

// Scene returns the res:// path of the current scene. It takes no frames.
func (g *Game) Scene() (path string) {
	g.t.Helper()
	g.do("Scene()", func(o *op) { path = o.must("scene.current", nil).Value.(string) })
	return path
}

// Log returns what the game has printed, warnings included: at least the last
// 10,000 entries. It takes no frames.
func (g *Game) Log() (lines []string) {
	g.t.Helper()
	g.do("Log()", func(o *op) {
		o.ask("", nil)
		lines = textsOf(o.in.run.journal.lines)
	})
	return lines
}

func textsOf(entries []enginelog.Entry) []string {
	texts := make([]string, len(entries))
	for i, entry := range entries {
		texts[i] = entry.Text
	}
	return texts
}

// ToBePaused asserts that the scene tree is paused.
func (e *Expectation) ToBePaused() {
	e.subject.game.t.Helper()
	e.assertOnGame("ToBePaused()", func(o *op) {
		e.check(o, condition{"scene.paused", nil, "a paused game", func(seen sight) claim {
			state := map[any]string{true: "paused", false: "not paused"}[seen.Value]
			return claim{seen.Value == true, state, func() *Error { return failure(ErrAssertion, "the game is %s", state) }}
		}})
	})
}

// ToBeReady asserts that the current scene has had its _ready, and that the game
// has said that it is ready: see [Readiness].
func (e *Expectation) ToBeReady() {
	e.subject.game.t.Helper()
	e.assertOnGame("ToBeReady()", func(o *op) {
		e.check(o, condition{"scene.readiness", nil, "a game that is ready", func(seen sight) claim {
			r := o.readiness(seen)
			state, hint := "ready", ""
			if !r.SceneReady {
				state = "without a scene"
			} else if !r.Ready {
				state, hint = "not ready", `it has to call StagehandServer.mark_ready() or Engine.set_meta(&"stagehand_ready", true)`
			}
			return claim{state == "ready", state, func() *Error { return failure(ErrAssertion, "the game is %s", state).hint(hint) }}
		}})
	})
}

// ToHaveScene asserts that the current scene is the one at path.
func (e *Expectation) ToHaveScene(path string) {
	e.subject.game.t.Helper()
	e.assertOnGame(fmt.Sprintf("ToHaveScene(%q)", path), func(o *op) {
		want := o.findScene(path)
		e.check(o, condition{"scene.current", nil, "the scene " + want, func(seen sight) claim {
			got := seen.Value.(string)
			return claim{got == want, got, func() *Error { return failure(ErrAssertion, "the scene is %s, %s", got, e.want(want)) }}
		}})
	})
}

// ToHaveLogged asserts that the game has printed, at any time since its start,
// something that matches a regular expression. With Not, it fails if some of
// that is no longer kept: see [Game.Log].
func (e *Expectation) ToHaveLogged(expression string) {
	e.subject.game.t.Helper()
	e.assertOnGame(fmt.Sprintf("ToHaveLogged(%q)", expression), func(o *op) {
		pattern, err := regexp.Compile(expression)
		o.check(ErrInvalid, err)
		j := &o.in.run.journal
		checked, found, missed := 0, false, false
		e.ofEvents().check(o, condition{"watch.printed", nil, "a line that matches", func(seen sight) claim {
			missed = missed || j.forgotten > checked
			fresh := j.lines[max(0, checked-j.forgotten):]
			found = found || slices.ContainsFunc(fresh, func(line enginelog.Entry) bool { return pattern.MatchString(line.Text) })
			checked = j.forgotten + len(j.lines)
			o.require(found || !e.negated || !missed && seen.Count <= checked, "some of what the game printed is no longer kept, so it may have been among that")
			state := map[bool]string{true: "logged", false: "not logged"}[found]
			return claim{found, state, func() *Error {
				return failure(ErrAssertion, "it was %s", state).with("last lines", lastLines(strings.Join(textsOf(j.lines), "\n"), 10))
			}}
		}})
	})
}
