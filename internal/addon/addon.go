// Package addon installs the embedded addon in a Godot project, upgrades it,
// and takes it out again.
//
// A change either happens whole or not at all, writes nothing outside the
// project, and destroys no file that this package did not write itself.
package addon

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/godot-stagehand/godot-stagehand/addons"
)

// Folder is where the addon lies in a project.
const Folder = "addons/stagehand"

const (
	manifest = "plugin.cfg"
	// backups is hidden, so Godot neither imports nor exports it.
	backups = ".backup"
	// beforeSetup holds what the first setup found in its way, which undo puts back.
	beforeSetup = backups + "/before-setup"
)

// originalFiles are the files of mrf/godot-stagehand's addon. Many declare a
// global class, so they must not stay beside ours.
var originalFiles = strings.Fields(`plugin.gd icon.png stagehand_version.gd protocol/json_rpc.gd
	editor/release_assets.gd editor/setup_panel.gd core/accessibility_tree.gd core/command_router.gd
	core/errors.gd core/expression_evaluator.gd core/input_recorder.gd core/input_simulator.gd
	core/method_handler.gd core/params.gd core/performance_sampler.gd core/property_handler.gd
	core/scene_handler.gd core/screenshot_capture.gd core/selector_engine.gd core/self_protection.gd
	core/tree_serializer.gd core/waiter.gd`)

// shipped returns the embedded addon's files, by their paths within [Folder].
var shipped = sync.OnceValue(func() map[string][]byte {
	all := map[string][]byte{}
	_ = fs.WalkDir(addons.FS, "stagehand", func(name string, _ fs.DirEntry, _ error) error { // Embedded files always read.
		if data, err := addons.FS.ReadFile(name); err == nil {
			all[strings.TrimPrefix(name, "stagehand/")] = data
		}
		return nil
	})
	return all
})

// Version returns the version of the embedded addon.
func Version() string { return config(shipped()[manifest]).text("plugin", "version") }

// A Report says what [Setup] or [Undo] did.
type Report struct {
	// Dir is the project's absolute folder.
	Dir string
	// Before describes the addon as it was found.
	Before Status
	// Files and Settings say whether the addon's folder and project.godot changed.
	Files, Settings bool
	// Backup is the folder, within the project, to which replaced files were moved.
	Backup string
	// Kept lists the user's own and edited files that stay in [Folder].
	Kept []string
}

// Install is [Setup] without force, for a caller that needs no report.
func Install(projectDir string) error {
	_, err := Setup(projectDir, false)
	return err
}

// Setup copies the addon into a project, enables its plugin and adds its
// autoload. Without force, it refuses to replace an edited file, a newer addon,
// or another script's autoload. Whatever it replaces and did not write itself
// goes to a backup.
func Setup(projectDir string, force bool) (*Report, error) {
	return change(projectDir, func(p *project) error { return p.setUp(force) })
}

// Undo takes back what [Setup] did, and keeps what the user has changed since.
// Without force it refuses if one of the addon's files is edited; with force,
// that file goes to a backup.
func Undo(projectDir string, force bool) (*Report, error) {
	return change(projectDir, func(p *project) error { return p.undo(force) })
}

func (p *project) setUp(force bool) error {
	before := p.report.Before
	if before.IsNewer() && !force {
		return fmt.Errorf("the project has version %s of the addon, which is newer than this program's %s: update godot-stagehand, or use --force to go back", before.Version, Version())
	}
	first := p.record == nil
	if first {
		p.record = &record{Format: recordFormat, MadeAddons: !p.hasAddons, MadeFolder: p.found == nil}
	}
	var err error
	if p.settings, err = p.settings.register(&p.record.Lines, p.autoloadUID(), force); err != nil {
		return err
	}
	if first {
		p.clearTheWay(before.Original)
	}
	written, inTheWay := map[string]string{}, p.obstacles()
	for name, data := range shipped() {
		written[name] = digest(data)
	}
	for _, name := range p.edited() {
		// An edit can stay for as long as we have nothing new for that file.
		if force || written[name] != p.record.Files[name] {
			inTheWay = append(inTheWay, name)
		} else {
			p.report.Kept = append(p.report.Kept, name)
		}
	}
	if err := p.setAside(inTheWay, force); err != nil {
		return err
	}
	for name := range p.record.Files {
		if written[name] == "" {
			p.files.remove(name)
		}
	}
	for name, data := range shipped() {
		if !p.holds(name, written[name]) && !slices.Contains(p.report.Kept, name) {
			p.files[name] = entry{data: string(data)}
		}
	}
	p.record.Files = written
	p.report.Kept = append(p.report.Kept, p.ownFiles()...)
	return p.storeRecord()
}

// clearTheWay backs up an addon that setup did not install. Nothing tells which
// of its files are edited, so all of them are saved.
func (p *project) clearTheWay(isOriginal bool) {
	names := p.obstacles()
	if isOriginal {
		names = append(names, originalFiles...)
	}
	for name := range shipped() {
		names = append(names, name)
	}
	for _, name := range names {
		for _, file := range withSidecars(name) {
			if found, ok := p.files[file]; ok {
				p.files[path.Join(beforeSetup, file)] = found
				p.record.HasBackup, p.report.Backup = true, path.Join(Folder, beforeSetup)
			}
		}
		// A script that is replaced keeps its UID, by which project.godot may name it.
		if shipped()[name] != nil {
			delete(p.files, name)
		} else {
			p.files.remove(name)
		}
	}
}

// obstacles lists what setup did not write and lies where one of its files or folders goes.
func (p *project) obstacles() (names []string) {
	for name, file := range p.files {
		for ours, data := range shipped() {
			if collide(name, file, ours, entry{}) && (name != ours || p.record.Files[name] == "" && !p.holds(name, digest(data))) {
				names = append(names, name)
				break
			}
		}
	}
	return names
}

// edited lists the files that setup wrote and that now hold something else.
func (p *project) edited() (names []string) {
	for _, name := range slices.Sorted(maps.Keys(p.record.Files)) {
		if _, ok := p.files[name]; ok && !p.holds(name, p.record.Files[name]) {
			if data := shipped()[name]; data == nil || !p.holds(name, digest(data)) {
				names = append(names, name)
			}
		}
	}
	return names
}

// ownFiles lists what the user has added to the addon's folder.
func (p *project) ownFiles() (names []string) {
	for _, name := range slices.Sorted(maps.Keys(p.files)) {
		if ext := path.Ext(name); shipped()[name] == nil && name[0] != '.' && ext != ".uid" && ext != ".import" && !p.files[name].kind.IsDir() {
			names = append(names, name)
		}
	}
	return names
}

// setAside moves a user's files to a backup of their own.
func (p *project) setAside(names []string, force bool) error {
	if len(names) == 0 {
		return nil
	}
	slices.Sort(names)
	if !force {
		return fmt.Errorf("these files in %s hold changes of yours, so nothing was done: %s; use --force to move them to %s and go on",
			Folder, strings.Join(names, ", "), path.Join(Folder, backups))
	}
	backup := ""
	for n := 1; backup == "" || p.files.hasFolder(backup); n++ {
		backup = fmt.Sprintf("%s/edited-%d", backups, n)
	}
	for _, name := range slices.Compact(names) {
		p.files[path.Join(backup, name)] = p.files[name]
		delete(p.files, name)
	}
	p.report.Backup = path.Join(Folder, backup)
	return nil
}

func (p *project) undo(force bool) error {
	if p.record == nil {
		if p.report.Before.Version != "" {
			return errors.New("the addon in this project was not installed by setup, so there is nothing to go back to: remove its plugin and autoload in the project settings, and delete " + Folder)
		}
		return nil
	}
	inTheWay, saved := p.edited(), tree{}
	for name, file := range p.files {
		if place, ok := strings.CutPrefix(name, beforeSetup+"/"); ok {
			saved[place] = file
			delete(p.files, name)
		}
	}
	for name, file := range p.files {
		for place, old := range saved {
			if p.record.Files[strings.TrimSuffix(name, ".uid")] == "" && collide(name, file, place, old) {
				inTheWay = append(inTheWay, name)
			}
		}
	}
	if err := p.setAside(inTheWay, force); err != nil {
		return err
	}
	if p.record.HasBackup && len(saved) == 0 {
		// The older addon is gone for good, so the lines that it came with must go too.
		p.record.Lines.Autoload = max(p.record.Lines.Autoload, addedKey)
		p.record.Lines.Plugin = max(p.record.Lines.Plugin, addedItem)
	}
	p.settings = p.settings.unregister(p.record.Lines, p.autoloadUID())
	for name := range p.record.Files {
		p.files.remove(name)
	}
	delete(p.files, recordName)
	p.report.Kept = p.ownFiles()
	maps.Copy(p.files, saved)
	if len(p.files) == 0 && p.record.MadeFolder {
		p.files = nil
	}
	return nil
}
