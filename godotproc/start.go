package godotproc

import (
	"context"
	"image"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
)

// Config says how to start a game.
type Config struct {
	// Project has been readied by [Engine.Import].
	Project *Project
	// Home holds the game's user://. It outlives the process.
	Home    *Home
	Display Display
	// Size is the size of the window. Zero leaves it to the project.
	Size image.Point
	// Args are further arguments for the engine.
	Args []string
	// Env holds further environment variables, as "NAME=value".
	Env []string
	// Output, if set, also gets what the engine prints.
	Output io.Writer
	// EditorScript, if set, is a @tool script that an editor loads as it starts.
	EditorScript string
}

// Start starts the engine on a project, without sound. ctx bounds the start
// alone: the process runs until it quits, is killed, or the caller's process ends.
func (e *Engine) Start(ctx context.Context, c Config) (*Process, error) {
	args := []string{"--audio-driver", "Dummy"}
	if !c.Project.IsExport() {
		args = append(args, "--path", c.Project.Dir)
	}
	if c.EditorScript != "" {
		if err := e.writeEditorSettings(c.Home, c.EditorScript); err != nil {
			return nil, err
		}
	}
	env := slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "STAGEHAND_") })
	w, err := e.openWindow(ctx, c)
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(e.Path, slices.Concat(args, w.args, c.Args)...)
	cmd.Dir, cmd.Env = c.Project.Dir, slices.Concat(env, c.Home.variables(), w.env, c.Env)
	process, err := spawn(cmd, c.Output, w.close)
	if err != nil {
		w.close(nil)
		return nil, err
	}
	process.isDisposable = func() bool { return !c.Home.Shared && c.Project.runsOnlyScripts() && !w.hasNewShaders() }
	return process, nil
}
