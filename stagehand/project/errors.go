package project

import (
	"errors"
	"fmt"

	"github.com/godot-stagehand/godot-stagehand/internal/gdtext"
)

// A Kind classifies an [*Error]. Test for one with [errors.Is].
type Kind string

// The kinds of failure.
const (
	ErrInvalid    Kind = "invalid"        // An argument is wrong, or the edit cannot be made.
	ErrValue      Kind = "value"          // A value cannot be read, or does not fit its property.
	ErrSyntax     Kind = "syntax"         // A file is not in Godot's format.
	ErrNoFile     Kind = "no_file"        // There is no such file.
	ErrNoNode     Kind = "no_node"        // There is no such node.
	ErrNoProperty Kind = "no_property"    // There is no such property.
	ErrExists     Kind = "exists"         // The file, node or connection is there already.
	ErrOutside    Kind = "outside"        // The path leaves the project, or may not be written.
	ErrChanged    Kind = "changed"        // The file changed after the edit was worked out.
	ErrOpen       Kind = "open_in_editor" // The scene is open in an editor.
)

// Error returns the kind's name.
func (k Kind) Error() string { return string(k) }

// A Problem is something wrong at a place in a project.
type Problem struct {
	// File is a res:// path, where there is one. Line is 0 if it is not known.
	File    string `json:"file,omitempty"`
	Line    int    `json:"line,omitempty"`
	Message string `json:"message"`
}

// String returns "file:line: message".
func (p Problem) String() string {
	switch {
	case p.File == "":
		return p.Message
	case p.Line == 0:
		return p.File + ": " + p.Message
	}
	return fmt.Sprintf("%s:%d: %s", p.File, p.Line, p.Message)
}

// An Error is a refusal. Nothing was changed.
type Error struct {
	Kind Kind
	Problem
}

// Error returns "file:line: message".
func (e *Error) Error() string { return e.Problem.String() }

// Unwrap returns the [Kind].
func (e *Error) Unwrap() error { return e.Kind }

func (k Kind) at(file string, line int, format string, args ...any) error {
	return &Error{k, Problem{file, line, fmt.Sprintf(format, args...)}}
}

// errorf returns an error whose place [placed] fills in.
func (k Kind) errorf(format string, args ...any) error { return k.at("", 0, format, args...) }

// placed gives a file and a line to an error that has none.
func placed(err error, file string, line int) error {
	if syntax, ok := errors.AsType[*gdtext.SyntaxError](err); ok {
		return ErrSyntax.at(file, syntax.Line, "%s", syntax.Message)
	}
	if own, ok := errors.AsType[*Error](err); ok && own.Line == 0 && (own.File == "" || own.File == file) {
		own.File, own.Line = file, line
	}
	return err
}

// about says which property an error is about.
func about(name string, err error) error {
	if own, ok := errors.AsType[*Error](err); ok {
		if own.File != "" && own.Line == 0 && own.Kind != ErrValue && own.Kind != ErrNoProperty {
			own.Message = own.Problem.String()
		}
		own.Problem = Problem{Message: name + ": " + own.Message}
	}
	return err
}
