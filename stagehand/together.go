package stagehand

import (
	"fmt"
	"slices"
)

// Together puts games on one clock. From then on, each frame that one of them
// runs is run by all, in the order given, so a wait in a client lets its host
// answer. A game that quits drops out, and the others go on.
func Together(games ...*Game) {
	var peers []*Instance
	for _, g := range games {
		peers = append(peers, g.in)
	}
	for i, g := range games {
		g.t.Helper()
		g.do("Together()", func(o *op) {
			o.require(!o.in.config.realTime, "game %d runs in real time, so it has no clock to share", i+1)
			o.require(slices.Index(peers, g.in) == i, "game %d is named twice", i+1)
			for _, old := range g.in.peers {
				o.require(old.closed.Load() || old.run.ended != nil || slices.Contains(peers, old), "game %d shares a clock with a game that is not named here", i+1)
			}
			o.must("outside.join_peers", nil)
			g.in.peers = peers
		})
	}
}

// advanceTogether runs one frame of every game, and returns what req sees in o's.
func (o *op) advanceTogether(req request) (seen sight) {
	req.frames = 1
	for i, peer := range o.in.peers {
		if peer == o.in {
			seen = o.exchange(req)
		} else if failed := o.stepPeer(peer); failed != nil && failed.Kind != ErrQuit {
			failed.Reason = fmt.Sprintf("in game %d of those together, %s", i+1, failed.Reason)
			o.fail(failed)
		}
	}
	return seen
}

func (o *op) stepPeer(peer *Instance) *Error {
	if !peer.busy.TryLock() {
		return failure(ErrInvalid, "another goroutine is using it")
	}
	defer peer.busy.Unlock()
	if peer.run.ended != nil {
		return nil
	}
	_, failed := peer.exchange(o.game.ctx, request{frames: 1, wall: slice})
	return failed
}
