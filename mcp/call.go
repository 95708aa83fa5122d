package mcp

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/godot-stagehand/godot-stagehand/internal/failure"
	"github.com/godot-stagehand/godot-stagehand/stagehand"
)

// A Call is one run of an operation. As a context, it ends at the call's deadline.
type Call struct {
	context.Context
	Session *Session
	op      Operation
	// instance names the call's game.
	instance string
	cancel   context.CancelCauseFunc
	clock    *time.Timer
	// limit is the time that the call was last allowed, and due when that ends.
	limit time.Duration
	due   time.Time
	// raised are the game's errors that no earlier result has told of.
	raised []stagehand.LogEntry
}

// Allow restarts the call's deadline, for work that takes d of game time.
func (c *Call) Allow(d time.Duration) {
	if c.stopClock(); c.Session.CallTimeout == 0 || c.Value(inJob{}) != nil {
		return
	}
	if d > 0 && c.Info().Lockstep {
		d = 10 * min(d, 24*time.Hour) // A heavy game's frames take longer than they last.
	}
	c.limit = max(c.Session.CallTimeout, d+min(d, 2*time.Second))
	c.startClock(c.limit)
}

func (c *Call) startClock(left time.Duration) {
	why := failure.Expired(fmt.Sprint("the game gave no answer in ", c.limit))
	c.due, c.clock = time.Now().Add(left), time.AfterFunc(left, func() { c.cancel(why) })
}

// stopClock reports whether it was running.
func (c *Call) stopClock() bool { return c.clock != nil && c.clock.Stop() }

// Progress tells the client, or a job's status, how far the call is. total is 0 if it is not known.
func (c *Call) Progress(done, total float64, message string) {
	if report, ok := c.Value(progressKey{}).(progressFunc); ok {
		report(done, total, message)
	}
}

type (
	progressKey  struct{}
	progressFunc = func(done, total float64, message string)
)

// Info is that of the call's game, or zero if there is none.
func (c *Call) Info() stagehand.Info {
	found, err := c.Session.game(c.instance)
	if err != nil {
		return stagehand.Info{}
	}
	info := found.Info()
	info.Unsafe = found.unsafe
	return info
}

// Try is [stagehand.Instance.Try] on the call's game.
func (c *Call) Try(play func(*stagehand.Game)) error {
	found, err := c.Session.game(c.instance)
	if err != nil {
		return err
	}
	if c.op.Unsafe && !found.unsafe {
		off := failure.Remote.Errorf("%s failed: unsafe methods are disabled", c.op.Method)
		off.Next = "launch with allow_unsafe, or start the game with STAGEHAND_ALLOW_UNSAFE=1"
		return off
	}
	// Waiting for a turn is not this call's time. The call that has it has a deadline too.
	timed, left := c.stopClock(), time.Until(c.due)
	err = found.Try(c, func(g *stagehand.Game) {
		if timed {
			c.startClock(left)
		}
		defer func() { c.note(found.reported, g.Errors()) }()
		play(g)
	})
	found.silent.Store(errors.Is(err, stagehand.ErrCanceled) && errors.Is(context.Cause(c), context.DeadlineExceeded))
	return err
}

// tidy takes back what the call has set up in its game, also if the call has ended.
func (c *Call) tidy(undo func(*stagehand.Game)) {
	ctx := c.Context
	if ctx.Err() != nil {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(context.WithoutCancel(ctx), time.Second) // The game may hang.
		defer cancel()
	}
	if found, err := c.Session.game(c.instance); err == nil {
		_ = found.Try(ctx, undo) // A game that has failed says so to the next call.
	}
}

// maxRaised bounds the errors that one result tells of. The next tells of more.
const maxRaised = 5

// note keeps for the call's result those of a game's or an editor's errors that are news.
func (c *Call) note(told tally, all []stagehand.LogEntry) {
	c.raised = append(c.raised, told.news(all, maxRaised-len(c.raised))...)
}

// A tally counts each error as far as results have told of it.
type tally map[stagehand.LogEntry]int

// news returns up to n errors that have been raised since, and counts them as told.
func (t tally) news(all []stagehand.LogEntry, n int) (fresh []stagehand.LogEntry) {
	for _, raised := range all {
		key := raised
		if key.Count = 0; t[key] < raised.Count && len(fresh) < n {
			t[key], fresh = raised.Count, append(fresh, raised)
		}
	}
	return fresh
}
