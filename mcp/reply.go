package mcp

import "maps"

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
}

// orNothing keeps a failure from having a result beside it.
func orNothing[T any](result T, err error) (any, error) {
	if err != nil {
		return nil, err
	}
	return result, nil
}

func merged(first Fields, others ...Fields) Fields {
	for _, other := range others {
		maps.Copy(first, other)
	}
	return first
}

func page[T any](all []T, offset, limit int) []T {
	rest := all[min(offset, len(all)):]
	return append([]T{}, rest[:min(limit, len(rest))]...)
}
