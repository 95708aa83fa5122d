package stagehand

import (
	"fmt"

	"github.com/godot-stagehand/godot-stagehand/internal/variant"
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

// State is an overview of the engine.
type State struct {
	// Scene is empty while there is no current scene.
	Scene string
	// FPS is the engine's own count of frames in a second of wall time.
	FPS          float64
	PhysicsTicks int
	WindowSize   Vector2i
	Paused       bool
}

// State returns an overview of the engine. It takes no frames.
func (g *Game) State() (state State) {
	g.t.Helper()
	g.do("State()", func(o *op) { o.check(ErrInternal, variant.Into(o.must("inspect.state", nil).Value, &state)) })
	return state
}

// Readiness says how far a game has come.
type Readiness struct {
	// Run is as in [Info], which has it in JSON too.
	Run   string `json:"-"`
	Frame int    `json:"frame"`
	Scene string `json:"scene"`
	// SceneReady is true once the current scene has had its _ready.
	SceneReady bool `json:"scene_ready"`
	// Ready is true once the game has called StagehandServer.mark_ready() or,
	// without the addon, Engine.set_meta(&"stagehand_ready", true).
	Ready  bool `json:"ready"`
	Frozen bool `json:"frozen"`
}

// Readiness says how far the game has come. It takes no frames; [Expectation.ToBeReady] waits.
func (g *Game) Readiness() (r Readiness) {
	g.t.Helper()
	g.do("Readiness()", func(o *op) { r = o.readiness(o.must("scene.readiness", nil)) })
	return r
}

func (o *op) readiness(seen sight) (r Readiness) {
	o.check(ErrInternal, variant.IntoPartial(seen.Value, &r))
	r.Run, r.Frame, r.Frozen = o.in.identity.Load().Run, o.in.run.frame, o.in.run.frozen
	return r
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

// ChangeScene replaces the current scene with the one at path, and runs frames
// until that is ready.
func (g *Game) ChangeScene(path string) *Game {
	g.t.Helper()
	return g.act(fmt.Sprintf("ChangeScene(%q)", path), func(o *op) {
		o.must("scene.change", args{"name": o.findScene(path)})
		o.await(wait{op: "scene.current", awaited: "the new scene"})
	})
}

// findScene returns the res:// path of a scene that is named by path or by UID.
func (o *op) findScene(name string) string {
	o.require(name != "", "the path is empty")
	if o.in.isAttached() || o.in.project.IsExport() {
		path, _ := o.must("run.find_scene", args{"name": name}).Value.(string)
		return path
	}
	path, err := o.in.project.FindScene(name)
	o.check(ErrUnknown, err)
	return path
}
