package project

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/godot-stagehand/godot-stagehand/internal/files"
)

// A Change is an edit of one file that has been checked, and not yet made.
type Change struct {
	// Path is the file's res:// path, and File its absolute one.
	Path, File string
	// Before and After are the file's revisions: the SHA-256 of its bytes in hex,
	// or "" where it does not exist.
	Before, After string
	// Destroys is true if a whole existing file is replaced or deleted.
	Destroys bool
	// Node is the path that the edited node has afterwards.
	Node string
	// Notes say what the edit could not check or keep right, and what it changed
	// beyond what was asked. Their lines are those before the edit.
	Notes []Problem

	project *Project
	old     source
	data    []byte
}

// change returns the edit that gives a file this content, or deletes it if data is nil.
func (p *Project) change(old source, data []byte) (*Change, error) {
	c := &Change{Path: old.path, File: p.onDisk(old.path), project: p, old: old, data: data}
	var hashing sync.WaitGroup
	hashing.Go(func() { c.Before = old.revision() })
	if data != nil {
		c.After = revisionOf(data)
	}
	hashing.Wait()
	if err := p.mayWrite(old.path); err != nil {
		return nil, err
	}
	return c, nil
}

func (p *Project) mayWrite(res string) error {
	folder, _, nested := strings.Cut(strings.ToLower(strings.TrimPrefix(res, scheme)), "/")
	lower := strings.ToLower(res) + "/"
	if strings.Contains(lower, "/.godot/") || strings.Contains(lower, "/.git/") || nested && folder == p.dataDir() {
		return ErrOutside.at(res, 0, "that folder belongs to Godot or to git, and is never written")
	}
	if info, err := os.Stat(p.onDisk(res)); err == nil && info.Mode().Perm()&0o222 == 0 {
		return ErrOutside.at(res, 0, "the file is read-only")
	}
	if other := p.inOtherCase(res); other != "" {
		return ErrExists.at(res, 0, "%s differs only in letter case, and on Windows and macOS the two would collide", other)
	}
	return p.refuseIfOpen(res)
}

// inOtherCase returns the file or folder that a new path would collide with, or "".
func (p *Project) inOtherCase(res string) string {
	folder := scheme
	for name := range strings.SplitSeq(strings.TrimPrefix(res, scheme), "/") {
		entries, _ := os.ReadDir(p.onDisk(folder)) // It may be new too.
		alike := slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return !strings.EqualFold(e.Name(), name) })
		if len(alike) > 0 && !slices.ContainsFunc(alike, func(e fs.DirEntry) bool { return e.Name() == name }) {
			return folder + alike[0].Name()
		}
		folder += name + "/"
	}
	return ""
}

// Apply makes the change, wholly or not at all. It fails with [ErrChanged] if the
// file is no longer what the change was worked out from.
func (c *Change) Apply() error {
	p := c.project
	unlock, err := files.LockNamed(context.Background(), "edit-"+files.Digest(p.dir)) // The writers of a project take turns.
	if err != nil {
		return err
	}
	defer unlock()
	now, err := p.look(c.old.path)
	if err != nil {
		return err
	}
	if now != c.old {
		return ErrChanged.at(c.Path, 0, "the file has changed since it was read; make the edit again")
	}
	if err := p.mayWrite(now.path); err != nil || c.Before == c.After {
		return err
	}
	root, err := os.OpenRoot(p.dir)
	if err != nil {
		return err
	}
	defer root.Close()
	if c.data == nil {
		return remove(root, local(now.path))
	}
	files.RemoveDrafts(filepath.Dir(p.onDisk(now.path)))
	if err := files.WriteIn(root, local(now.path), c.data); err != nil {
		return fmt.Errorf("write %s: %w", c.Path, err)
	}
	return nil
}

// remove also removes the files that Godot keeps beside this one, as its editor does.
func remove(root *os.Root, name string) error {
	for _, suffix := range []string{"", ".uid", ".import"} {
		if err := root.Remove(name + suffix); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}
