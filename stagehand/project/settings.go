package project

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/godot-stagehand/godot-stagehand/internal/classes"
	"github.com/godot-stagehand/godot-stagehand/internal/gdtext"
	"github.com/godot-stagehand/godot-stagehand/internal/suggest"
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
		settings.Values[name] = valueOf(e)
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

// SetSettings works out a change to project.godot. The values of the settings
// that the engine defines are checked, and any other name is a note.
func (p *Project) SetSettings(ctx context.Context, settings Properties) (*Change, error) {
	old, file, err := p.readSettings()
	if err != nil {
		return nil, err
	}
	e := &edit{survey: p.survey()}
	if err := e.askEngine(ctx); err != nil {
		return nil, err
	}
	lines := map[string]int{}
	for name, entry := range file.Settings() {
		lines[name] = entry.Line
	}
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		value, err := e.setting(name, settings[name], lines[name])
		if err != nil {
			return nil, placed(about(name, err), old.path, lines[name])
		}
		file.SetSetting(name, value)
	}
	c, err := p.change(old, file.Bytes())
	if err == nil {
		c.Notes = e.notes
	}
	return c, err
}

var (
	settingName = regexp.MustCompile(`^\w+/[^\x00-\x1f]+$`)
	// openSections are those whose keys a project chooses, with the type of their values.
	openSections = map[string]string{"autoload": "String", "input": "Dictionary", "global_group": "String", "shader_globals": "Dictionary", "editor_plugins": "PackedStringArray"}
)

// setting returns a value as the file should have it, or "" to remove it.
func (e *edit) setting(name string, given any, line int) (string, error) {
	if !settingName.MatchString(name) {
		return "", ErrInvalid.errorf(`the name of a setting starts with its section, as in "application/config/name"`)
	}
	if given == nil {
		return "", nil
	}
	section, _, _ := strings.Cut(name, "/")
	plain, _, _ := strings.Cut(name, ".") // What follows is a feature, as in "mobile".
	want, names := classes.Property{Type: openSections[section]}, []string{}
	for _, known := range e.classes.Settings {
		if names = append(names, known.Name); known.Name == plain {
			want = known
		}
	}
	if want == (classes.Property{}) && line == 0 {
		e.note(0, "%s is not one of the engine's settings%s", name, suggest.Suffix(name, names))
	}
	v, err := e.value(given, want, nil)
	if file := strings.TrimPrefix(v.Text, "*"); err == nil && strings.HasPrefix(file, scheme) && !e.has(file) {
		e.note(line, "%s names %s, which does not exist", name, file)
	}
	return v.String(), err
}
