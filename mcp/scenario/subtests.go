package scenario

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/godot-stagehand/godot-stagehand/internal/bridge"
	"github.com/godot-stagehand/godot-stagehand/internal/trace"
	"github.com/godot-stagehand/godot-stagehand/stagehand"
)

// Run runs each file that matches glob as a subtest, with its reports and its
// trace in the subtest's [stagehand.ArtifactDir]. A failure is listed in the
// run's index. It fails if no file matches.
func Run(t *testing.T, glob string) {
	t.Helper()
	paths, err := filepath.Glob(glob)
	if err != nil {
		t.Fatalf("scenario: %q: %v", glob, err)
	} else if len(paths) == 0 {
		t.Fatalf("scenario: no file matches %q", glob)
	}
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)), func(t *testing.T) {
			t.Helper()
			links, err := runFile(t, path)
			if err != nil {
				t.Error(err)
			}
			bridge.IndexOutcome(t, err, links...)
		})
	}
}

// runFile returns the results that a person would open, and the failure.
func runFile(t *testing.T, path string) (links []trace.Link, err error) {
	t.Helper()
	s, err := Load(path)
	if err != nil {
		return nil, err
	}
	ctx, cancel := bridge.BeforeDeadline(t)
	defer cancel()
	report := s.Execute(ctx, Options{OutDir: stagehand.ArtifactDir(t)})
	if report.Err() == nil {
		return nil, nil
	}
	for _, key := range []string{"trace", "report", "godot_log"} {
		if file, written := report.Artifacts[key]; written {
			links = append(links, trace.Link{Label: strings.TrimPrefix(key, "godot_"), Path: file})
		}
	}
	return links, fmt.Errorf("%s: %w", path, report.Err())
}
