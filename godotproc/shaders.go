package godotproc

import (
	"io/fs"
	"os"
	"path/filepath"

	"github.com/godot-stagehand/godot-stagehand/internal/files"
)

// Godot caches compiled shaders in user://, which is new for every game, and
// compiling them takes many seconds. So each game starts with links to the
// shaders that earlier ones compiled. Their names are hashes of their sources,
// and a game adds to the store only after a clean exit, when its files are whole.
// A failure here costs time and nothing else, so none is reported.
type shaderCache struct{ store, local string }

func (e *Engine) shaderCache(userDir string) (shaderCache, error) {
	store, err := files.Cache("shaders", files.Digest(e.Version))
	return shaderCache{store, filepath.Join(userDir, "shader_cache")}, err
}

func (c shaderCache) lend() {
	eachFile(c.store, c.local, func(stored, local string) {
		if os.MkdirAll(filepath.Dir(local), 0o777) == nil {
			if err := os.Symlink(stored, local); err != nil && !os.IsExist(err) {
				files.Copy(local, stored)
			}
		}
	})
}

// hasNew reports whether the game has compiled any, as those that were lent are links.
func (c shaderCache) hasNew() (found bool) {
	eachFile(c.local, c.store, func(string, string) { found = true })
	return found
}

func (c shaderCache) collect() {
	eachFile(c.local, c.store, func(local, stored string) {
		if _, err := os.Stat(stored); err != nil {
			files.Copy(stored, local)
		}
	})
}

// eachFile calls visit for each regular file below from, with its twin below to.
func eachFile(from, to string, visit func(path, twin string)) {
	filepath.WalkDir(from, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && entry.Name()[0] != '.' {
			visit(path, to+path[len(from):])
		}
		return nil
	})
}
