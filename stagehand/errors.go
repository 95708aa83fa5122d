package stagehand

import (
	"encoding/json"
	"fmt"
	"strings"
)

// A Kind classifies an [*Error]. Test for one with [errors.Is].
type Kind string

// The kinds of failure.
const (
	ErrLaunch        Kind = "launch"         // The game could not be started.
	ErrConnection    Kind = "connection"     // An attached game cannot be reached, refused the token, or its link was lost.
	ErrForbidden     Kind = "forbidden"      // An attached game does not allow running code.
	ErrSelector      Kind = "selector"       // A selector cannot be read.
	ErrInvalid       Kind = "invalid"        // An argument or a use of the API is wrong.
	ErrUnknown       Kind = "unknown"        // There is no such action, key, property, method, signal or item.
	ErrNotFound      Kind = "not_found"      // Nothing matches a locator.
	ErrAmbiguous     Kind = "ambiguous"      // Several things match, and one is needed.
	ErrNotActionable Kind = "not_actionable" // An action or a write could not land.
	ErrAssertion     Kind = "assertion"      // An expectation was not met.
	ErrUnsupported   Kind = "unsupported"    // This run cannot do that, such as a headless screenshot.
	ErrGame          Kind = "game_error"     // The game raised an error.
	ErrQuit          Kind = "quit"           // The game quit.
	ErrCrash         Kind = "crash"          // The engine crashed.
	ErrHang          Kind = "hang"           // The game stopped answering.
	ErrCanceled      Kind = "canceled"       // The context ended, or the test's deadline is near.
	ErrInternal      Kind = "internal"       // Stagehand itself failed.
)

// Error returns the kind's name.
func (k Kind) Error() string { return string(k) }

// An Error is a failed operation. Its text is the whole failure message.
type Error struct {
	Kind Kind `json:"kind"`
	// Op is the call as it was written, such as Find("text:Start").Click().
	Op       string `json:"operation"`
	Selector string `json:"selector,omitempty"`
	// Reason says in one line what went wrong.
	Reason string `json:"reason"`
	// Frames is how many frames the operation ran before it failed.
	Frames int `json:"frames"`
	// Hint says what to try, if anything is known.
	Hint string `json:"hint,omitempty"`
	// Details are the evidence.
	Details []Detail `json:"details,omitempty"`
	cause   error
	output  string
}

// A Detail is one labelled piece of evidence in an [*Error].
type Detail struct {
	Label string `json:"label"`
	Text  string `json:"text"`
}

// Error returns the whole message.
func (e *Error) Error() string {
	const indent = "\n                 "
	var out strings.Builder
	fmt.Fprintf(&out, "stagehand: %s: %s", e.Op, strings.ReplaceAll(e.Reason, "\n", "\n    "))
	for _, d := range append([]Detail{{"hint", e.Hint}}, e.Details...) {
		if d.Text != "" {
			fmt.Fprintf(&out, "\n    %-12s %s", d.Label+":", strings.ReplaceAll(d.Text, "\n", indent))
		}
	}
	return out.String()
}

// Output returns all that the engine printed, if the failure is that of a launch.
func (e *Error) Output() string { return e.output }

// Unwrap returns the [Kind], and the error that caused this one, if any.
func (e *Error) Unwrap() []error {
	if e.cause == nil {
		return []error{e.Kind}
	}
	return []error{e.Kind, e.cause}
}

// MarshalJSON writes the fields, and the whole text as "message".
func (e *Error) MarshalJSON() ([]byte, error) {
	type fields Error
	return json.Marshal(struct {
		*fields
		Message string `json:"message"`
	}{(*fields)(e), e.Error()})
}

func failure(kind Kind, format string, args ...any) *Error {
	return &Error{Kind: kind, Reason: fmt.Sprintf(format, args...)}
}

func caused(kind Kind, cause error) *Error {
	return &Error{Kind: kind, Reason: cause.Error(), cause: cause}
}

func (e *Error) hint(hint string) *Error {
	e.Hint = hint
	return e
}

func (e *Error) with(label, text string) *Error {
	if text = strings.TrimRight(text, "\n "); text != "" {
		e.Details = append(e.Details, Detail{label, text})
	}
	return e
}
