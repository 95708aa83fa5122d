package stagehand

import (
	"crypto/rand"
	"fmt"

	"github.com/godot-stagehand/godot-stagehand/godotproc"
	"github.com/godot-stagehand/godot-stagehand/internal/variant"
)

// Version is the version of Stagehand and of its addon.
const Version = "0.6.0"

// Info says which run of which game an [Instance] is.
type Info struct {
	// Run is different for each start of a game.
	Run string `json:"run_id"`
	// State is "connected", "reconnecting" or "disconnected", and Note says why it is not connected.
	State string `json:"state"`
	Note  string `json:"note,omitempty"`
	// Addr is the host and port of the link.
	Addr          string `json:"address"`
	PID           int    `json:"pid"`
	Project       string `json:"project"`
	EngineVersion string `json:"engine_version"`
	AddonVersion  string `json:"stagehand_version"`
	UserDir       string `json:"user_data_dir"`
	// Launched is false for a game that was attached to.
	Launched bool `json:"launched"`
	Lockstep bool `json:"lockstep"`
	Headless bool `json:"headless"`
	// Unsafe is true if the game allows Call and Eval.
	Unsafe bool `json:"unsafe"`
}

// An identity is what can be known of a run without waiting for it.
type identity struct {
	Info
	run *run
}

func (in *Instance) identify(engine *godotproc.Engine) {
	in.identity.Store(&identity{Info{
		Run: rand.Text(), Addr: fmt.Sprint("127.0.0.1:", in.run.listener.Port), PID: in.run.process.PID(),
		Project: in.project.Setting("application/config/name"), EngineVersion: engine.Version, AddonVersion: Version, UserDir: in.userDir,
		Launched: true, Lockstep: !in.config.realTime, Headless: in.config.display == godotproc.Headless, Unsafe: true,
	}, in.run})
}

// Info asks the game nothing, so it returns at once even if the game is stuck.
func (in *Instance) Info() Info {
	id := in.identity.Load()
	info := id.Info
	select {
	case <-id.run.process.Done():
		info.State, info.Note = "disconnected", fmt.Sprint("the game has ended: ", id.run.process.State())
	default:
		info.State = "connected"
	}
	return info
}

// Output returns what a launched game has printed, also after it has ended.
// Past 1 MiB, the middle is left out.
func (in *Instance) Output() string { return in.identity.Load().run.log() }

// Freeze makes a real-time game stand still between calls, as one in lockstep
// does. Its own pause mode is not touched.
func (g *Game) Freeze() *Game {
	g.t.Helper()
	return g.act("Freeze()", func(o *op) {
		o.ask("", nil)
		o.in.run.frozen = true
	})
}

// Unfreeze undoes [Game.Freeze].
func (g *Game) Unfreeze() *Game {
	g.t.Helper()
	return g.act("Unfreeze()", func(o *op) { o.in.run.frozen = false })
}

// Readiness says how far a game has come.
type Readiness struct {
	Frame int    `json:"frame"`
	Scene string `json:"scene"`
	// SceneReady is true once the current scene has had its _ready.
	SceneReady bool `json:"scene_ready"`
	// Ready is true once the game has called Engine.set_meta(&"stagehand_ready", true).
	Ready  bool `json:"ready"`
	Frozen bool `json:"frozen"`
}

// Readiness takes no frames.
func (g *Game) Readiness() (r Readiness) {
	g.t.Helper()
	g.do("Readiness()", func(o *op) {
		o.check(ErrInternal, variant.IntoPartial(o.must("scene.readiness", nil).Value, &r))
		r.Frame, r.Frozen = o.in.run.frame, o.in.run.frozen
	})
	return r
}
