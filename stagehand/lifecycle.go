package stagehand

import "fmt"

// Restart quits the game, as its window's close button would, and launches it
// again with the same user:// and the date that it had reached. It also works
// after a quit or a crash. Frames count from the start again. An attached game
// cannot be restarted.
func (g *Game) Restart() *Game {
	g.t.Helper()
	return g.act("Restart()", func(o *op) {
		if o.in.isAttached() {
			o.fail(failure(ErrUnsupported, "an attached game cannot be started again from here").hint("use ChangeScene, or Launch the game"))
		}
		if o.in.run.ended == nil && !o.in.project.IsExport() {
			o.in.config.date = o.date(nil)
		}
		o.quit()
		if failed := o.in.launch(g.ctx, ""); failed != nil {
			o.fail(failed)
		}
		if o.in.peers != nil {
			o.must("outside.join_peers", nil)
		}
	})
}

// Quit ends the game now, as [Game.Restart] does. Its user:// stays until the
// end of the test. An attached game is asked to quit, and is never killed.
func (g *Game) Quit() *Game {
	g.t.Helper()
	return g.act("Quit()", (*op).quit)
}

func (o *op) quit() {
	if r := o.in.run; o.in.isAttached() && r.ended == nil {
		if _, failed := r.call(o.game.ctx, request{op: "quit", args: args{"notify": true}}); failed != nil && failed.Kind != ErrQuit {
			o.fail(failed)
		}
	}
	if failed := o.in.run.stop(true); failed != nil {
		o.fail(failed)
	}
}

// expects reports whether a failure is the quit that ToQuit is waiting for.
func (in *Instance) expects(failed *Error) bool { return in.mayQuit && failed.Kind == ErrQuit }

// quitting unwinds the action of ToQuit once the game is gone.
type quitting struct{ in *Instance }

// ToQuit asserts that the game quits with this exit code, while during runs or
// in the wait that follows. during may be nil; it is cut short by the quit.
func (e *Expectation) ToQuit(exitCode int, during func()) {
	e.subject.game.t.Helper()
	call, in := fmt.Sprintf("ToQuit(%d)", exitCode), e.subject.game.in
	e.assertOnGame(call, func(o *op) {
		o.require(!e.negated && e.throughout == nil, "a quit that is not expected fails anyway; use Advance to let time pass")
		if in.isAttached() {
			o.fail(failure(ErrUnsupported, "the exit code of an attached game cannot be known").hint("when it quits, a call fails with ErrQuit"))
		}
	})
	func() {
		in.mayQuit = true
		defer func() {
			in.mayQuit = false
			if in.run.ended != nil && in.run.ended.Kind == ErrQuit {
				if value := recover(); value != nil && value != any(quitting{in}) {
					panic(value)
				}
			}
		}()
		if during != nil {
			during()
		}
		e.assertOnGame(call, func(o *op) {
			o.await(wait{awaited: "the game to quit", within: e.within, judge: func(sight) verdict {
				return verdict{state: "running", failed: func() *Error { return failure(ErrAssertion, "the game did not quit") }}
			}})
		})
	}()
	e.assertOnGame(call, func(o *op) {
		if got := in.run.process.State().ExitCode(); got != exitCode {
			o.fail(failure(ErrAssertion, "the game quit with exit code %d, want %d", got, exitCode))
		}
	})
}
