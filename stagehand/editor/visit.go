package editor

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"github.com/godot-stagehand/godot-stagehand/internal/files"
	"github.com/godot-stagehand/godot-stagehand/internal/projectfs"
)

// A visitor takes back what a launched editor writes to a project unasked. It
// saves project.godot as it starts, gives every script a .uid file, and keeps its
// tabs and docks where the person's own editor would find them.
//
// Of the editors that have one project open at once, the first notes how it was
// and the last puts it back.
type visitor struct {
	dir, notes string
	// turn is held while an editor starts or is cleared up after, and stay is shared for its life.
	turn, stay *flock.Flock
	// settings is project.godot, until the editor has started.
	settings []byte
	modified time.Time
}

// A baseline is a project before its first visitor.
type baseline struct {
	Files []projectfs.File
	// Layout has the files of the editor's layout, by path.
	Layout map[string][]byte
}

// visit returns an idle visitor for what is not a project, which the launch then refuses.
func visit(ctx context.Context, project string) (*visitor, error) {
	dir, err := filepath.Abs(projectfs.Folder(project))
	if err != nil {
		return nil, err
	}
	if dir, err = filepath.EvalSymlinks(dir); err != nil {
		return &visitor{}, nil
	}
	if _, err := os.Stat(filepath.Join(dir, "project.godot")); err != nil {
		return &visitor{}, nil
	}
	notes, err := projectfs.Cache(dir, "visit")
	if err == nil {
		err = os.MkdirAll(filepath.Dir(notes), 0o777)
	}
	if err != nil {
		return nil, err
	}
	v := &visitor{dir: dir, notes: notes, turn: flock.New(notes + ".turn"), stay: flock.New(notes + ".stay")}
	if _, err = v.turn.TryLockContext(ctx, files.LockPoll); err == nil {
		err = v.enter()
	}
	if err != nil {
		return nil, errors.Join(err, v.stay.Close(), v.turn.Close())
	}
	return v, nil
}

func (v *visitor) enter() error {
	isFirst, err := v.stay.TryLock()
	if isFirst {
		err = errors.Join(v.note(), v.stay.Unlock())
	}
	if err != nil {
		return err
	}
	info, err := os.Stat(v.settingsPath())
	if err != nil {
		return err
	}
	v.modified = info.ModTime()
	v.settings, err = os.ReadFile(v.settingsPath())
	return errors.Join(err, v.stay.RLock())
}

func (v *visitor) settingsPath() string { return filepath.Join(v.dir, "project.godot") }

func (v *visitor) note() (err error) {
	b := baseline{Layout: map[string][]byte{}}
	if b.Files, err = projectfs.Scan(v.dir); err != nil {
		return err
	}
	for _, path := range v.layout() {
		if b.Layout[path], err = os.ReadFile(path); err != nil {
			return err
		}
	}
	data, _ := json.Marshal(b) // These are plain values.
	return files.Write(v.notes, data)
}

func (v *visitor) layout() (paths []string) {
	for _, data := range []string{".godot", "godot"} {
		for _, name := range []string{"editor_layout.cfg", "project_metadata.cfg", "script_editor_cache.cfg"} {
			path := filepath.Join(v.dir, data, "editor", name)
			if _, err := os.Stat(path); err == nil {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

// arrive puts project.godot back. With its old date, the editor does not offer to reload it.
func (v *visitor) arrive() (err error) {
	if v.settings == nil {
		return nil
	}
	if now, _ := os.ReadFile(v.settingsPath()); !bytes.Equal(now, v.settings) {
		err = files.Write(v.settingsPath(), v.settings)
	}
	_ = os.Chtimes(v.settingsPath(), time.Time{}, v.modified) // The project may be read-only.
	v.settings = nil
	return errors.Join(err, v.turn.Unlock())
}

// leave is called once the editor has ended.
func (v *visitor) leave() error {
	if v.dir == "" {
		return nil
	}
	defer v.turn.Close()
	defer v.stay.Close()
	if err := errors.Join(v.arrive(), v.turn.Lock(), v.stay.Unlock()); err != nil {
		return err
	}
	if isLast, err := v.stay.TryLock(); !isLast {
		return err
	}
	var b baseline
	data, err := os.ReadFile(v.notes)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, &b); err != nil {
		return err
	}
	for _, path := range v.layout() {
		if old, existed := b.Layout[path]; !existed {
			err = errors.Join(err, os.Remove(path))
		} else if now, _ := os.ReadFile(path); !bytes.Equal(now, old) {
			err = errors.Join(err, files.Write(path, old))
		}
	}
	return errors.Join(err, v.removeNewUIDFiles(b.Files))
}

// removeNewUIDFiles keeps those that a file which was saved meanwhile may refer to.
func (v *visitor) removeNewUIDFiles(before []projectfs.File) error {
	old := map[string]projectfs.File{}
	for _, file := range before {
		old[file.Path] = file
	}
	now, err := projectfs.Scan(v.dir)
	var saved [][]byte
	for _, file := range now {
		switch ext := file.Ext(); {
		case old[file.Path] == file:
		case ext == ".scn" || ext == ".res": // What these refer to cannot be read.
			return err
		case slices.Contains([]string{".tscn", ".tres", ".godot", ".gd", ".cs", ".cfg"}, ext):
			text, unread := os.ReadFile(filepath.Join(v.dir, file.Path))
			saved, err = append(saved, text), errors.Join(err, unread)
		}
	}
	if err != nil {
		return err
	}
	for _, name := range projectfs.NewUIDFiles(before, now) {
		path := filepath.Join(v.dir, name)
		uid, _ := os.ReadFile(path) // Unread, it is empty and so is found in any text.
		if !slices.ContainsFunc(saved, func(text []byte) bool { return bytes.Contains(text, bytes.TrimSpace(uid)) }) {
			err = errors.Join(err, os.Remove(path))
		}
	}
	return err
}
