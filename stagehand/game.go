package stagehand

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// A Game is a handle on a running game. It belongs to one test, or to one call
// of Try, and to one goroutine at a time.
type Game struct {
	in *Instance
	// t is where a failure is reported, unless trying is set.
	t      test
	trying bool
	ctx    context.Context
	scope  *scope
	// timeout replaces the game's own.
	timeout *time.Duration
}

// test is the part of [testing.TB] that every handle has.
type test interface{ Helper() }

type noTest struct{}

func (noTest) Helper() {}

// A scope is the life of one handle.
type scope struct {
	over atomic.Bool
	mu   sync.Mutex
	// unfinished are the expectations that have not asserted anything yet.
	unfinished []*origin
}

// unwind carries a failure from an operation to the Try that owns its handle.
type unwind struct {
	scope  *scope
	failed *Error
}

func (u unwind) Error() string { return u.failed.Error() }

func (in *Instance) handleFor(ctx context.Context, t testing.TB) *Game {
	t.Helper()
	g := &Game{in: in, t: t, ctx: ctx, scope: &scope{}}
	t.Cleanup(func() {
		t.Helper()
		// A test that failed or was skipped never got to finish its expectations.
		if failed := g.scope.close(); failed != nil && !t.Failed() && !t.Skipped() {
			t.Error(failed)
		}
	})
	return g
}

// For returns a handle on the same game that reports to a subtest. What the
// subtest holds down is released when it ends.
func (g *Game) For(t testing.TB) *Game {
	t.Helper()
	sub := g.in.handleFor(g.ctx, t)
	t.Cleanup(func() {
		t.Helper()
		if sub.holdsInput() {
			sub.do("For() ending", func(o *op) {
				o.releaseWhere(func(h heldInput) bool { return h.scope == sub.scope })
			})
		}
	})
	return sub
}

// WithTimeout returns a handle whose waits may take d, in place of the game's [Timeout].
func (g *Game) WithTimeout(d time.Duration) *Game {
	patient := *g
	patient.timeout = &d
	return &patient
}

// Try calls play with a handle on the game. If an operation on that handle
// fails, play is stopped there, and the failure is returned as an [*Error] and
// does not fail the test. The handle expires when Try returns.
func (g *Game) Try(ctx context.Context, play func(*Game)) (err error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	if g.ctx != nil {
		defer context.AfterFunc(g.ctx, func() { cancel(context.Cause(g.ctx)) })()
	}
	defer context.AfterFunc(g.in.life, func() { cancel(errClosed) })()
	inner := &Game{in: g.in, t: g.t, trying: true, timeout: g.timeout, ctx: ctx, scope: &scope{}}
	inner.scope.over.Store(g.scope.over.Load())
	defer func() {
		failed := inner.scope.close()
		g.in.passHeld(inner.scope, g.scope)
		if value := recover(); value != nil {
			u, ours := value.(unwind)
			if !ours || u.scope != inner.scope {
				panic(value)
			}
			failed = u.failed
		}
		if failed != nil {
			err = failed
		}
	}()
	play(inner)
	return nil
}

// report ends the test, or the Try, that g belongs to.
func (g *Game) report(failed *Error) {
	g.t.Helper()
	if g.scope.over.Load() {
		// There is no test left to fail, and testing's own panic would not say why.
		panic(failed)
	}
	if g.trying {
		panic(unwind{g.scope, failed})
	}
	g.t.(testing.TB).Fatal(failed)
}

// Frame returns how many frames the game has run. It takes none itself.
func (g *Game) Frame() (frame int) {
	g.t.Helper()
	g.do("Frame()", func(o *op) {
		if o.in.config.realTime {
			o.ask("", nil)
		}
		frame = o.in.run.frame
	})
	return frame
}

// Step runs exactly this many frames.
func (g *Game) Step(frames int) *Game {
	g.t.Helper()
	g.do(fmt.Sprintf("Step(%d)", frames), func(o *op) {
		o.require(frames >= 0, "a game cannot step back")
		o.run(span{frames: frames})
	})
	return g
}

// Advance runs the game for d of game time, to the nearest frame.
func (g *Game) Advance(d time.Duration) *Game {
	g.t.Helper()
	return g.act(fmt.Sprintf("Advance(%v)", d), func(o *op) { o.run(o.spanOf(d)) })
}

// Freeze makes a real-time or attached game stand still between calls, as one in
// lockstep does: frames run only for a call that needs them, such as [Game.Step].
// The game's own pause mode is not touched. An attached game thaws when the link
// to it ends. It takes no frames.
func (g *Game) Freeze() *Game {
	g.t.Helper()
	return g.act("Freeze()", func(o *op) { o.ask("freeze", nil) })
}

// Unfreeze undoes [Game.Freeze], also that of another client. It takes no frames.
func (g *Game) Unfreeze() *Game {
	g.t.Helper()
	return g.act("Unfreeze()", func(o *op) { o.ask("thaw", nil) })
}
