package stagehand

import (
	"cmp"
	"context"

	"github.com/godot-stagehand/godot-stagehand/internal/wire"
)

// close ends the run for good, without waiting long for a game that is stuck.
func (r *run) close() *Error {
	r.closing, r.isLast = nil, true
	switch {
	case r.ended != nil || r.messages == nil:
	case r.remote != nil:
		r.stopWatches(patience / 4)
		r.messages.Leave(patience / 4)
	case r.lifeline != nil:
		ctx, cancel := context.WithTimeout(context.Background(), patience)
		defer cancel()
		r.call(ctx, request{}) // Without an answer, one is still owed, and stop does not wait.
	}
	return r.stop(false)
}

// stop quits the game, and returns the errors that it raised on the way. With
// notify, the game hears of it as it would from its window's close button.
func (r *run) stop(notify bool) *Error {
	if r.ended == nil && r.owed == 0 && r.lifeline != nil && r.messages != nil {
		r.send(context.Background(), request{op: "quit", args: args{"notify": notify}})
		ctx, cancel := context.WithTimeout(context.Background(), quitTime)
		defer cancel()
		r.receive(ctx)
	}
	r.end(failure(ErrQuit, "the game has been closed"))
	return cmp.Or(r.journal.takeFailure(), r.untallied)
}

// end kills what is left of the run, and records why it is over.
func (r *run) end(why *Error) *Error {
	if r.remote == nil {
		r.process.Kill()
		r.listener.Close()
	}
	for _, conn := range []*wire.Conn{r.messages, r.lifeline} {
		if conn != nil {
			conn.Close()
		}
	}
	if r.ended == nil {
		r.ended, r.untallied = why, r.tally.merge()
		r.tape.ended(r)
	}
	return why
}
