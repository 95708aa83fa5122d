package stagehand

import (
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
	"github.com/godot-stagehand/godot-stagehand/internal/projectfs"
	"github.com/godot-stagehand/godot-stagehand/internal/trace"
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
	failed.with("trace", o.in.tape.tracePath())
	if o.in.tape != nil {
		if t := o.game.t.(testing.TB); t.Name() != o.in.tape.t.Name() {
			o.in.tape.summary += t.Name() + ": "
		}
		o.in.tape.summary += failed.Op + ": " + failed.Reason + "\n"
	}
	if o.in.config.pause {
		o.in.linger(o.game.ctx, failed.Error())
	}
}

// linger keeps a shown game on the frame of a failure until a person goes on.
func (in *Instance) linger(ctx context.Context, message string) {
	in.config.pause = false
	for begin := true; ; begin = false {
		if seen, lost := in.run.call(ctx, request{op: "screen.linger", args: args{"begin": begin}}); lost != nil || seen.Value != false {
			return
		}
		if begin {
			fmt.Fprintf(os.Stderr, "%s\nstagehand: paused; click in the game's window to go on\n", message)
		}
	}
}

// saveArtifact has save write a file that outlasts the test, and returns its
// path for a message.
func (o *op) saveArtifact(name string, save func(path string) error) string {
	path, err := artifactPath(o.game.t, name)
	if err = errors.Join(err, save(path)); err != nil {
		return "not saved: " + err.Error()
	}
	return path
}

// takenPaths holds the artifacts of this process, so that two games in one test
// do not write over each other.
var takenPaths sync.Map

// artifactPath returns a new path in the test's folder.
func artifactPath(t test, name string) (string, error) {
	root, dir := artifactDirs(t)
	err := makeRoot(root)
	cleared, _ := clearedDirs.LoadOrStore(dir, sync.OnceFunc(func() { clearArtifacts(dir) }))
	cleared.(func())()
	path, ext := filepath.Join(dir, name), filepath.Ext(name)
	for n := 2; ; n++ {
		if _, taken := takenPaths.LoadOrStore(strings.ToLower(path), true); !taken {
			return path, errors.Join(err, hideFromGodot(dir))
		}
		path = filepath.Join(dir, fmt.Sprintf("%s-%d%s", strings.TrimSuffix(name, ext), n, ext))
	}
}

var (
	clearedDirs sync.Map
	ownArtifact = regexp.MustCompile(`^((frame-.*|.*-(actual|diff)(-\d+)?)\.png|(before|after)-.*\.(png|txt)|(trace|clip|godot)(-\d+)?\.(html|gif|log))$`)
)

// clearArtifacts removes what an earlier run of the test left.
func clearArtifacts(dir string) {
	entries, _ := os.ReadDir(dir) // It may not exist yet.
	for _, entry := range entries {
		if ownArtifact.MatchString(entry.Name()) {
			os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}

// makeRoot makes the run's folder, hidden from git and Godot. A folder of the
// user's own keeps its place in git.
func makeRoot(root string) error {
	if _, err := os.Stat(root); err == nil {
		return nil
	}
	return errors.Join(hideFromGodot(root), files.Ensure(filepath.Join(root, ".gitignore"), []byte("*\n")))
}

// artifactDirs returns the folder of the whole run, and that of one test.
func artifactDirs(t test) (root, dir string) {
	name := "stagehand"
	if t, ok := t.(testing.TB); ok {
		if keep := flag.Lookup("test.artifacts"); keep != nil && keep.Value.String() == "true" {
			// Without that flag, the folder would be removed with the test.
			const top = "_artifacts"
			dir = t.ArtifactDir()
			if at := strings.LastIndex(dir, top); at >= 0 {
				return dir[:at+len(top)], dir
			}
			return dir, dir
		}
		name = t.Name()
	}
	shared := os.Getenv("STAGEHAND_ARTIFACTS")
	if shared == "" {
		root = filepath.Join(projectfs.PackageDir, "artifacts")
		return root, filepath.Join(root, safePath(name))
	}
	if root = shared; !filepath.IsAbs(root) {
		root = filepath.Join(projectfs.PackageDir, root)
	}
	return root, filepath.Join(root, filepath.Base(projectfs.PackageDir)+"-"+files.Digest(projectfs.PackageDir)[:6], safePath(name))
}

var indexReset sync.Map

// resetIndex clears the last run from the index, once.
func resetIndex(t test) error {
	root, _ := artifactDirs(t)
	once, _ := indexReset.LoadOrStore(root, sync.OnceValue(func() error { return trace.ResetIndex(root, projectfs.PackageDir) }))
	return once.(func() error)()
}

// addToIndex lists something on the run's index page, and returns that page's path.
func addToIndex(t testing.TB, status, summary string, links ...trace.Link) (string, error) {
	root, _ := artifactDirs(t)
	entry := trace.Entry{Package: projectfs.PackageDir, Test: t.Name(), Status: status, Summary: summary, Links: links}
	return filepath.Join(root, "index.html"), errors.Join(makeRoot(root), resetIndex(t), trace.AddToIndex(root, entry))
}

// hideFromGodot keeps the editor from importing the pictures in dir, in case
// the tests live inside the project.
func hideFromGodot(dir string) error { return files.Ensure(filepath.Join(dir, ".gdignore"), nil) }

// ArtifactDir returns the folder in which a test's traces and pictures are kept,
// for files of its own that should outlast it.
func ArtifactDir(t testing.TB) string {
	t.Helper()
	root, dir := artifactDirs(t)
	if err := errors.Join(makeRoot(root), hideFromGodot(dir)); err != nil {
		t.Fatal("stagehand: ", err)
	}
	return dir
}
