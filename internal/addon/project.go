package addon

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"github.com/godot-stagehand/godot-stagehand/godotproc"
	"github.com/godot-stagehand/godot-stagehand/internal/files"
)

const (
	settingsFile = "project.godot"
	// These exist only during a change, or after one that was killed.
	draftSettings = ".stagehand-project.godot"
	draftFolder   = "addons/.stagehand-new"
	formerFolder  = "addons/.stagehand-old"
	spentFolder   = "addons/.stagehand-spent"
)

// A project is read whole, changed in memory, and then written in one step.
type project struct {
	// root refuses every path that leads out of the project.
	root      *os.Root
	hasAddons bool
	// found and foundSettings are what is on disk; files and settings are what is to be.
	found, files            tree
	foundSettings, settings config
	record                  *record
	report                  Report
}

// A tree lists the files, links and empty folders in [Folder]. It is nil if there is no such folder.
type tree map[string]entry

// An entry is new data, or else something that is on disk under the name from.
type entry struct {
	data, from string
	kind       fs.FileMode
}

// collide reports whether two entries cannot both be in one tree.
func collide(nameA string, a entry, nameB string, b entry) bool {
	return nameA == nameB && !(a.kind.IsDir() && b.kind.IsDir()) ||
		strings.HasPrefix(nameA, nameB+"/") && !b.kind.IsDir() || strings.HasPrefix(nameB, nameA+"/") && !a.kind.IsDir()
}

// withSidecars adds the files that Godot writes beside one that it has scanned.
func withSidecars(name string) []string { return []string{name, name + ".uid", name + ".import"} }

func (t tree) remove(name string) {
	for _, file := range withSidecars(name) {
		delete(t, file)
	}
}

func (t tree) hasFolder(folder string) bool {
	for name := range t {
		if strings.HasPrefix(name+"/", folder+"/") {
			return true
		}
	}
	return false
}

// content returns nil for anything but a readable, regular file.
func (p *project) content(name string) []byte {
	file, ok := p.files[name]
	if !ok || !file.kind.IsRegular() {
		return nil
	}
	if file.from == "" {
		return []byte(file.data)
	}
	data, _ := p.root.ReadFile(path.Join(Folder, file.from))
	return data
}

func (p *project) holds(name, wantDigest string) bool {
	data := p.content(name)
	return data != nil && digest(data) == wantDigest
}

func open(dir string) (*project, error) {
	opened, err := godotproc.OpenProject(dir)
	if err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(opened.Dir)
	return &project{root: root, report: Report{Dir: opened.Dir}}, err
}

func change(dir string, edit func(*project) error) (*Report, error) {
	p, err := open(dir)
	if err != nil {
		return nil, err
	}
	defer p.root.Close()
	lockPath, err := files.Cache("locks", "setup")
	if err != nil {
		return nil, err
	}
	lock := flock.New(lockPath)
	defer lock.Close()
	for _, step := range []func() error{
		func() error { return os.MkdirAll(filepath.Dir(lockPath), 0o777) },
		lock.Lock, p.checkLinks, p.recover, p.read, func() error { return edit(p) }, p.write,
	} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	return &p.report, nil
}

func (p *project) checkLinks() error {
	for _, name := range []string{settingsFile, "addons", Folder} {
		if info, err := p.root.Lstat(name); err == nil && info.Mode()&(fs.ModeSymlink|fs.ModeIrregular) != 0 {
			if _, err := p.root.Stat(name); err != nil || name != "addons" {
				return fmt.Errorf("%s is a link, and setup does not write through it: put a real copy in its place", filepath.Join(p.report.Dir, name))
			}
		}
	}
	return nil
}

// recover tidies up after a change that was killed.
func (p *project) recover() error {
	if _, err := p.root.Lstat(formerFolder); err == nil {
		if _, err := p.root.Lstat(Folder); errors.Is(err, fs.ErrNotExist) {
			if err := p.root.Rename(formerFolder, Folder); err != nil {
				return err
			}
		}
	}
	for _, name := range []string{draftSettings, draftFolder, formerFolder, spentFolder} {
		if _, err := p.root.Lstat(name); err == nil {
			if err := p.root.RemoveAll(name); err != nil {
				return err
			}
		}
	}
	return nil
}

func (p *project) read() error {
	if err := p.checkLinks(); err != nil {
		return err
	}
	text, err := p.root.ReadFile(settingsFile)
	if err != nil {
		return err
	}
	p.foundSettings, p.settings = config(text), config(text)
	_, err = p.root.Stat("addons")
	p.hasAddons = err == nil
	if info, err := p.root.Stat(Folder); err == nil && info.IsDir() {
		if p.found, err = p.list(); err != nil {
			return err
		}
	} else if !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s cannot be the addon's folder: move away the file that is in its way", filepath.Join(p.report.Dir, Folder))
	}
	p.files = tree{}
	maps.Copy(p.files, p.found)
	if err := p.loadRecord(); err != nil {
		return err
	}
	p.report.Before = p.status()
	return nil
}

func (p *project) list() (tree, error) {
	found := tree{}
	return found, fs.WalkDir(p.root.FS(), Folder, func(name string, file fs.DirEntry, err error) error {
		if name, ok := strings.CutPrefix(name, Folder+"/"); ok && err == nil {
			found[name] = entry{from: name, kind: file.Type()}
			delete(found, path.Dir(name))
		}
		return err
	})
}

// write prepares the new folder and settings under hidden names, and then renames them into place.
func (p *project) write() (err error) {
	p.report.Files = !maps.Equal(p.found, p.files)
	p.report.Settings = p.settings != p.foundSettings
	defer func() {
		err = errors.Join(err, p.recover())
		if !p.hasAddons || p.files == nil && p.record.MadeAddons {
			p.root.Remove("addons") // This fails unless it is empty.
		}
	}()
	var renames [][2]string
	if p.report.Files && p.found != nil {
		renames = append(renames, [2]string{Folder, formerFolder})
	}
	if p.report.Files && p.files != nil {
		if err := p.draftFiles(); err != nil {
			return err
		}
		renames = append(renames, [2]string{draftFolder, Folder})
	}
	if p.report.Settings {
		if err := p.draftSettings(); err != nil {
			return err
		}
		// Whenever project.godot has our lines, the record of them is there too.
		at := 0
		if _, stays := p.files[recordName]; stays {
			at = len(renames)
		}
		renames = slices.Insert(renames, at, [2]string{draftSettings, settingsFile})
	}
	for i, rename := range renames {
		if err := p.root.Rename(rename[0], rename[1]); err != nil {
			for i--; i >= 0; i-- {
				err = errors.Join(err, p.root.Rename(renames[i][1], renames[i][0]))
			}
			return err
		}
	}
	if p.report.Files && p.found != nil {
		return p.root.Rename(formerFolder, spentFolder) // So that it is never put back.
	}
	return nil
}

func (p *project) draftSettings() error {
	info, err := p.root.Stat(settingsFile)
	if err != nil {
		return err
	}
	if info.Mode()&0o200 == 0 {
		return fmt.Errorf("%s is read-only: make it writable, or check it out", filepath.Join(p.report.Dir, settingsFile))
	}
	if err := p.create(draftSettings, strings.NewReader(string(p.settings)), true); err != nil {
		return err
	}
	return p.root.Chmod(draftSettings, info.Mode())
}

func (p *project) draftFiles() error {
	if err := p.root.MkdirAll(draftFolder, 0o777); err != nil {
		return err
	}
	for name, file := range p.files {
		to := path.Join(draftFolder, name)
		err := p.root.MkdirAll(path.Dir(to), 0o777)
		switch {
		case err != nil:
		case file.kind.IsDir():
			err = p.root.MkdirAll(to, 0o777)
		case file.from == "":
			err = p.create(to, strings.NewReader(file.data), name == recordName)
		default:
			err = p.carry(to, path.Join(Folder, file.from))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// carry gives a file a second name, which keeps its mode and times, or else copies it.
func (p *project) carry(to, from string) error {
	if target, err := p.root.Readlink(from); err == nil {
		return p.root.Symlink(target, to)
	}
	if p.root.Link(from, to) == nil {
		return nil
	}
	source, err := p.root.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	info, err := source.Stat()
	if err != nil {
		return err
	}
	return errors.Join(p.create(to, source, true), p.root.Chmod(to, info.Mode()))
}

// create writes a new file. One that is precious, because setup could not write it again, is flushed to the disk.
func (p *project) create(name string, content io.Reader, precious bool) error {
	file, err := p.root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	if _, err = io.Copy(file, content); err == nil && precious {
		err = file.Sync()
	}
	return errors.Join(err, file.Close())
}
