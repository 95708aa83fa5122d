package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/godot-stagehand/godot-stagehand/stagehand"
)

// A Code says why an operation failed. docs/cli.md lists them with their exit codes.
type Code string

// The codes of failures in the game.
const (
	InvalidParams       Code = "invalid_params"
	InvalidSelector     Code = "invalid_selector"
	InvalidValue        Code = "invalid_value"
	NodeNotFound        Code = "node_not_found"
	PropertyNotFound    Code = "property_not_found"
	MethodNotFound      Code = "method_not_found"
	SceneNotFound       Code = "scene_not_found"
	Timeout             Code = "timeout"
	NotSupported        Code = "not_supported"
	SceneChangeFailed   Code = "scene_change_failed"
	EvaluationFailed    Code = "evaluation_failed"
	RendererUnavailable Code = "renderer_unavailable"
	RecorderState       Code = "recorder_state"
	IOError             Code = "io_error"
	Internal            Code = "internal"
	Forbidden           Code = "forbidden"
	Conflict            Code = "conflict"
	ConfirmRequired     Code = "confirm_required"
	ScriptError         Code = "script_error"
)

// An Outcome is the kind of a failure in a report. Its number is the exit code.
type Outcome int

// The outcomes.
const (
	InternalFailure Outcome = iota + 1
	UsageFailure
	ConnectionFailure
	RemoteFailure
	AssertionFailure
	TimeoutFailure
	Cancelled
)

// String returns the name that a report has for it.
func (o Outcome) String() string {
	return []string{"", "internal", "usage", "connection", "remote", "assertion", "timeout", "cancelled"}[o]
}

// MarshalText writes the name.
func (o Outcome) MarshalText() ([]byte, error) { return []byte(o.String()), nil }

// An Error is a failed operation.
type Error struct {
	Outcome Outcome
	// Code is empty for a failure that did not come from the game.
	Code                      Code
	Method, Message, Selector string
	// Next says what to try.
	Next    string
	Details []stagehand.Detail
	cause   error
}

// Fail returns a failure that came from the game.
func Fail(code Code, format string, args ...any) *Error {
	outcome := cmp.Or(map[Code]Outcome{
		InvalidParams: UsageFailure, InvalidSelector: UsageFailure, InvalidValue: UsageFailure,
		Timeout: TimeoutFailure, ScriptError: AssertionFailure,
	}[code], RemoteFailure)
	return &Error{Outcome: outcome, Code: code, Message: fmt.Sprintf(format, args...)}
}

// Errorf returns a failure that has no [Code], such as that of an assertion.
func (o Outcome) Errorf(format string, args ...any) *Error {
	cause := fmt.Errorf(format, args...)
	return &Error{Outcome: o, Message: cause.Error(), cause: cause}
}

// Error returns the whole message.
func (e *Error) Error() string {
	text := e.Message
	if e.Code != "" && e.Method != "" {
		text = fmt.Sprintf("%s failed: %s (code=%s", e.Method, text, e.Code)
		if e.Selector != "" {
			text += fmt.Sprintf(", selector=%q", e.Selector)
		}
		text += ")"
	}
	if e.Next != "" {
		text += " — " + e.Next
	}
	for _, d := range slices.SortedStableFunc(slices.Values(e.Details), func(a, b stagehand.Detail) int { return cmp.Compare(a.Label, b.Label) }) {
		text += fmt.Sprintf(" [%s=%s]", strings.ReplaceAll(d.Label, " ", "_"), strings.Join(strings.Fields(strings.ReplaceAll(d.Text, "\n", "; ")), " "))
	}
	return text
}

// Unwrap returns the library's error, if there is one.
func (e *Error) Unwrap() error { return e.cause }

var usualCodes = map[stagehand.Kind]Code{
	stagehand.ErrSelector: InvalidSelector, stagehand.ErrInvalid: InvalidParams, stagehand.ErrUnknown: InvalidParams,
	stagehand.ErrNotFound: NodeNotFound, stagehand.ErrAmbiguous: NotSupported, stagehand.ErrNotActionable: NotSupported,
	stagehand.ErrAssertion: Timeout, stagehand.ErrUnsupported: NotSupported, stagehand.ErrGame: ScriptError,
	stagehand.ErrHang: Timeout, stagehand.ErrInternal: Internal, stagehand.ErrForbidden: NotSupported,
}

// Classify returns err as an [*Error]. If ctx has ended, that is taken for the cause.
func Classify(ctx context.Context, err error) *Error {
	return Operation{Method: "the run"}.classify(ctx, err)
}

func (op Operation) classify(ctx context.Context, err error) *Error {
	var own *Error
	var failed *stagehand.Error
	switch {
	case errors.As(err, &own):
	case errors.Is(context.Cause(ctx), context.DeadlineExceeded):
		own = TimeoutFailure.Errorf("%s timed out: %w", op.Method, context.Cause(ctx))
	case ctx.Err() != nil:
		own = Cancelled.Errorf("%s was cancelled: %w", op.Method, context.Cause(ctx))
	case errors.As(err, &failed):
		own = ConnectionFailure.Errorf("%s failed: %s", op.Method, failed.Reason)
		if code := cmp.Or(op.Codes[failed.Kind], usualCodes[failed.Kind]); code != "" {
			own = Fail(code, "%s", failed.Reason)
		}
		own.Selector, own.Next, own.cause = failed.Selector, advice.Replace(failed.Hint), failed
		own.Details = slices.DeleteFunc(slices.Clone(failed.Details), func(d stagehand.Detail) bool {
			// A call adds the errors that are news.
			return d.Label == "seed" || d.Label == "last steps" || d.Label == gameErrors && own.Code != ScriptError && own.Outcome != ConnectionFailure
		})
	default:
		own = InternalFailure.Errorf("%w", err)
	}
	own.Method = cmp.Or(own.Method, op.Method)
	return own
}

const gameErrors = "game errors"

// Expired is the cause of a context that has reached a deadline, in better words than the context's own.
type Expired string

// Error returns the words.
func (e Expired) Error() string { return string(e) }

// Unwrap returns [context.DeadlineExceeded].
func (Expired) Unwrap() error { return context.DeadlineExceeded }

// advice words the library's hints for someone who has tools and not Go.
var advice = strings.NewReplacer(
	"launch with AllowErrors", "list it in target.allow_errors",
	"launch it without Headless()", "start it without headless: true, or without --headless",
	"if it never rests, use ClickAt with the middle of its Bounds()", "if it never rests, click by position",
	"click the field first, or use Fill; for keys that a script reads, use PressKey", "give the field's selector; for keys that a script reads, use press_key",
	"; if this is slow work, raise HangTimeout", "",
	"if this is slow work and not an endless loop, raise HangTimeout", "the game has been ended",
)
