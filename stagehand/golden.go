package stagehand

import (
	"errors"
	"io/fs"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

// A golden is the file that one assertion compares with.
type golden struct {
	path, shown string
	negated     bool
	// writable is true under -update, for the first use of the file. A second use
	// compares, or the update would pass and every later run fail.
	writable bool
}

var usedGoldens sync.Map

func (e *Expectation) golden(o *op, name, ext string) golden {
	t, inTest := o.game.t.(testing.TB)
	o.require(inTest, "a golden belongs to a test; outside one, use the visual package")
	o.require(name != "", "the golden needs a name")
	o.require(e.throughout == nil && (e.within == nil || *e.within == 0), "a golden is checked once; wait for the right frame first")
	root := filepath.Join("testdata", "golden")
	g := golden{shown: filepath.Join(root, safePath(t.Name()), safePath(strings.TrimSuffix(name, ext))+ext), negated: e.negated}
	g.path, _ = filepath.Abs(g.shown) // Without a working folder, reading it says so.
	if updating() && !e.negated {
		_, used := usedGoldens.LoadOrStore(g.path, true)
		g.writable = !used
		o.check(ErrInternal, hideFromGodot(root))
	}
	return g
}

// write updates the golden, whose reading gave readErr, and says what it did.
func (g golden) write(o *op, readErr error, save func() error) string {
	o.check(ErrInternal, save())
	if errors.Is(readErr, fs.ErrNotExist) {
		return "wrote the new golden " + g.shown
	}
	return "updated the golden " + g.shown
}

// mismatch words the failure for a golden whose reading gave readErr.
func (g golden) mismatch(readErr error, differs func() string) *Error {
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

func (e *Expectation) log(note string) {
	if t, ok := e.subject.game.t.(testing.TB); ok && note != "" {
		t.Helper()
		t.Log("stagehand: " + note)
	}
}
