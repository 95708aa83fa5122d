package stagehand

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/godot-stagehand/godot-stagehand/godotproc"
	"github.com/godot-stagehand/godot-stagehand/internal/files"
	"github.com/godot-stagehand/godot-stagehand/visual"
)

// saveEvidence keeps the picture and the log of a failure that ends a test.
func (o *op) saveEvidence(failed *Error) {
	run := o.in.run
	if run.ended == nil && run.owed == 0 && o.in.config.display != godotproc.Headless {
		ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
		defer cancel()
		if seen, lost := run.call(ctx, request{op: "screen.capture"}); lost == nil && seen.Code == "ok" {
			failed.with("screenshot", o.saveArtifact(fmt.Sprintf("frame-%d.png", run.frame), func(path string) error {
				return visual.Save(path, seen.picture())
			}))
		}
	}
	failed.with("log", o.saveArtifact("godot.log", func(path string) error { return files.Write(path, []byte(run.log())) }))
}

// savedArtifacts holds the paths that this process has written, so that two
// games in one test do not write over each other.
var savedArtifacts sync.Map

// saveArtifact has save write a file that outlasts the test, and returns its
// path for a message.
func (o *op) saveArtifact(name string, save func(path string) error) string {
	dir, err := artifactDir(o.game.t)
	path := filepath.Join(dir, name)
	for n := 2; ; n++ {
		if _, taken := savedArtifacts.LoadOrStore(path, true); !taken {
			break
		}
		ext := filepath.Ext(name)
		path = filepath.Join(dir, fmt.Sprintf("%s-%d%s", strings.TrimSuffix(name, ext), n, ext))
	}
	if err = errors.Join(err, save(path)); err != nil {
		return "not saved: " + err.Error()
	}
	return path
}

func artifactDir(t test) (string, error) {
	name := "stagehand"
	if t, ok := t.(testing.TB); ok {
		if keep := flag.Lookup("test.artifacts"); keep != nil && keep.Value.String() == "true" {
			return t.ArtifactDir(), hideFromGodot(t.ArtifactDir())
		}
		name = t.Name()
	}
	root, err := filepath.Abs(cmp.Or(os.Getenv("STAGEHAND_ARTIFACTS"), filepath.Join(packageDir, "artifacts")))
	if _, missing := os.Stat(root); missing != nil { // A folder of the user's own keeps its place in git.
		err = errors.Join(err, hideFromGodot(root), files.Ensure(filepath.Join(root, ".gitignore"), []byte("*\n")))
	}
	dir := filepath.Join(root, safePath(name))
	return dir, errors.Join(err, hideFromGodot(dir))
}

// hideFromGodot keeps the editor from importing the pictures in dir, in case
// the tests live inside the project.
func hideFromGodot(dir string) error { return files.Ensure(filepath.Join(dir, ".gdignore"), nil) }

var (
	unsafeInName = regexp.MustCompile(`[\x00-\x1f\x7f<>:"\\|?*%]|^[. ]|[. ]$`)
	deviceName   = regexp.MustCompile(`(?i)^(con|prn|aux|nul|com\d|lpt\d)(\.|$)`)
)

// safePath turns a test's or a golden's name into a relative path that every
// system accepts. Different names give different paths.
func safePath(name string) string {
	const longest = 100
	escape := func(c string) string { return fmt.Sprintf("%%%02X", c) }
	parts := strings.Split(name, "/")
	for i, part := range parts {
		safe := unsafeInName.ReplaceAllStringFunc(part, escape)
		switch {
		case safe == "":
			safe = "%"
		case deviceName.MatchString(safe):
			safe = escape(safe[:1]) + safe[1:]
		}
		if len(safe) > longest {
			safe = strings.ToValidUTF8(safe[:longest-25], "") + "-" + files.Digest(part)
		}
		parts[i] = safe
	}
	return filepath.Join(parts...)
}
