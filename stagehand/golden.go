package stagehand

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/godot-stagehand/godot-stagehand/internal/files"
	"github.com/godot-stagehand/godot-stagehand/internal/trace"
)

var goldenDir = filepath.Join("testdata", "golden")

// A golden is the file that one assertion compares with.
type golden struct {
	path, shown string
	negated     bool
	// writable is true under -update, for the first use of the file. A second
	// use compares, or the update would pass and every later run fail.
	writable bool
	// change says what write did.
	change string
}

// usedGoldens holds the path of each golden that a test has used, and whether under -update.
var usedGoldens sync.Map

func (e *Expectation) golden(o *op, name, ext string) golden {
	t, inTest := o.game.t.(testing.TB)
	o.require(inTest, "a golden belongs to a test; outside one, use the visual package")
	o.require(name != "", "the golden needs a name")
	o.require(e.throughout == nil && (e.within == nil || *e.within == 0), "a golden is checked once; wait for the right frame first")
	root, err := filepath.Abs(goldenDir)
	o.check(ErrInternal, err)
	g := golden{path: distinctPath(root, filepath.Join(safePath(t.Name()), safePath(strings.TrimSuffix(name, ext))+ext)), negated: e.negated}
	g.shown = goldenDir + strings.TrimPrefix(g.path, root)
	if updated, _ := usedGoldens.Swap(g.path, updating()); updating() && !e.negated {
		g.writable = updated != true
		o.check(ErrInternal, hideFromGodot(root))
	}
	return g
}

// write updates the golden, whose reading gave readErr, and lists it in the
// run's index with the file as it was.
func (g *golden) write(o *op, readErr error, how string, save func() error) {
	status, links := "new", []trace.Link(nil)
	keep := func(label string) {
		path := o.saveArtifact(label+"-"+filepath.Base(g.path), func(path string) error { return files.Copy(path, g.path) })
		links = append(links, trace.Link{Label: label, Path: path})
	}
	g.change = "wrote the new golden " + g.shown
	if !errors.Is(readErr, fs.ErrNotExist) {
		status, g.change = "updated", strings.TrimSuffix("updated the golden "+g.shown+": "+how, ": ")
		keep("before")
	}
	files.RemoveDrafts(filepath.Dir(g.path))
	o.check(ErrInternal, save())
	keep("after")
	_, err := addToIndex(o.game.t.(testing.TB), status, g.change, links...)
	o.check(ErrInternal, err)
}

// report says what was written, also where go test hides the log of a pass.
func (g *golden) report(t test) {
	t.Helper()
	if g.change != "" {
		t.(testing.TB).Log("stagehand: " + g.change)
		if !testing.Verbose() {
			os.Stdout.WriteString("stagehand: " + g.change + "\n")
		}
	}
}

// mismatch words the failure for a golden whose reading gave readErr.
func (g *golden) mismatch(readErr error, differs func() string) *Error {
	switch {
	case errors.Is(readErr, fs.ErrNotExist):
		return failure(ErrAssertion, "the golden %s does not exist", g.shown).
			hint("write it with go test -update, or with STAGEHAND_UPDATE=1")
	case readErr != nil:
		return caused(ErrAssertion, readErr)
	case g.negated:
		return failure(ErrAssertion, "it matches the golden %s", g.shown)
	}
	return failure(ErrAssertion, "%s", differs()).hint("if the change is intended, run go test -update").with("golden", g.path)
}

// UnusedGoldens lists the files in testdata/golden that no test of this process
// has used. Call it from TestMain after a run of every test. A variant for
// another platform or renderer counts as used along with this one's.
func UnusedGoldens() (unused []string, err error) {
	used := map[string]bool{}
	usedGoldens.Range(func(path, _ any) bool {
		used[withoutVariant(path.(string))] = true
		return true
	})
	err = filepath.WalkDir(goldenDir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.HasPrefix(entry.Name(), ".") {
			return err
		}
		absolute, err := filepath.Abs(path)
		if !used[withoutVariant(absolute)] {
			unused = append(unused, path)
		}
		return err
	})
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return unused, err
}

// variantMark comes before a variant in a golden's name, as in menu@linux.png.
const variantMark = "@"

func withoutVariant(path string) string {
	if name, _, isVariant := strings.Cut(filepath.Base(path), variantMark); isVariant {
		return filepath.Join(filepath.Dir(path), name+variantMark)
	}
	return path
}
