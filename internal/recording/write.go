package recording

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/godot-stagehand/godot-stagehand/internal/files"
	"github.com/godot-stagehand/godot-stagehand/internal/gametime"
	"github.com/godot-stagehand/godot-stagehand/internal/plainjson"
)

// Save replaces the file at path with f, or leaves it as it was.
func (f *File) Save(path string) error {
	data, err := f.Format()
	if err != nil {
		return err
	}
	return files.Write(path, data)
}

// Format writes f with one line for each event and each note, and for each second of digests.
func (f *File) Format() ([]byte, error) {
	var w writer
	w.WriteString("{\n")
	header := json.NewDecoder(bytes.NewReader(w.encode(f.Header)))
	_, _ = header.Token()
	for header.More() {
		var value json.RawMessage
		name, _ := header.Token()
		_ = header.Decode(&value) // It has just been encoded.
		fmt.Fprintf(&w, "  %q: %s,\n", name, spaced(value))
	}
	writeList(&w, "events", f.Events)
	if f.NoState == "" {
		var lines []string
		for second := range slices.Chunk(f.Digests, gametime.FrameRate) {
			var line []byte
			for _, digest := range second {
				line = fmt.Appendf(line, "%0*x", digestDigits, digest)
			}
			lines = append(lines, string(line))
		}
		w.WriteString(",\n")
		writeList(&w, "state", f.Notes)
		w.WriteString(",\n")
		writeList(&w, "digests", lines)
	}
	w.WriteString("\n}\n")
	return w.Bytes(), w.err
}

type writer struct {
	bytes.Buffer
	err error
}

func (w *writer) encode(value any) []byte {
	line, err := plainjson.Marshal(value, "")
	if err != nil {
		w.err = err
	}
	return bytes.TrimSpace(line)
}

func writeList[T any](w *writer, name string, items []T) {
	fmt.Fprintf(w, "  %q: [", name)
	for i, item := range items {
		if i > 0 {
			w.WriteByte(',')
		}
		w.WriteString("\n    ")
		w.Write(spaced(w.encode(item)))
	}
	w.WriteString("\n  ]")
}

// spaced puts a space after the colons and commas of compact JSON. Indenting
// finds them, and no string holds a line break.
func spaced(compact []byte) []byte {
	var out bytes.Buffer
	_ = json.Indent(&out, compact, "", "") // It has just been encoded.
	return bytes.ReplaceAll(bytes.ReplaceAll(out.Bytes(), []byte(",\n"), []byte(", ")), []byte("\n"), nil)
}
