package project

import (
	"strings"

	"github.com/godot-stagehand/godot-stagehand/internal/gdtext"
)

// Settings are what project.godot sets.
type Settings struct {
	// Revision is the SHA-256 of the file's bytes, in hex.
	Revision string `json:"revision"`
	// Values are in Godot's syntax, under names such as "application/config/name".
	Values map[string]string `json:"settings"`
}

func (p *Project) readSettings() (source, *gdtext.File, error) {
	s, err := p.read(settingsFile)
	if err != nil {
		return s, nil, err
	}
	file, err := gdtext.ParseSettings(s.text)
	return s, file, placed(err, s.path, 0)
}

// Settings reads project.godot.
func (p *Project) Settings() (Settings, error) {
	s, file, err := p.readSettings()
	if err != nil {
		return Settings{}, err
	}
	settings := Settings{s.revision(), map[string]string{}}
	for name, e := range file.Settings() {
		settings.Values[name] = e.Value
	}
	return settings, nil
}

// dataDir is the name of the folder in which Godot keeps what it imports.
func (p *Project) dataDir() string {
	if s, _ := p.Settings(); s.Values["application/config/use_hidden_project_data_directory"] == "false" {
		return "godot"
	}
	return ".godot"
}

// Info sums a project up.
type Info struct {
	Name      string   `json:"name"`
	Dir       string   `json:"project_path"`
	MainScene string   `json:"main_scene"`
	Features  []string `json:"features"`
	// Autoloads gives the file of each autoload, by its name.
	Autoloads map[string]string `json:"autoloads"`
	// Actions are the input actions that the project defines.
	Actions []string `json:"input_actions"`
}

// Info reads what project.godot says of the project. It gives paths in place of UIDs.
func (p *Project) Info() (Info, error) {
	_, file, err := p.readSettings()
	if err != nil {
		return Info{}, err
	}
	info := Info{Dir: p.dir, Features: []string{}, Autoloads: map[string]string{}, Actions: []string{}}
	for name, e := range file.Settings() {
		switch {
		case name == "application/config/name":
			info.Name = gdtext.Unquote(e.Value)
		case name == "application/run/main_scene":
			info.MainScene = p.settingPath(e.Value)
		case name == "application/config/features":
			info.Features = append(info.Features, texts(e.Value)...)
		case strings.HasPrefix(name, "autoload/"):
			info.Autoloads[e.Key] = p.settingPath(e.Value)
		case strings.HasPrefix(name, "input/"):
			info.Actions = append(info.Actions, e.Key)
		}
	}
	return info, nil
}

func (p *Project) settingPath(value string) string {
	name := strings.TrimPrefix(gdtext.Unquote(value), "*")
	if strings.HasPrefix(name, "uid://") {
		return p.pathOfUID(name)
	}
	return name
}

// texts returns the elements of an array or a packed array.
func texts(value string) (list []string) {
	if value != "" {
		v, _ := gdtext.ParseValue(value) // It comes from a file that has been parsed.
		for _, item := range v.Items {
			list = append(list, item.Text)
		}
	}
	return list
}
