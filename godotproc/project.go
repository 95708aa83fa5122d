package godotproc

import (
	"errors"
	"fmt"
	"image"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/godot-stagehand/godot-stagehand/internal/projectfs"
	"github.com/godot-stagehand/godot-stagehand/internal/suggest"
)

// A Project is a Godot project on disk.
type Project struct {
	// Dir is the absolute folder that res:// stands for. [Engine.Import] moves
	// it to a mirror if the project is read-only.
	Dir string
	// Source is the folder that was opened.
	Source string
	// Files lists the project's files.
	Files    []projectfs.File
	settings settings
	exported *Engine
}

// OpenProject reads the project in dir, which may also name its project.godot,
// or the program of an exported game.
func OpenProject(dir string) (*Project, error) {
	dir = projectfs.Folder(dir)
	if info, err := os.Stat(dir); err == nil && info.Mode().IsRegular() {
		return openExport(dir)
	}
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	p := &Project{settings: settings{}}
	text, err := os.ReadFile(dir + "/project.godot")
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is no project.godot in %s: name the folder that holds it", absolute)
	}
	if err != nil {
		return nil, err
	}
	p.settings.read(string(text))
	p.settings.override(dir)
	if version := p.settings.number("config_version", 5); version < 5 {
		return nil, fmt.Errorf("%s is a Godot 3 project: convert it with the Godot 4 editor", absolute)
	}
	if p.Dir, err = filepath.EvalSymlinks(absolute); err != nil {
		return nil, err
	}
	p.Source = p.Dir
	p.Files, err = projectfs.Scan(dir)
	return p, err
}

// Setting returns a value from project.godot or override.cfg, such as
// "application/config/name", or "" if it is not set there.
func (p *Project) Setting(key string) string { return p.settings.text(key) }

// WindowSize returns the size of the window that the project asks for.
func (p *Project) WindowSize() image.Point {
	const size = "display/window/size/"
	return image.Pt(
		p.settings.number(size+"window_width_override", p.settings.number(size+"viewport_width", 1152)),
		p.settings.number(size+"window_height_override", p.settings.number(size+"viewport_height", 648)))
}

// FindScene returns the res:// path of a scene that is named by path or by UID.
// The empty name stands for the main scene.
func (p *Project) FindScene(name string) (string, error) {
	what := "the scene"
	if name == "" {
		what, name = "the main scene", p.Setting("application/run/main_scene")
	}
	if name == "" {
		return "", errors.New("the project has no main scene: set one in the project settings, or name a scene to start with")
	}
	if strings.HasPrefix(name, "uid://") {
		return p.sceneByUID(what, name)
	}
	name = path.Clean(strings.TrimPrefix(filepath.ToSlash(name), "res://"))
	if _, err := os.Stat(filepath.Join(p.Dir, name)); err == nil {
		return "res://" + name, nil
	}
	var scenes []string
	for _, file := range p.Files {
		if ext := file.Ext(); ext == ".tscn" || ext == ".scn" || ext == ".escn" {
			scenes = append(scenes, "res://"+file.Path)
		}
	}
	return "", fmt.Errorf("%s res://%s does not exist%s", what, name, suggest.Suffix("res://"+name, scenes))
}

func (p *Project) sceneByUID(what, uid string) (string, error) {
	sources, facts, err := p.sourceFacts()
	if err != nil {
		return "", err
	}
	if i := slices.IndexFunc(facts, func(f sourceFacts) bool { return f.UID == uid }); i >= 0 {
		return "res://" + sources[i].Path, nil
	}
	if p.has(".scn") {
		return uid, nil // Only the engine can read a binary scene's UID.
	}
	return "", fmt.Errorf("%s is %s, and no scene in the project has that UID", what, uid)
}

// has reports whether Godot sees a file with this extension.
func (p *Project) has(ext string) bool {
	return slices.ContainsFunc(p.Files, func(f projectfs.File) bool { return !f.Ignored && f.Ext() == ext })
}

// dataDir is the folder in which Godot keeps what it imports.
func (p *Project) dataDir() string {
	if p.Setting("application/config/use_hidden_project_data_directory") == "false" {
		return filepath.Join(p.Dir, "godot")
	}
	return filepath.Join(p.Dir, ".godot")
}

// WarningsAreErrors reports whether the project makes some GDScript warning an error.
func (p *Project) WarningsAreErrors() bool {
	for key, value := range p.settings {
		if strings.HasPrefix(key, "debug/gdscript/warnings/") && value == "2" {
			return true
		}
	}
	return false
}
