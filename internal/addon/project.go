package addon

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/godot-stagehand/godot-stagehand/godotproc"
	"github.com/godot-stagehand/godot-stagehand/internal/files"
)

const settingsFile = "project.godot"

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
	unlock, err := files.LockNamed(context.Background(), "setup")
	if err != nil {
		return nil, err
	}
	defer unlock()
	for _, step := range []func() error{p.checkLinks, p.recover, p.read, func() error { return edit(p) }, p.write} {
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
