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
)

// These exist only during a change, or after one that was killed.
const (
	draftSettings = ".stagehand-project.godot"
	draftFolder   = "addons/.stagehand-new"
	formerFolder  = "addons/.stagehand-old"
	spentFolder   = "addons/.stagehand-spent"
)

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
