// Package godotproc finds the Godot engine, imports a project, and starts,
// watches and ends a game and its display.
//
// A game gets a private user:// and, on Linux, a private X display. Everything
// that this package starts ends when the calling process does.
package godotproc

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/godot-stagehand/godot-stagehand/internal/release"
)

// oldestMinor is the oldest Godot 4 that can run the agent.
const oldestMinor = 3

// An Engine is a Godot 4 editor binary.
type Engine struct {
	Path string
	// Version is what --version prints, such as 4.6.3.stable.official.
	Version string
	// Minor is the 6 of 4.6.3.
	Minor int
}

var (
	engineVariables = []string{"STAGEHAND_GODOT_BIN", "GODOT_BIN", "GODOT_PATH"}
	engineNames     = strings.Fields("godot godot4 godot-4 godot-mono godot4.6 godot4.5 godot4.4 godot4.3")
	versionLine     = regexp.MustCompile(`(?m)^(\d+)\.(\d+)\.\S+`)
	knownEngines    sync.Map // A binary's path, size and time, to its *Engine.
)

// FindEngine returns the engine at path. With an empty path it takes the one
// that STAGEHAND_GODOT_BIN, GODOT_BIN or GODOT_PATH names, or else the one that
// "godot-stagehand install" was last run for, and otherwise looks on PATH and in
// the usual places. It refuses an engine before 4.3.
func FindEngine(ctx context.Context, path string) (*Engine, error) {
	source := "the engine path"
	for _, variable := range engineVariables {
		if path == "" {
			path, source = os.Getenv(variable), variable
		}
	}
	if path != "" {
		if strings.HasSuffix(strings.TrimRight(path, "/"), ".app") {
			path = filepath.Join(path, "Contents", "MacOS", "Godot")
		}
		found, err := exec.LookPath(path)
		if err != nil {
			return nil, fmt.Errorf("%s names no Godot program: %w", source, err)
		}
		return inspectEngine(ctx, found)
	}
	var refusals []error
	for _, candidate := range slices.Concat([]string{release.Chosen()}, engineNames, installedEngines()) {
		if found, err := exec.LookPath(candidate); err == nil {
			engine, err := inspectEngine(ctx, found)
			if err == nil {
				return engine, nil
			}
			refusals = append(refusals, err)
		}
	}
	if len(refusals) > 0 {
		return nil, refusals[0]
	}
	return nil, errors.New("found no Godot engine: install Godot 4.3 or later, and put it on PATH as godot or set GODOT_BIN to it; \"godot-stagehand install\" downloads one")
}

func installedEngines() []string {
	home, _ := os.UserHomeDir() // Without a home, its patterns match nothing.
	var found []string
	for _, pattern := range enginePlaces(home) {
		matches, _ := filepath.Glob(pattern)
		slices.Reverse(matches) // The newest version first.
		found = append(found, matches...)
	}
	return found
}

func inspectEngine(ctx context.Context, path string) (*Engine, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	key := fmt.Sprint(path, info.Size(), info.ModTime())
	if known, ok := knownEngines.Load(key); ok {
		return known.(*Engine), nil
	}
	ctx, cancel := context.WithTimeoutCause(ctx, 10*time.Second, errors.New("it gave no answer in 10 s"))
	defer cancel()
	// Godot 3 prints its version and then exits with 255, so the text decides.
	output, err := run(ctx, exec.Command(path, "--version"))
	match := versionLine.FindStringSubmatch(output)
	if match == nil {
		if err == nil {
			err = errors.New("it printed no version")
		}
		return nil, fmt.Errorf("%s is not a working Godot engine: %w; set GODOT_BIN to one%s", path, err, quoteTail(output))
	}
	minor, _ := strconv.Atoi(match[2])
	if match[1] != "4" || minor < oldestMinor {
		return nil, fmt.Errorf("%s is Godot %s, and Stagehand needs Godot 4.%d or a later 4.x: set GODOT_BIN to one", path, match[0], oldestMinor)
	}
	engine := &Engine{path, match[0], minor}
	knownEngines.Store(key, engine)
	return engine, nil
}
