package stagehand

import (
	"crypto/rand"
	"fmt"
	"strings"

	"github.com/godot-stagehand/godot-stagehand/godotproc"
	"github.com/godot-stagehand/godot-stagehand/internal/wire"
)

// Version is the version of Stagehand and of its addon.
const Version = "0.6.0"

// Info says which run of which game an [Instance] is.
type Info struct {
	// Run is different for each start of a game.
	Run string `json:"run_id"`
	// State is "connected", "reconnecting" (the next call will try to) or
	// "disconnected", and Note says why it is not connected.
	State string `json:"state"`
	Note  string `json:"note,omitempty"`
	// Addr is the host and port of the link.
	Addr          string `json:"address"`
	PID           int    `json:"pid"`
	Project       string `json:"project"`
	EngineVersion string `json:"engine_version"`
	AddonVersion  string `json:"stagehand_version"`
	UserDir       string `json:"user_data_dir"`
	// ProjectDir is the folder that res:// stands for, or "" in an exported game.
	ProjectDir string `json:"project_dir,omitempty"`
	// InstanceToken is the game's STAGEHAND_INSTANCE_TOKEN: a label, not a secret.
	InstanceToken string `json:"instance_token,omitempty"`
	// ExitCode is that of a launched game that has ended, or -1 after a signal.
	ExitCode int `json:"exit_code,omitempty"`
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
	// link is set for an attached game.
	link *wire.Conn
}

func (in *Instance) identify(engine *godotproc.Engine) {
	info := Info{
		Run: rand.Text(), Addr: fmt.Sprint("127.0.0.1:", in.run.listener.Port), PID: in.run.process.PID(),
		Project: in.project.Setting("application/config/name"), EngineVersion: engine.Version, AddonVersion: Version, UserDir: in.userDir,
		Launched: true, Lockstep: !in.config.realTime, Headless: in.config.display == godotproc.Headless, Unsafe: true,
	}
	if !in.project.IsExport() {
		info.ProjectDir = in.project.Dir
	}
	for _, variable := range in.config.env {
		if label, ok := strings.CutPrefix(variable, "STAGEHAND_INSTANCE_TOKEN="); ok {
			info.InstanceToken = label
		}
	}
	in.identity.Store(&identity{Info: info, run: in.run})
}

// Info asks the game nothing, so it returns at once even if the game is stuck.
func (in *Instance) Info() Info {
	id := in.identity.Load()
	info := id.Info
	info.State = "disconnected"
	switch {
	case in.closed.Load():
		info.Note = "it has been closed"
	case id.link == nil:
		select {
		case <-id.run.process.Done():
			info.Note, info.ExitCode = fmt.Sprint("the game has ended: ", id.run.process.State()), id.run.process.State().ExitCode()
		default:
			info.State = "connected"
		}
	case id.link.HasQuit() || id.run.hasQuit.Load():
		info.Note = "the game has quit"
	case id.link.IsOpen():
		info.State = "connected"
	case info.Note == "":
		info.State, info.Note = "reconnecting", "the link was lost; the next call connects again"
	}
	return info
}

// Output returns what a launched game has printed, also after it has ended.
// Past 1 MiB, the middle is left out.
func (in *Instance) Output() string { return in.identity.Load().run.log() }
