package stagehand

import (
	"context"
	"fmt"
	"os"
	"reflect"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/godot-stagehand/godot-stagehand/godotproc"
)

// Most of a launch is the engine's own start. Once tests launch the same game
// one after another, the next engine is started on an idle core while the last
// test plays. It waits before any of the game's code, and serves one test only.

// spareLife is how long a spare waits once no test has a game.
const spareLife = 2 * time.Second

// A recipe is all that an engine's start depends on.
type recipe struct {
	engine  *godotproc.Engine
	project *godotproc.Project
	scene   string
	config  config
	env     []string
}

// A spare is an engine that has been started ahead.
type spare struct {
	*recipe
	cancel context.CancelFunc
	// home and run are set once ready is closed. run is nil if the start failed.
	ready chan struct{}
	home  *godotproc.Home
	run   *run
}

var ahead struct {
	sync.Mutex
	last  *recipe
	spare *spare
	// games counts those that tests have now.
	games int
}

// recipeFor returns nil for a launch that cannot be started ahead.
func (in *Instance) recipeFor(engine *godotproc.Engine, scene string) *recipe {
	c := in.config
	if in.tape == nil || in.tape.t == nil || in.run != nil || switchedOn("noahead") || !in.project.BootsPlainly() ||
		c.display.OnDesktop() || c.realTime || c.shared || c.editor || c.readOutput || engine.Minor < firstWithLogger ||
		c.userData != "" || c.port != 0 || c.coverDir != "" || slices.Contains(c.args, "--") {
		return nil
	}
	c.allowed, c.timeout, c.hangTimeout, c.trace, c.clip = nil, 0, 0, false, false // These are Go's alone.
	return &recipe{engine, in.project, scene, c, os.Environ()}
}

// countGame notes that a test has a game until it ends.
func countGame(t testing.TB) {
	ahead.Lock()
	defer ahead.Unlock()
	ahead.games++
	t.Cleanup(func() {
		ahead.Lock()
		defer ahead.Unlock()
		ahead.games--
		if waiting := ahead.spare; waiting != nil {
			time.AfterFunc(spareLife, func() { takeSpare(func(s *spare) bool { return s == waiting && ahead.games == 0 }).discard() })
		}
	})
}

func takeSpare(wanted func(*spare) bool) *spare {
	ahead.Lock()
	defer ahead.Unlock()
	s := ahead.spare
	if s == nil || !wanted(s) {
		return nil
	}
	ahead.spare = nil
	return s
}

// claim returns the spare that was made from r, if there is one, and starts the next.
func (r *recipe) claim(ctx context.Context) *spare {
	if r == nil {
		return nil
	}
	s := takeSpare(func(*spare) bool { return true })
	if s != nil && reflect.DeepEqual(s.recipe, r) {
		defer context.AfterFunc(ctx, s.cancel)()
		<-s.ready
	} else {
		s.discard()
		s = nil
	}
	r.startNext()
	if s != nil && (s.run == nil || !s.run.messages.IsOpen()) {
		s.discard()
		return nil
	}
	return s
}

// startNext does nothing while tests run side by side, as they keep the cores busy themselves.
func (r *recipe) startNext() {
	ahead.Lock()
	defer ahead.Unlock()
	if ahead.games == 1 && ahead.spare == nil && reflect.DeepEqual(ahead.last, r) {
		ctx, cancel := context.WithCancel(context.Background())
		s := &spare{recipe: r, cancel: cancel, ready: make(chan struct{})}
		go func() {
			defer close(s.ready)
			s.run, _ = s.start(ctx) // A launch without it meets the same failure, and reports it.
		}()
		ahead.spare = s
	}
	ahead.last = r
}

func (s *spare) start(ctx context.Context) (_ *run, err error) {
	if s.home, err = godotproc.NewHome(); err != nil {
		return nil, err
	}
	// No cleanup runs after the last test, so the home has to go by itself.
	if err := s.home.RemoveAtExit(); err != nil {
		return nil, err
	}
	project, c := *s.project, s.config
	release, err := s.engine.Import(ctx, &project)
	if err != nil {
		return nil, err
	}
	defer release()
	c.held = true
	started, err := startRun(ctx, s.engine, &project, s.scene, s.home, &c)
	if err != nil {
		return nil, err
	}
	if failed := started.awaitLink(ctx); failed != nil {
		return nil, fmt.Errorf("the spare did not start: %w", failed)
	}
	return started, nil
}

func (s *spare) discard() {
	if s == nil {
		return
	}
	s.cancel()
	if <-s.ready; s.run != nil {
		s.run.end(failure(ErrCanceled, "it was not needed"))
	}
	if s.home != nil {
		s.home.Close()
	}
}

// adopt makes a spare in's engine, and lets its game begin.
func (in *Instance) adopt(ctx context.Context, s *spare) *run {
	in.home.Close()
	in.home, in.userDir = s.home, s.home.UserDir(in.project)
	s.run.config, s.run.journal.allowed = &in.config, in.config.allowed
	s.run.send(ctx, request{}) // If it is gone by now, waiting for its first frame says so.
	return s.run
}
