package scenario

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/godot-stagehand/godot-stagehand/stagehand"
)

// Run runs each file that matches glob as a subtest, with its reports and its
// trace in the subtest's [stagehand.ArtifactDir]. It fails if no file matches.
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
			s, err := Load(path)
			if err != nil {
				t.Fatal(err)
			}
			dir := stagehand.ArtifactDir(t)
			if err := s.Execute(t.Context(), Options{OutDir: dir}).Err(); err != nil {
				t.Errorf("%s: %v\n    reports and trace: %s", path, err, dir)
			}
		})
	}
}
