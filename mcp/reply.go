package mcp

import (
	"maps"

	"github.com/godot-stagehand/godot-stagehand/stagehand"
)

// Fields is a result that is written as a JSON object.
type Fields = map[string]any

// A Reply is a result that is more than one JSON value.
type Reply struct {
	// Data is what a command prints and what a report holds. A tool sends it as
	// text, unless there is Prose; it is then the structured content.
	Data  any
	Prose string
	// Images are PNG or JPEG files, which a tool sends before its text.
	Images [][]byte

	// raised are errors of the game that a tool sends after its text, which has no place for them.
	raised []stagehand.LogEntry
}

// telling adds the game's errors to a reply: as game_errors if its data is an object.
func (r Reply) telling(raised []stagehand.LogEntry) Reply {
	if len(raised) == 0 {
		return r
	}
	fields := membersOf(r.Data)
	if fields != nil {
		fields["game_errors"], r.Data = raised, fields
	}
	if fields == nil || r.Prose != "" {
		r.raised = raised
	}
	return r
}

// membersOf returns a copy of a value that JSON writes as an object, or else nil.
func membersOf(value any) Fields {
	if fields, ok := value.(Fields); ok {
		return maps.Clone(fields)
	}
	fields, _ := plain(value).(Fields)
	return fields
}

// orNothing keeps a failure from having a result beside it.
func orNothing[T any](result T, err error) (any, error) {
	if err != nil {
		return nil, err
	}
	return result, nil
}

// merged adds the others to first, and returns it.
func merged(first Fields, others ...Fields) Fields {
	for _, other := range others {
		maps.Copy(first, other)
	}
	return first
}

// page returns a copy that is never nil, so JSON writes an empty one as [].
func page[T any](all []T, offset, limit int) []T {
	rest := all[min(offset, len(all)):]
	return append([]T{}, rest[:min(limit, len(rest))]...)
}
