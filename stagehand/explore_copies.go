package stagehand

import (
	"context"
	"slices"
	"sync"

	"github.com/godot-stagehand/godot-stagehand/internal/explore"
	"github.com/godot-stagehand/godot-stagehand/internal/gametime"
)

// stepPatience is how many frames a step waits for its target: enough to scroll
// to it or to open a menu.
const stepPatience = 5

// copies starts each copy of a game while the one before it plays.
type copies struct {
	x      *explorer
	ctx    context.Context
	cancel context.CancelFunc
	ready  chan *gameCopy
	work   sync.WaitGroup
}

func (x *explorer) startCopies(ctx context.Context) *copies {
	c := &copies{x: x, ready: make(chan *gameCopy)}
	c.ctx, c.cancel = context.WithCancel(ctx)
	c.work.Go(c.supply)
	return c
}

func (c *copies) supply() {
	for c.ctx.Err() == nil {
		next := c.launch()
		if next.failed == nil {
			next.failed = next.prepare()
		}
		select {
		case c.ready <- next:
		case <-c.ctx.Done():
			next.Close()
		}
	}
}

func (c *copies) close() {
	c.cancel()
	c.work.Wait()
}

func (c *copies) launch() *gameCopy {
	x := c.x
	p, err := newPlayer(c.ctx, x.original, x.launched)
	game := &gameCopy{copies: c, in: p.in, selectors: map[named]string{}}
	if err != nil {
		game.failed = caused(ErrLaunch, err)
		return game
	}
	p.blind, p.in.config.counts = true, true
	if x.past == nil {
		game.failed = p.in.launch(c.ctx, x.launched.userData)
		return game
	}
	for _, r := range x.past {
		if !p.play(r) {
			game.failed = failure(ErrUnsupported, "a copy of the game could not be brought to this point, because %s", p.stopped)
			return game
		}
	}
	p.in.run.journal.takeFailure() // The test has dealt with these.
	p.in.held = slices.Clone(x.original.held)
	return game
}

// next is an [explore.Start].
func (c *copies) next() (_ explore.Game, outcome explore.Outcome, err error) {
	var game *gameCopy
	select {
	case game = <-c.ready:
	case <-c.ctx.Done():
		return nil, outcome, caused(ErrCanceled, context.Cause(c.ctx))
	}
	if game.failed != nil {
		err = game.failed
	} else {
		game.in.config.timeout, game.in.config.hangTimeout = gametime.Rounded(stepPatience), c.x.hangTimeout
		outcome, err = game.after(func(*Game) {})
	}
	if err != nil {
		game.Close()
	}
	return game, outcome, err
}
