// Package overlay prepares what a launched game loads besides its own files:
// the agent, and an archive of the game's scripts rewritten to use it. Both
// live in the cache, so the project is never touched.
package overlay

import (
	"bytes"
	"io/fs"
	"path/filepath"
	"sync"

	"github.com/godot-stagehand/godot-stagehand/addons"
	"github.com/godot-stagehand/godot-stagehand/internal/files"
)

var agentFiles = sync.OnceValues(func() (map[string][]byte, string) {
	scripts := map[string][]byte{}
	var all bytes.Buffer
	_ = fs.WalkDir(addons.FS, ".", func(path string, _ fs.DirEntry, _ error) error { // Embedded files always read.
		if data, err := addons.FS.ReadFile(path); err == nil {
			scripts[path] = data
			all.WriteString(path)
			all.Write(data)
		}
		return nil
	})
	return scripts, files.Digest(all.Bytes())
})

// InstallAgent writes the agent into the cache if it is not there, and returns
// its folder with forward slashes, as Godot spells paths.
func InstallAgent() (string, error) {
	scripts, digest := agentFiles()
	dir, err := files.Cache("agent", digest)
	if err != nil {
		return "", err
	}
	for path, data := range scripts {
		if err := files.Ensure(filepath.Join(dir, path), data); err != nil {
			return "", err
		}
	}
	return filepath.ToSlash(filepath.Join(dir, "stagehand")), nil
}
