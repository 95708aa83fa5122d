package stagehand

import (
	"context"
	"errors"
	"strings"
	"sync/atomic"
	"time"

	"github.com/godot-stagehand/godot-stagehand/godotproc"
	"github.com/godot-stagehand/godot-stagehand/internal/enginelog"
	"github.com/godot-stagehand/godot-stagehand/internal/gdscript"
	"github.com/godot-stagehand/godot-stagehand/internal/variant"
	"github.com/godot-stagehand/godot-stagehand/internal/wire"
)

const (
	// busyLimit bounds the time for which the engine may be starting, drawing or
	// loading without an answer.
	busyLimit = 5 * time.Minute
	// quitTime is how long a game gets to quit before it is killed.
	quitTime = 10 * time.Second
	// patience is how long Close and the end of a canceled call wait for an answer.
	patience = 2 * time.Second
	// A request above this size may not fit the socket's buffer, so sending it can block.
	smallRequest = 16 << 10
)

// A run is one engine process and the conversation with its agent.
type run struct {
	config *config
	rules  gdscript.Rules
	// An attached game has a remote, and no process, listener or lifeline.
	remote   *remote
	process  *godotproc.Process
	listener *wire.Listener
	messages *wire.Conn
	lifeline *wire.Conn
	// output is set for an engine whose errors are read from what it prints.
	output  *enginelog.Reader
	journal journal

	frame, tick int
	// changes counts the requests that changed the game since its last frame.
	changes int
	// holding is true while a real-time game stands still for the next request,
	// and frozen if it would do so anyway.
	holding, frozen bool
	// isLast is set once the instance is closing, so that no later run reads its user://.
	isLast bool
	// owed counts the replies that are still to come.
	owed  int
	asked string
	// isCall is true if the latest expression is a single call.
	isCall bool
	// tape records the conversation for a trace, and is nil outside tests.
	tape *tape
	// tally is nil unless coverage is wanted, and untallied says why it was lost.
	tally     *tally
	untallied *Error
	// sent and received are the last request and its result, encoded.
	sent, received []byte
	// closing ends the wait for a reply, whatever its context, once Close has begun.
	closing <-chan struct{}
	// ended is why the run is over, if it is.
	ended *Error
	// hasQuit is what Info may know of that for an attached game.
	hasQuit atomic.Bool
}

func (r *run) awaitLink(ctx context.Context) *Error {
	defer r.listener.Close()
	limit := time.After(busyLimit)
	for r.messages == nil || r.lifeline == nil {
		select {
		case r.messages = <-r.listener.Messages:
		case r.lifeline = <-r.listener.Lifeline:
		case <-r.process.Done():
			return r.lost()
		case <-limit:
			return r.stuck(busyLimit)
		case <-ctx.Done():
			return r.end(caused(ErrCanceled, context.Cause(ctx)))
		}
	}
	return nil
}

func (r *run) awaitFirstFrame(ctx context.Context) *Error {
	if failed := r.awaitLink(ctx); failed != nil {
		return failed
	}
	r.owed, r.holding = 1, true
	if _, failed := r.receive(ctx); failed != nil {
		return failed
	}
	r.resume()
	return nil
}

// call sends a request and waits for its reply.
func (r *run) call(ctx context.Context, req request) (sight, *Error) {
	for r.owed > 0 && r.ended == nil { // A canceled call left its reply behind.
		if _, failed := r.receive(ctx); failed != nil {
			return sight{}, failed
		}
	}
	if r.ended != nil {
		return sight{}, failure(r.ended.Kind, "%s", r.ended.Reason)
	}
	if ctx.Err() != nil {
		return sight{}, caused(ErrCanceled, context.Cause(ctx))
	}
	if failed := r.send(ctx, req); failed != nil {
		return sight{}, failed
	}
	r.owed++
	r.asked, r.holding = req.op, true
	r.tape.flush()
	return r.receive(ctx)
}

func (r *run) send(ctx context.Context, req request) *Error {
	if req.args == nil {
		req.args = args{}
	}
	message, err := variant.Marshal([]any{req.op, req.args, req.frames, req.wall.Microseconds(), req.paced})
	if err != nil {
		return caused(ErrInvalid, err)
	}
	r.sent = message
	sending := context.Background()
	if len(message) > smallRequest {
		var cancel context.CancelFunc
		sending, cancel = r.whileSending(ctx)
		defer cancel()
	}
	switch err := r.messages.Send(sending, message); {
	case errors.Is(err, wire.ErrTooLarge):
		return caused(ErrInvalid, err)
	case err == nil || sending.Err() == nil: // Any other error means that the game is gone, which the next receive explains.
		return nil
	case ctx.Err() == nil:
		return r.stuck(r.config.hangTimeout)
	case r.remote == nil:
		r.end(failure(ErrHang, "the game was ended, as it had stopped in the middle of a request"))
	}
	r.messages.Close()
	return caused(ErrCanceled, context.Cause(ctx))
}

// whileSending bounds a write. Giving up on one breaks the link, so a game that
// is reading gets time to finish even if ctx has ended.
func (r *run) whileSending(ctx context.Context) (context.Context, context.CancelFunc) {
	sending, cancel := context.WithTimeout(context.Background(), max(r.config.hangTimeout, patience))
	stop := context.AfterFunc(ctx, func() { time.AfterFunc(patience, cancel) })
	return sending, func() {
		stop()
		cancel()
	}
}

// resume lets a real-time game run on. It stands still during an operation.
func (r *run) resume() {
	if r.config.realTime && r.ended == nil && r.holding {
		r.holding = false
		r.send(context.Background(), request{op: "resume"})
	}
}

func (r *run) receive(ctx context.Context) (sight, *Error) {
	began := time.Now()
	silence := time.NewTimer(r.config.hangTimeout)
	defer silence.Stop()
	var busy chan []byte
	if r.lifeline != nil {
		busy = r.lifeline.Received
	}
	for {
		select {
		case message, open := <-r.messages.Received:
			if !open {
				return sight{}, r.lost()
			}
			return r.read(message)
		case _, open := <-busy:
			if !open {
				busy = nil
			} else if time.Since(began) < busyLimit {
				silence.Reset(r.config.hangTimeout)
			}
		case <-r.closing:
			return sight{}, caused(ErrCanceled, errClosed)
		case <-silence.C:
			return sight{}, r.stuck(time.Since(began))
		case <-ctx.Done():
			if context.Cause(ctx) == errTestDeadline && time.Since(began) > time.Second {
				return sight{}, r.stuck(time.Since(began))
			}
			return sight{}, caused(ErrCanceled, context.Cause(ctx))
		}
	}
}

func (r *run) read(message []byte) (sight, *Error) {
	reply, seen, err := parseReply(message)
	if err != nil {
		return seen, caused(ErrInternal, err)
	}
	if r.output != nil {
		select {
		case reply.Batch = <-r.output.Batches:
		case <-r.process.Done():
			if len(r.output.Batches) > 0 {
				reply.Batch = <-r.output.Batches
			}
		}
	}
	if reply.Frame != r.frame {
		r.changes = 0
	}
	r.frame, r.tick, r.frozen = reply.Frame, reply.Tick, reply.Frozen
	if strings.HasPrefix(r.asked, "code.") {
		reply.Errors = seen.claimErrors(reply.Errors, r.isCall)
	}
	r.journal.record(reply.Batch, r.frame, seen.Code == "quit")
	if seen.Code == "quit" && r.remote != nil {
		r.hasQuit.Store(true)
		return seen, r.end(failure(ErrQuit, "the game quit on frame %d", r.frame))
	} else if seen.Code == "quit" {
		if r.isLast && !r.config.editor {
			r.process.Hurry()
		}
		return seen, r.lost()
	}
	r.received = reply.Result
	r.tape.exchanged(r, reply.Networked)
	r.owed--
	return seen, nil
}
