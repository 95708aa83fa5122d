// Package editors finds the Godot editors that are open on this machine, from
// the files that the agent keeps in them (editor/presence.gd).
//
// Each editor lists its open scenes in its project's data folder, where any
// environment finds them. One that takes clients also leaves its port and token
// in a folder that only its user can read.
package editors

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/godot-stagehand/godot-stagehand/internal/files"
)

// format is the version of the files.
const format = 1

// An Editor is what one of those files says.
type Editor struct {
	Format int `json:"format"`
	PID    int `json:"pid"`
	// Started tells the process from a later one with its id, on Linux.
	Started string   `json:"started"`
	Project string   `json:"project"`
	Scenes  []string `json:"scenes"`
	Port    int      `json:"port"`
	Token   string   `json:"token"`
}

// OpenScenes returns the res:// paths of the scenes that are open in the running
// editors of a project: those that were launched, and those with the plugin enabled.
func OpenScenes(projectDir string) ([]string, error) {
	var scenes []string
	for _, data := range []string{".godot", "godot"} {
		live, _, err := read(filepath.Join(projectDir, data, "stagehand_editors"))
		if err != nil {
			return nil, err
		}
		for _, e := range live {
			if SameFolder(e.Project, projectDir) { // A copy of a project has the original's files.
				scenes = append(scenes, e.Scenes...)
			}
		}
	}
	slices.Sort(scenes)
	return slices.Compact(scenes), nil
}

// Listening returns this user's editors that take clients, by project. It
// removes what dead ones have left.
func Listening() ([]Editor, error) {
	dir, err := files.Cache("editors", "")
	if err != nil {
		return nil, err
	}
	live, stale, err := read(dir)
	for _, path := range stale {
		os.RemoveAll(strings.TrimSuffix(path, ".json")) // Its copy of the agent.
		os.Remove(path)
	}
	slices.SortFunc(live, func(a, b Editor) int { return cmp.Or(cmp.Compare(a.Project, b.Project), a.PID-b.PID) })
	return live, err
}

// SameFolder reports whether two paths lead to one folder.
func SameFolder(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}

func read(dir string) (live []Editor, stale []string, _ error) {
	if info, err := os.Stat(filepath.Dir(dir)); err != nil || !info.IsDir() {
		return nil, nil, nil
	}
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, nil, err
	}
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if filepath.Ext(path) != ".json" {
			continue
		}
		data, written, err := readFile(path)
		var e Editor
		switch {
		case errors.Is(err, fs.ErrNotExist): // The editor has just quit.
		case err != nil:
			return nil, nil, err
		// An editor writes its file in one step, so a broken one is from a power cut.
		case json.Unmarshal(data, &e) != nil || e.PID <= 0 || !isRunning(e, written):
			stale = append(stale, path)
		case e.Format != format:
			return nil, nil, fmt.Errorf("the editor with the process id %d has another version of the addon: run godot-stagehand setup, and restart it", e.PID)
		default:
			live = append(live, e)
		}
	}
	return live, stale, nil
}

func readFile(path string) ([]byte, time.Time, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, time.Time{}, err
	}
	data, err := os.ReadFile(path)
	return data, info.ModTime(), err
}
