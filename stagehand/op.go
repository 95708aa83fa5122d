package stagehand

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/godot-stagehand/godot-stagehand/internal/trace"
)

// keptSteps is how many operations a crash report lists.
const keptSteps = 8

// maxChanges bounds the writes, calls and expressions within one frame. Each
// leaves deferred calls in a queue that the engine empties only between frames.
const maxChanges = 200_000

// An op is one call of the public API while it runs. Its methods fail by
// panicking with the op itself, which [Game.do] recovers.
type op struct {
	game *Game
	in   *Instance
	name string
	// locator is the one that a failure is explained for, if any.
	locator    *Locator
	firstFrame int
	failed     *Error
	hasPointer bool
	// other is the second locator of an operation that has two.
	other *Locator
	// metHandle is set once toVariant has met a Value or a Locator.
	metHandle bool
	// saw, result and visual are what a trace says of the operation.
	saw    []string
	result any
	visual *trace.Visual
	// deferred runs at the end, also after a failure.
	deferred []func()
	// ctx bounds its requests.
	ctx context.Context
	// unreachable is why it has no link. What is known of the game can still be read.
	unreachable *Error
}

// do runs one operation, and reports its failure to g's test or Try.
func (g *Game) do(name string, body func(*op)) {
	g.t.Helper()
	o := &op{game: g, in: g.in, name: name}
	if failed := o.perform(body); failed != nil {
		if failed.Op = name; g.in.expects(failed) {
			panic(quitting{g.in})
		}
		g.report(failed)
	}
}

// act is do for an action, which returns its receiver.
func (g *Game) act(name string, body func(*op)) *Game {
	g.t.Helper()
	g.do(name, body)
	return g
}

func (o *op) perform(body func(*op)) *Error {
	if o.game.scope.over.Load() {
		return failure(ErrInvalid, "this handle was used after its test or its Try had ended").
			hint("use a game only within the test that launched it, and call For(t) in a subtest")
	}
	if !o.in.busy.TryLock() {
		return failure(ErrInvalid, "the game is being used from two goroutines at once").
			hint("launch one game for each parallel test")
	}
	defer o.in.busy.Unlock()
	if o.in.closed.Load() {
		return failure(ErrInvalid, "the game has been closed")
	}
	defer func() { o.in.run.resume() }()
	o.unreachable = o.in.reattach(o.game.ctx)
	o.ctx, o.firstFrame = o.game.ctx, o.in.run.frame
	o.in.steps = append(o.in.steps[max(0, len(o.in.steps)-keptSteps+1):], o.name)
	failed := o.attempt(func() { body(o) })
	if failed != nil {
		failed.Frames = max(0, o.in.run.frame-o.firstFrame)
		if failed.Op = o.name; !o.in.expects(failed) {
			o.explain(failed)
		}
	}
	if len(o.deferred) > 0 && o.ctx.Err() != nil { // What was pressed must still be released.
		var cancel context.CancelFunc
		o.ctx, cancel = context.WithTimeout(context.WithoutCancel(o.ctx), patience)
		defer cancel()
	}
	for _, last := range slices.Backward(o.deferred) {
		if late := o.attempt(last); failed == nil {
			failed = late
		}
	}
	o.in.tape.addStep(o, failed)
	return failed
}

// attempt returns the failure that ended f, if one did.
func (o *op) attempt(f func()) (failed *Error) {
	defer func() {
		if o.failed != nil {
			recover()
			failed, o.failed = o.failed, nil
		}
	}()
	f()
	return nil
}

func (o *op) fail(failed *Error) {
	o.failed = failed
	panic(o)
}

// check fails if err is not nil.
func (o *op) check(kind Kind, err error) {
	if err != nil {
		o.fail(caused(kind, err))
	}
}

// require fails for a wrong use of the API.
func (o *op) require(ok bool, format string, args ...any) {
	if !ok {
		o.fail(failure(ErrInvalid, format, args...))
	}
}

// exchange makes one request, and fails if the game has raised an error.
func (o *op) exchange(req request) sight {
	if o.unreachable != nil {
		o.fail(o.unreachable)
	}
	wasRunning := o.in.config.realTime && !o.in.run.holding
	seen, failed := o.in.exchange(cmp.Or(o.ctx, o.game.ctx), req)
	if wasRunning && req.frames == 0 {
		o.firstFrame = o.in.run.frame
	}
	if failed != nil {
		o.fail(failed)
	}
	return seen
}

func (in *Instance) exchange(ctx context.Context, req request) (sight, *Error) {
	if in.closed.Load() {
		return sight{}, caused(ErrCanceled, errClosed)
	}
	seen, failed := in.run.call(ctx, req)
	if failed == nil || failed.Kind == ErrQuit {
		if raised := in.run.journal.takeFailure(); raised != nil {
			failed = raised
		}
	}
	return seen, failed
}

// ask runs one of the agent's operations on the current frame.
func (o *op) ask(name string, arguments args) sight {
	if strings.HasPrefix(name, "outside.") && name != "outside.join_peers" {
		o.requireRewritten()
	}
	if arguments["changes"] == true {
		o.in.run.changes++
		o.require(o.in.run.changes <= maxChanges, "more than %d changes within one frame; call Step in between", maxChanges)
	}
	return o.exchange(request{op: name, args: arguments})
}

// must is ask for an operation that has to succeed now.
func (o *op) must(name string, arguments args) sight { return o.accept(o.ask(name, arguments)) }

// accept fails for a result that is not "ok".
func (o *op) accept(seen sight) sight {
	if seen.Code != "ok" {
		o.fail(refusalFor(seen).failed)
	}
	return seen
}

// tidyUp makes a request outside any operation, if r can still take one. A
// failure of it is left for the next operation to meet.
func (in *Instance) tidyUp(r *run, req request) {
	if !in.busy.TryLock() {
		return
	}
	defer in.busy.Unlock()
	if r.ended == nil && r.owed == 0 {
		ctx, cancel := context.WithTimeout(context.Background(), patience)
		defer cancel()
		r.call(ctx, req)
		r.resume()
	}
}
