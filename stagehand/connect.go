package stagehand

import (
	"context"
	"errors"
	"fmt"
	"image"
	"maps"
	"math"
	"net"
	"slices"
	"strings"
	"syscall"
	"time"
	"unicode"

	"github.com/godot-stagehand/godot-stagehand/godotproc"
	"github.com/godot-stagehand/godot-stagehand/internal/enginelog"
	"github.com/godot-stagehand/godot-stagehand/internal/variant"
	"github.com/godot-stagehand/godot-stagehand/internal/wire"
)

// Connect attaches to a running game that has the addon installed and enabled.
// addr is a host and port, such as "127.0.0.1:26700". ctx bounds the connecting
// alone. The game runs on its own clock, as with [RealTime], and closing the
// instance leaves it running.
//
// The options that apply are [Timeout], [HangTimeout], [AllowErrors] and
// [KeepTrace]. If the link drops, the next call connects again.
func Connect(ctx context.Context, addr, token string, opts ...Option) (*Instance, error) {
	in, name := newInstance(""), fmt.Sprintf("Connect(%q)", addr)
	_, _, badAddr := net.SplitHostPort(addr)
	if badAddr != nil {
		name = "Connect()" // It may be the token, in the wrong place.
	}
	var err error
	in.config, err = configure(noTest{}, append(slices.Clip(opts), RealTime()))
	token = strings.TrimSpace(token)
	in.run = &run{
		config: &in.config, remote: &remote{addr: addr, token: token}, closing: in.life.Done(),
		journal: journal{allowed: in.config.allowed, ofEditor: in.config.editor, secret: token},
	}
	var failed *Error
	if err = errors.Join(err, onlyForLaunch(opts)); err != nil {
		failed = caused(ErrInvalid, err)
	} else if badAddr != nil {
		failed = failure(ErrInvalid, "the address must be a host and a port, such as 127.0.0.1:26700")
	} else if token == "" || strings.ContainsFunc(token, unicode.IsControl) {
		failed = failure(ErrConnection, "the token is empty or is not one line of text").hint(tokenHint)
	} else if failed = in.attach(ctx); failed == nil {
		if in.tape, err = newTape(noTest{}, in.config); err != nil {
			failed = caused(ErrInternal, err)
		}
	}
	if failed != nil {
		in.Close()
		failed.Op = name
		return nil, failed
	}
	in.userDir, in.run.tape = in.Info().UserDir, in.tape
	in.tape.addStep(&op{in: in, name: name}, nil)
	in.run.resume()
	return in, nil
}

const tokenHint = "use the game's STAGEHAND_AUTH_TOKEN, or else the token that it printed when it started"

// A remote is where an attached game listens.
type remote struct {
	addr, token string
	// watcher is the name under which this client's watches are kept, once it has made one.
	watcher string
}

func (in *Instance) isAttached() bool { return in.run.remote != nil }

// onlyForLaunch refuses the options that a running game could not follow.
func onlyForLaunch(opts []Option) error {
	c := config{seed: math.MinInt64}
	for _, option := range opts {
		option(&c)
	}
	given := map[string]bool{
		"Headless": c.display != godotproc.Private, "DrawEveryFrame": c.drawAll, "Touchscreen": c.touchscreen, "KeepClip": c.clip,
		"Seed": c.seed != math.MinInt64, "Date": !c.date.IsZero(), "Scene": c.scene != "", "Size": c.size != image.Point{},
		"Locale": c.locale != "", "Args": c.args != nil, "Env": c.env != nil, "UserData": c.userData != "",
		"ShareUserData": c.shared, "Engine": c.engine != "", "Link": c.port != 0,
	}
	maps.DeleteFunc(given, func(_ string, isGiven bool) bool { return !isGiven })
	if len(given) > 0 {
		return fmt.Errorf("only a launch can follow %s: this game is running already", strings.Join(slices.Sorted(maps.Keys(given)), " and "))
	}
	return nil
}

// attach makes the link to an attached game, the first time or again.
func (in *Instance) attach(ctx context.Context) *Error {
	r := in.run
	silent := fmt.Errorf("it gave no answer in %v", in.config.hangTimeout)
	bounded, cancel := context.WithTimeoutCause(ctx, in.config.hangTimeout, silent)
	defer cancel()
	conn, first, info, err := greet(bounded, r.remote)
	if err != nil {
		return dialFailure(ctx, r.remote.addr, err)
	}
	if known := in.identity.Load(); known != nil && known.Run != info.Run {
		conn.Close()
		return r.end(failure(ErrConnection, "another run of the game answers at %s: the one that was attached to has ended", r.remote.addr).hint("connect again"))
	}
	// The history is there to be read. It fails no call.
	isKnown := func(e enginelog.Entry) bool { return e.Frame <= r.frame }
	fatal := slices.Clone(r.journal.fatal)
	r.journal.record(enginelog.Batch{Errors: slices.DeleteFunc(first.Errors, isKnown), Lines: slices.DeleteFunc(first.Lines, isKnown)}, first.Frame, false)
	r.journal.fatal = fatal
	r.messages, r.owed, r.holding, in.held = conn, 0, true, nil
	r.frame, r.tick, r.frozen = first.Frame, first.Tick, first.Frozen
	if info.Headless {
		in.config.display = godotproc.Headless
	}
	in.identity.Store(&identity{Info: info, run: r, link: conn})
	return nil
}

// greet dials, and reads the reply with which the game says who it is.
func greet(ctx context.Context, to *remote) (_ *wire.Conn, first reply, info Info, _ error) {
	conn, version, err := wire.Dial(ctx, to.addr, to.token)
	if err != nil {
		return nil, first, info, err
	}
	select {
	case message := <-conn.Received:
		var seen sight
		if first, seen, err = parseReply(message); err != nil || seen.Code != "ok" || variant.IntoPartial(seen.Value, &info) != nil {
			err = errors.New("the game did not say who it is")
		}
	case <-ctx.Done():
		err = context.Cause(ctx)
	}
	if err != nil {
		conn.Close()
	}
	info.Addr, info.AddonVersion = to.addr, version
	return conn, first, info, err
}

func dialFailure(ctx context.Context, addr string, err error) *Error {
	if ctx.Err() != nil {
		return caused(ErrCanceled, context.Cause(ctx))
	}
	failed := caused(ErrConnection, fmt.Errorf("cannot connect to %s: %w", addr, err))
	switch {
	case errors.Is(err, wire.ErrToken):
		failed.hint(tokenHint)
	case errors.Is(err, syscall.ECONNREFUSED):
		failed.hint("install the addon with godot-stagehand setup, and start the game with --stagehand or STAGEHAND_ENABLED=1")
	}
	return failed
}

// reattach connects again if the link has dropped. It comes before an
// operation's first request, so none is ever sent twice.
func (in *Instance) reattach(ctx context.Context) *Error {
	r := in.run
	if r.remote == nil || r.ended != nil || r.messages.IsOpen() {
		return nil
	}
	for message := range r.messages.Received { // The last one may say that the game quit.
		if _, failed := r.read(message); failed != nil {
			return failed
		}
	}
	failed := in.attach(ctx)
	if failed == nil {
		return nil
	}
	if failed.Kind == ErrConnection {
		lost := *in.identity.Load()
		lost.Note = failed.Reason
		in.identity.Store(&lost)
	}
	if errors.Is(failed, syscall.ECONNREFUSED) {
		failed.hint("the game has ended, or was killed")
	} else if errors.Is(failed, wire.ErrToken) {
		failed.hint("another run of the game answers there, with a token of its own: connect again")
	}
	return failed
}

// dropped words the loss of the link to an attached game during a call.
func (r *run) dropped() *Error {
	r.messages.Close()
	r.owed = 0
	return failure(ErrConnection, "the link to the game was lost; the call may have taken effect, and was not repeated").
		hint("the next call connects again")
}

// unanswered gives up on an attached game's reply. Without its link, the game
// releases what this client held as soon as it runs again.
func (r *run) unanswered(silent time.Duration) *Error {
	r.dropped()
	return failure(ErrHang, "the game has not answered for %v; it was left running, and may yet carry out the call", silent.Round(time.Millisecond)).
		hint("it may be stopped in a debugger; if this is slow work, raise HangTimeout")
}
