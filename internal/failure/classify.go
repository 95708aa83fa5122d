package failure

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/godot-stagehand/godot-stagehand/stagehand"
)

// Codes gives the code for each kind of the library's failures.
type Codes map[stagehand.Kind]Code

var usualCodes = Codes{
	stagehand.ErrSelector: InvalidSelector, stagehand.ErrInvalid: InvalidParams, stagehand.ErrUnknown: InvalidParams,
	stagehand.ErrNotFound: NodeNotFound, stagehand.ErrAmbiguous: NotSupported, stagehand.ErrNotActionable: NotSupported,
	stagehand.ErrAssertion: TimedOut, stagehand.ErrUnsupported: NotSupported, stagehand.ErrGame: ScriptError,
	stagehand.ErrHang: TimedOut, stagehand.ErrInternal: internalFault, stagehand.ErrForbidden: NotSupported,
}

// Of is [Classify] outside any operation. It returns nil for nil.
func Of(ctx context.Context, err error) *Error {
	if err == nil {
		return nil
	}
	return Classify(ctx, err, "the run", nil)
}

// Classify returns err as the failure of an operation, whose codes may differ
// from the usual ones. If ctx has ended, that is taken for the cause.
func Classify(ctx context.Context, err error, method string, codes Codes) *Error {
	own, isOwn := errors.AsType[*Error](err)
	library, fromLibrary := errors.AsType[*stagehand.Error](err)
	switch {
	case isOwn:
	case errors.Is(context.Cause(ctx), context.DeadlineExceeded):
		own = Timeout.Errorf("%s timed out: %w", method, context.Cause(ctx))
	case ctx.Err() != nil:
		own = Cancelled.Errorf("%s was cancelled: %w", method, context.Cause(ctx))
	case fromLibrary:
		own = reworded(library, method, cmp.Or(codes[library.Kind], usualCodes[library.Kind]))
	default:
		own = Internal.Errorf("%w", err)
	}
	if own.Method == "" {
		own.Method = method
	}
	return own
}

// reworded takes a failure that has no code for one of the launch or the link.
func reworded(library *stagehand.Error, method string, code Code) *Error {
	own := Connection.Errorf("%s failed: %s", method, library.Reason)
	if code != "" {
		own = code.Errorf("%s", library.Reason)
	}
	own.Selector, own.Next, own.cause = library.Selector, Advice(library.Hint), library
	own.Details = slices.DeleteFunc(slices.Clone(library.Details), func(d stagehand.Detail) bool {
		return d.Label == "seed" || d.Label == "last steps" || d.Label == gameErrors && !own.listsAllGameErrors()
	})
	return own
}

const gameErrors = "game errors"

// listsAllGameErrors is true where they may be the cause. Other failures list only those that are news.
func (e *Error) listsAllGameErrors() bool { return e.Code == ScriptError || e.Outcome == Connection }

// AddGameErrors adds those that no earlier result has told of.
func (e *Error) AddGameErrors(news []stagehand.LogEntry) {
	if e.listsAllGameErrors() {
		return
	}
	for _, raised := range news {
		e.Details = append(e.Details, stagehand.Detail{Label: gameErrors, Text: fmt.Sprintf("%s:%d: %s", raised.File, raised.Line, raised.Text)})
	}
}

// Expired is the cause of a context that has reached a deadline, in better words than the context's own.
type Expired string

// Error returns the words.
func (e Expired) Error() string { return string(e) }

// Unwrap returns [context.DeadlineExceeded].
func (Expired) Unwrap() error { return context.DeadlineExceeded }

// Advice words one of the library's hints for someone who has tools and not Go.
func Advice(hint string) string { return advice.Replace(hint) }

var advice = strings.NewReplacer(
	"launch with AllowErrors", "list it in target.allow_errors",
	"launch it without Headless()", "start it without headless: true, or without --headless",
	"if it never rests, use ClickAt with the middle of its Bounds()", "if it never rests, click by position",
	"click the field first, or use Fill; for keys that a script reads, use PressKey", "give the field's selector; for keys that a script reads, use press_key",
	"; if this is slow work, raise HangTimeout", "",
	"if this is slow work and not an endless loop, raise HangTimeout", "the game has been ended",
)
