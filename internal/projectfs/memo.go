package projectfs

import (
	"bytes"
	"encoding/gob"
	"os"
	"path/filepath"
	"time"

	"github.com/godot-stagehand/godot-stagehand/internal/files"
)

// settleTime covers the coarsest file clocks: a file this fresh could change
// again without its time changing, so it is read anew on each use.
const settleTime = 2 * time.Second

type memoEntry[T any] struct {
	Size, Changed int64
	Value         T
}

// Cache returns a path in the part of the cache that belongs to the project in dir.
func Cache(dir string, elem ...string) (string, error) {
	return files.Cache("projects", files.Digest(dir), filepath.Join(elem...))
}

// Memo returns what learn says of each of the project's files in list. It calls
// learn only for those that changed since the last Memo of that name.
func Memo[T any](dir, name string, list []File, learn func(File, []byte) T) ([]T, error) {
	store, err := Cache(dir, name)
	if err != nil {
		return nil, err
	}
	known := map[string]memoEntry[T]{}
	if data, err := os.ReadFile(store); err == nil && gob.NewDecoder(bytes.NewReader(data)).Decode(&known) != nil {
		clear(known)
	}
	settled := time.Now().Add(-settleTime).UnixNano()
	values := make([]T, len(list))
	kept := make(map[string]memoEntry[T], len(list))
	grown := false
	for i, file := range list {
		entry, ok := known[file.Path]
		if !ok || entry.Size != file.Size || entry.Changed != file.Changed {
			data, err := os.ReadFile(filepath.Join(dir, file.Path))
			if err != nil && !unreachable(err) {
				return nil, err
			}
			entry = memoEntry[T]{file.Size, file.Changed, learn(file, data)}
			ok = err == nil && file.Changed < settled
			grown = grown || ok
		}
		if values[i] = entry.Value; ok {
			kept[file.Path] = entry
		}
	}
	if !grown {
		return values, nil
	}
	var encoded bytes.Buffer
	if err := gob.NewEncoder(&encoded).Encode(kept); err != nil {
		return nil, err
	}
	return values, files.Write(store, encoded.Bytes())
}
