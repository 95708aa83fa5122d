package stagehand

import (
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/godot-stagehand/godot-stagehand/internal/cover"
	"github.com/godot-stagehand/godot-stagehand/internal/projectfs"
)

// coverDir returns the folder that STAGEHAND_COVER names, or "".
func coverDir() string {
	dir := os.Getenv("STAGEHAND_COVER")
	if dir == "" {
		return ""
	}
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(moduleRoot(), dir)
	}
	// A cached pass would count nothing, so go test has to see that this changes.
	_, _ = os.Stat(projectfs.Trackable(filepath.Join(dir, cover.CountsFile)))
	return dir
}

// moduleRoot is the one folder that the tests of all packages agree on. Outside a test, it is the working folder.
func moduleRoot() string {
	for dir := projectfs.PackageDir; testing.Testing() && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
	}
	return projectfs.PackageDir
}

// A tally is the coverage of one run.
type tally struct {
	// file is where the agent writes its counters as the game ends.
	dir, project, file string
	scripts            []cover.Script
}

// merge adds an ended run to the others. One that crashed or was killed has left no counters.
func (t *tally) merge() *Error {
	if t == nil {
		return nil
	}
	data, _ := os.ReadFile(t.file)
	os.Remove(t.file)
	hits := make([]int64, len(data)/8)
	_, _ = binary.Decode(data, binary.LittleEndian, hits) // The length fits.
	if err := cover.Merge(t.dir, t.project, t.scripts, hits); err != nil {
		return caused(ErrInternal, fmt.Errorf("the coverage was not written: %w", err))
	}
	return nil
}
