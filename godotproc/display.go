package godotproc

import (
	"cmp"
	"context"
	"fmt"
	"os"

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

// TakePointer waits until no other game, in any process, is using the
// desktop's pointer. The caller has it until it calls release.
func TakePointer(ctx context.Context) (release func(), err error) {
	return files.LockNamed(ctx, "pointer")
}

// A window is what one game needs in order to draw, or not to.
type window struct {
	args, env []string
	// release gives a private display back. It is nil for any other.
	release func()
	// shaders is nil for a headless game.
	shaders *shaderCache
}

func (e *Engine) openWindow(ctx context.Context, c Config) (*window, error) {
	if c.Display == Headless {
		return &window{args: []string{"--headless"}}, nil
	}
	shaders, err := e.shaderCache(c.Home.UserDir(c.Project))
	if err != nil {
		return nil, err
	}
	if !c.Home.Shared { // The player's own folder must not get links into our cache.
		shaders.lend()
	}
	size := cmp.Or(c.Size, c.Project.WindowSize())
	w := &window{args: []string{"--windowed", "--single-window", "--resolution", fmt.Sprintf("%dx%d", size.X, size.Y)}, shaders: &shaders}
	if !c.Display.OnDesktop() {
		err = w.usePrivateDisplay(ctx, size, c.Home)
	}
	return w, err
}

func (w *window) hasNewShaders() bool { return w.shaders != nil && w.shaders.hasNew() }

// close takes the state of the game that has ended, or nil if it never started.
func (w *window) close(state *os.ProcessState) {
	if w.release != nil {
		w.release()
	}
	if w.shaders != nil && state != nil && state.Exited() {
		w.shaders.collect()
	}
}
