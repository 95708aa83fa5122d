package stagehand

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"testing"
	"time"

	"github.com/godot-stagehand/godot-stagehand/godotproc"
	"github.com/godot-stagehand/godot-stagehand/internal/bridge"
	"github.com/godot-stagehand/godot-stagehand/internal/projectfs"
)

// Launch starts the Godot project in the given folder, and returns when its
// first frame has ended. The game is closed when the test is.
//
// The project needs no addon. The engine is the one that GODOT_BIN names, or
// else the one on PATH. project may also be the program of an exported game, if
// that has the addon installed.
func Launch(t testing.TB, project string, opts ...Option) *Game {
	t.Helper()
	ctx, cancel := beforeDeadline(t)
	t.Cleanup(cancel)
	countGame(t)
	instance, failed := start(ctx, t, "Launch", project, opts)
	t.Cleanup(func() {
		t.Helper()
		instance.endTest(ctx, t)
	})
	if failed != nil {
		if instance.tape == nil {
			_, _ = addToIndex(t, "failed", failed.Error()) // The failure itself matters more.
		} else {
			instance.tape.summary = failed.Reason
		}
		t.Fatal(failed)
		return nil
	}
	return instance.handleFor(ctx, t)
}

// endTest closes the game, and writes its trace if that is wanted.
func (in *Instance) endTest(ctx context.Context, t testing.TB) {
	t.Helper()
	// A test that panics is marked as failed only after its cleanups.
	if bytes.Contains(debug.Stack(), []byte("\npanic(")) {
		t.Fail()
	}
	if in.tape != nil && (t.Failed() || in.config.trace) {
		if t.Failed() && in.config.pause && in.isIdle() {
			in.linger(ctx, t.Name()+" failed")
		}
		in.lastLook(ctx)
	}
	if err := in.Close(); err != nil {
		t.Error(err)
		in.tape.addFailure(in, err)
	}
	if in.tape != nil {
		defer in.tape.close()
		if t.Failed() || in.config.trace {
			in.writeTrace(ctx, t)
		}
	}
}

// Start is [Launch] for a program that is not a test. ctx bounds the start
// alone. The caller plays through [Instance.Try], and must close the instance.
func Start(ctx context.Context, project string, opts ...Option) (*Instance, error) {
	instance, failed := start(ctx, noTest{}, "Start", project, opts)
	if failed != nil {
		instance.Close()
		return nil, failed
	}
	return instance, nil
}

// start returns an instance that has to be closed, also after a failure.
func start(ctx context.Context, t test, verb, project string, opts []Option) (*Instance, *Error) {
	in := newInstance(projectfs.Trackable(project))
	var failed *Error
	var err error
	if in.config, err = configure(t, opts); err != nil {
		failed = caused(ErrInvalid, err)
	} else if in.home, err = godotproc.NewHome(); err != nil {
		failed = caused(ErrLaunch, err)
	} else if in.tape, err = newTape(t, in.config); err != nil {
		failed = caused(ErrLaunch, err)
	} else {
		failed = in.launch(ctx, in.config.userData)
	}
	name := fmt.Sprintf("%s(%q)", verb, project)
	if failed != nil {
		if failed.Op = name; in.run == nil {
			in.tape.close()
			in.tape = nil
			return in, failed
		}
		in.run.journal.fatal = nil
		failed.withSeed(in).with("trace", in.tape.tracePath())
		failed.output = in.run.log()
	}
	in.tape.addStep(&op{in: in, name: name}, failed)
	return in, failed
}

// launch starts an engine for in, whose user:// first gets a copy of userData.
func (in *Instance) launch(ctx context.Context, userData string) *Error {
	project, err := godotproc.OpenProject(in.projectDir)
	if err != nil {
		return caused(ErrLaunch, err)
	}
	engine, scene := project.Exported(), ""
	if project.IsExport() && in.config.editor {
		return failure(ErrLaunch, "an editor needs a project's folder, and this is a file")
	} else if project.IsExport() {
		if failed := checkExport(project, &in.config); failed != nil {
			return failed
		}
	} else {
		if engine, err = godotproc.FindEngine(ctx, in.config.engine); err != nil {
			return launchFailure(ctx, err)
		}
		_, _ = os.Stat(projectfs.Trackable(engine.Path)) // Another engine must not get a cached pass either.
		if scene, err = project.FindScene(in.config.scene); err != nil && (!in.config.editor || in.config.scene != "") {
			return caused(ErrLaunch, err)
		}
		release, err := engine.Import(ctx, project)
		if err != nil {
			return launchFailure(ctx, err)
		}
		defer release()
	}
	bridge.Imported(ctx)
	in.home.Shared = in.config.shared
	in.project, in.userDir = project, in.home.UserDir(project)
	if userData != "" {
		if err := copyUserData(in.userDir, userData); err != nil {
			return caused(ErrInvalid, fmt.Errorf("UserData(%q): %w", userData, err))
		}
	}
	in.held = nil
	in.tape.starting(in.run, in.userDir)
	var started *run
	if s := in.recipeFor(engine, scene).claim(ctx); s != nil {
		started = in.adopt(ctx, s)
	} else if started, err = startRun(ctx, engine, project, scene, in.home, &in.config); err != nil {
		return launchFailure(ctx, err)
	}
	in.run, started.tape, started.closing = started, in.tape, in.life.Done()
	in.identify(engine)
	if failed := in.run.awaitFirstFrame(ctx); failed != nil {
		return failed
	}
	return in.run.journal.takeFailure()
}

func launchFailure(ctx context.Context, err error) *Error {
	if ctx.Err() != nil {
		return caused(ErrCanceled, context.Cause(ctx))
	}
	return caused(ErrLaunch, err)
}

var errTestDeadline = errors.New("the test is about to reach the -timeout of go test")

// beforeDeadline returns a context that ends in time for a failure to be
// reported with its evidence, before go test's own timeout panics.
func beforeDeadline(t testing.TB) (context.Context, context.CancelFunc) {
	if t, ok := t.(*testing.T); ok {
		if deadline, ok := t.Deadline(); ok {
			margin := min(10*time.Second, deadline.Sub(processStart)/4)
			return context.WithDeadlineCause(context.Background(), deadline.Add(-margin), errTestDeadline)
		}
	}
	return context.WithCancel(context.Background())
}

var processStart = time.Now()
