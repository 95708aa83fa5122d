package stagehand

import (
	"context"
	"errors"
	"strings"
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
)

// A run is one engine process and the conversation with its agent.
type run struct {
	config   *config
	rules    gdscript.Rules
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
	// frozen keeps a real-time game still between operations.
	frozen bool
	// owed counts the replies that are still to come.
	owed  int
	asked string
	// isCall is true if the latest expression is a single call.
	isCall bool
	// tape records the conversation for a trace, and is nil outside tests.
	tape *tape
	// sent and received are the last request and its result, encoded.
	sent, received []byte
	// ended is why the run is over, if it is.
	ended *Error
}

// args are the arguments of one of the agent's operations.
type args map[string]any

// A request is described in the agent's core/server.gd.
type request struct {
	op     string
	args   any
	frames int
	wall   time.Duration
	paced  bool
}

// A sight is the result of an operation: facts under a code.
type sight struct {
	Code   string
	Value  any
	Single bool
	// Mobile is true for a target that need not stand still.
	Mobile bool
	// Other is true if the code is about the second of two locators.
	Other  bool
	Detail string
	Count  int
	Dead   int
	Names  []string
	Node   target
	Nodes  []target
	Point  Vector2
	Size   Vector2
	Rect   Rect2
	Pixels []byte
}

func (r *run) awaitFirstFrame(ctx context.Context) *Error {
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
	r.owed = 1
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
	if failed := r.send(req); failed != nil {
		return sight{}, failed
	}
	r.owed++
	r.asked = req.op
	r.tape.flush()
	return r.receive(ctx)
}

func (r *run) send(req request) *Error {
	if req.args == nil {
		req.args = args{}
	}
	message, err := variant.Marshal([]any{req.op, req.args, req.frames, req.wall.Microseconds(), req.paced})
	if err != nil {
		return caused(ErrInvalid, err)
	}
	r.sent = message
	// Any other error means that the game is gone, which the next receive explains.
	if err := r.messages.Send(message); errors.Is(err, wire.ErrTooLarge) {
		return caused(ErrInvalid, err)
	}
	return nil
}

// resume lets a real-time game run on. It stands still during an operation.
func (r *run) resume() {
	if r.config.realTime && r.ended == nil && !r.frozen {
		r.send(request{op: "resume"})
	}
}

func (r *run) receive(ctx context.Context) (sight, *Error) {
	began := time.Now()
	silence := time.NewTimer(r.config.hangTimeout)
	defer silence.Stop()
	busy := r.lifeline.Received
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

func (r *run) read(message []byte) (seen sight, _ *Error) {
	var reply struct {
		Frame, Tick int
		enginelog.Batch
		Result    []byte
		Networked bool
	}
	if err := errors.Join(decode(message, &reply), decode(reply.Result, &seen)); err != nil {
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
	r.frame, r.tick = reply.Frame, reply.Tick
	if strings.HasPrefix(r.asked, "code.") {
		reply.Errors = seen.claimErrors(reply.Errors, r.isCall)
	}
	r.journal.record(reply.Batch, r.frame, seen.Code == "quit")
	if seen.Code == "quit" {
		return seen, r.lost()
	}
	r.received = reply.Result
	r.tape.exchanged(r, reply.Networked)
	r.owed--
	return seen, nil
}

func decode(message []byte, target any) error {
	value, err := variant.Unmarshal(message)
	if err != nil || value == nil {
		return err
	}
	return variant.IntoPartial(value, target)
}

// stop quits the game, and returns the errors that it raised on the way. With
// notify, the game hears of it as it would from its window's close button.
func (r *run) stop(notify bool) *Error {
	if r.ended == nil && r.owed == 0 && r.lifeline != nil && r.messages != nil {
		r.send(request{op: "quit", args: args{"notify": notify}})
		ctx, cancel := context.WithTimeout(context.Background(), quitTime)
		defer cancel()
		r.receive(ctx)
	}
	r.end(failure(ErrQuit, "the game has been closed"))
	return r.journal.takeFailure()
}

// end kills what is left of the run, and records why it is over.
func (r *run) end(why *Error) *Error {
	r.process.Kill()
	r.listener.Close()
	for _, conn := range []*wire.Conn{r.messages, r.lifeline} {
		if conn != nil {
			conn.Close()
		}
	}
	if r.ended == nil {
		r.ended = why
		r.tape.ended(r)
	}
	return why
}
