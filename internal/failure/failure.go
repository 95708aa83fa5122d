// Package failure says why an operation failed, in the same words and with the
// same exit codes for tools, commands and scenarios. docs/cli.md lists them.
package failure

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/godot-stagehand/godot-stagehand/stagehand"
)

// A Code says why an operation failed.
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
	TimedOut            Code = "timeout"
	NotSupported        Code = "not_supported"
	SceneChangeFailed   Code = "scene_change_failed"
	EvaluationFailed    Code = "evaluation_failed"
	RendererUnavailable Code = "renderer_unavailable"
	RecorderState       Code = "recorder_state"
	IOError             Code = "io_error"
	internalFault       Code = "internal"
	Forbidden           Code = "forbidden"
	Conflict            Code = "conflict"
	ConfirmRequired     Code = "confirm_required"
	ScriptError         Code = "script_error"
)

// An Outcome is the kind of a failure in a report. Its number is the exit code.
type Outcome int

// The outcomes.
const (
	Internal Outcome = iota + 1
	Usage
	Connection
	Remote
	Assertion
	Timeout
	Cancelled
)

// String returns the name that a report has for it.
func (o Outcome) String() string {
	return []string{"", "internal", "usage", "connection", "remote", "assertion", "timeout", "cancelled"}[o]
}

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

// Errorf returns a failure that came from the game.
func (c Code) Errorf(format string, args ...any) *Error {
	outcome := Remote
	switch c {
	case InvalidParams, InvalidSelector, InvalidValue:
		outcome = Usage
	case TimedOut:
		outcome = Timeout
	case ScriptError:
		outcome = Assertion
	}
	return &Error{Outcome: outcome, Code: c, Message: fmt.Sprintf(format, args...)}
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
