package stagehand

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/godot-stagehand/godot-stagehand/godotproc"
)

// An Instance is a running game outside a test. It is safe for concurrent use:
// calls to [Instance.Try] take turns.
type Instance struct {
	config     config
	projectDir string
	project    *godotproc.Project
	home       *godotproc.Home
	userDir    string
	// run is the current engine process. Restart replaces it.
	run *run
	// held lists the releases that are owed for what is pressed, oldest first.
	held []heldInput
	// tape is nil outside tests, unless KeepTrace is given.
	tape *tape
	// peers are the games on one clock with this one, itself included.
	peers []*Instance
	// mayQuit is set while a quit is expected.
	mayQuit bool
	// steps are the latest operations, for the report of a crash.
	steps []string

	identity atomic.Pointer[identity]

	// life ends when Close begins, and with it any call in progress.
	life    context.Context
	endLife context.CancelFunc
	turn    chan struct{}
	// busy is held through each operation.
	busy      sync.Mutex
	closed    atomic.Bool
	closeOnce sync.Once
}

var errClosed = errors.New("the game was closed during the call")

func newInstance(projectDir string) *Instance {
	in := &Instance{projectDir: projectDir, turn: make(chan struct{}, 1)}
	in.life, in.endLife = context.WithCancel(context.Background())
	return in
}

// Try calls play with a handle on the game. If an operation fails, play is
// stopped there and the failure is returned as an [*Error]. The handle expires
// when Try returns; the game goes on, with whatever is held still held.
func (in *Instance) Try(ctx context.Context, play func(*Game)) error {
	select {
	case in.turn <- struct{}{}:
		defer func() { <-in.turn }()
	case <-ctx.Done():
		failed := caused(ErrCanceled, context.Cause(ctx))
		failed.Op = "Try()"
		return failed
	}
	return (&Game{in: in, t: noTest{}, scope: &scope{}}).Try(ctx, play)
}

// Close quits a launched game and removes its files, or leaves an attached one.
// It cuts a call in progress short, and gives a game that does not answer two
// seconds. It returns an error that the game raised and no operation has
// reported. It can be called again.
func (in *Instance) Close() (err error) {
	in.closeOnce.Do(func() {
		in.closed.Store(true)
		in.endLife()
		in.busy.Lock()
		defer in.busy.Unlock()
		if failed := in.shutDown().withSeed(in); failed != nil {
			failed.Op, err = "Close()", failed
		}
	})
	return err
}

func (in *Instance) shutDown() (failed *Error) {
	if in.run != nil {
		failed = in.run.close()
	}
	if in.home != nil {
		if err := in.home.Close(); err != nil && failed == nil {
			failed = caused(ErrInternal, err)
		}
	}
	return failed
}

// withSeed adds what is needed to run the failure again.
func (e *Error) withSeed(in *Instance) *Error {
	if e == nil || in.config.editor || in.run != nil && in.isAttached() {
		return e
	}
	return e.with("seed", fmt.Sprintf("%d (-stagehand.seed=%[1]d)", in.config.seed))
}
