package testgen

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/godot-stagehand/godot-stagehand/internal/files"
	"github.com/godot-stagehand/godot-stagehand/stagehand"
)

const library = "github.com/godot-stagehand/godot-stagehand"

// MakeModule gives the test's folder a go.mod, unless it is in a module that has
// Stagehand already, and has Go fetch what that needs. source is a checkout of
// Stagehand to use in place of a release, or "".
func (t *Test) MakeModule(ctx context.Context, source string) error {
	dir, err := filepath.Abs(t.Dir)
	if err != nil {
		return err
	}
	for above := dir; ; above = filepath.Dir(above) {
		text, err := os.ReadFile(filepath.Join(above, "go.mod"))
		if has := strings.Contains(string(text), library); has && exists(filepath.Join(above, "go.sum")) {
			return nil
		} else if has && above == dir {
			return t.tidy(ctx)
		} else if err == nil && above == dir {
			t.Say("Your go.mod does not have Stagehand yet. Add it with: go get %s/stagehand", library)
			return nil
		}
		if above == filepath.Dir(above) {
			break
		}
	}
	version := "v" + stagehand.Version
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Path == library && info.Main.Sum != "" {
		version = info.Main.Version // It was installed from that release.
	} else if _, here, _, _ := runtime.Caller(0); source == "" && exists(filepath.Join(here, "../../../go.mod")) && filepath.IsAbs(here) {
		source = filepath.Join(here, "../../..") // It was built from this checkout, which no release matches.
	}
	text := fmt.Sprintf("module tests\n\ngo 1.26.0\n\nrequire %s %s\n", library, version)
	if source != "" {
		if source, err = filepath.Abs(source); err != nil {
			return err
		}
		text += fmt.Sprintf("\nreplace %s => %q\n", library, filepath.ToSlash(source))
	}
	if err := files.Write(filepath.Join(dir, "go.mod"), []byte(text)); err != nil {
		return err
	}
	t.Say("Wrote %s.", filepath.Join(t.Dir, "go.mod"))
	return t.tidy(ctx)
}

func (t *Test) tidy(ctx context.Context) error {
	if _, err := exec.LookPath("go"); err != nil {
		t.Say("Go is not installed. Get it from https://go.dev/dl, and then run \"go mod tidy\" once in %s.", t.Dir)
		return nil
	}
	t.Say("Fetching what the tests need, with go mod tidy.")
	tidy := exec.CommandContext(ctx, "go", "mod", "tidy")
	tidy.Dir = t.Dir
	if output, err := tidy.CombinedOutput(); err != nil {
		return fmt.Errorf("the test is written, but \"go mod tidy\" failed in %s: %w\n%s", t.Dir, err, output)
	}
	return nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
