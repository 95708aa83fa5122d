package godotproc

import (
	"context"
	"fmt"
	"image"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"github.com/godot-stagehand/godot-stagehand/internal/files"
)

// A Display says where a game's window goes.
type Display int

// The displays.
const (
	// Private is an X server of the game's own. Systems other than Linux have
	// none, and use the desktop in its place.
	Private Display = iota
	// Desktop is the user's own screen, with its one pointer.
	Desktop
	// Headless is no window and no renderer.
	Headless
)

// OnDesktop reports whether d shares the user's screen on this system.
func (d Display) OnDesktop() bool { return d == Desktop || d == Private && !hasPrivateDisplay }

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
	env = append(env, c.Home.variables()...)
	cleanup, hasNewShaders := func(*os.ProcessState) {}, func() bool { return false }
	if c.Display == Headless {
		args = append(args, "--headless")
	} else {
		size := c.Project.WindowSize()
		if c.Size != (image.Point{}) {
			size = c.Size
		}
		args = append(args, "--windowed", "--single-window", "--resolution", fmt.Sprintf("%dx%d", size.X, size.Y))
		shaders, err := e.shaderCache(c.Home.UserDir(c.Project))
		if err != nil {
			return nil, err
		}
		if !c.Home.Shared { // The player's own folder must not get links into our cache.
			shaders.lend()
		}
		screen := &screen{release: func() {}}
		if !c.Display.OnDesktop() {
			if screen, err = openScreen(ctx, size, c.Home); err != nil {
				return nil, err
			}
		}
		args, env = append(args, screen.args...), append(env, screen.env...)
		hasNewShaders = shaders.hasNew
		cleanup = func(state *os.ProcessState) {
			screen.release()
			if state != nil && state.Exited() {
				shaders.collect()
			}
		}
	}
	cmd := exec.Command(e.Path, append(args, c.Args...)...)
	cmd.Dir, cmd.Env = c.Project.Dir, append(env, c.Env...)
	process, err := spawn(cmd, c.Output, cleanup)
	if err != nil {
		cleanup(nil)
		return nil, err
	}
	process.isDisposable = func() bool { return !c.Home.Shared && c.Project.RunsOnlyScripts() && !hasNewShaders() }
	return process, nil
}

// A screen is a private display that one game is using.
type screen struct {
	args, env []string
	release   func()
}

// TakePointer waits until no other game, in any process, is using the
// desktop's pointer. The caller has it until it calls release.
func TakePointer(ctx context.Context) (release func(), err error) {
	path, err := files.Cache("locks", "pointer")
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, err
	}
	lock := flock.New(path)
	_, err = lock.TryLockContext(ctx, lockPoll)
	return func() { lock.Close() }, err
}
