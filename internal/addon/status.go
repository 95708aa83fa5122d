package addon

import (
	"go/version"
	"maps"
	"slices"
	"strings"
)

// Status describes the addon in a project.
type Status struct {
	// Version is "" if there is no addon.
	Version string
	// Original is true for the addon of mrf/godot-stagehand.
	Original bool
	// Missing and Outdated list the files that setup would add, and those that it would replace.
	Missing, Outdated []string
	// Edited lists the files that the user has changed since setup.
	Edited []string
	// Plugin and Autoload say what project.godot turns on.
	Plugin, Autoload bool
	// HasAutoloadScript is true if the file that the autoload names is there.
	HasAutoloadScript bool
}

// IsNewer reports whether the addon is a later release than the embedded one.
func (s Status) IsNewer() bool {
	return !s.Original && version.Compare("go"+s.Version, "go"+Version()) > 0
}

// Inspect describes the addon in a project, and changes nothing.
func Inspect(projectDir string) (Status, error) {
	p, err := open(projectDir)
	if err != nil {
		return Status{}, err
	}
	defer p.root.Close()
	if err := p.read(); err != nil {
		return Status{}, err
	}
	return p.report.Before, nil
}

func (p *project) status() Status {
	plugin := config(p.content(manifest))
	_, hasAgent := p.files["agent.gd"]
	s := Status{Version: plugin.text("plugin", "version"), Plugin: p.settings.hasPlugin()}
	_, s.Autoload = p.settings.autoload(p.autoloadUID())
	_, s.HasAutoloadScript = p.files[autoloadScript]
	s.Original = p.record == nil && !hasAgent && (s.Version != "" || s.HasAutoloadScript)
	if p.record != nil {
		s.Edited = p.edited()
	}
	for _, name := range slices.Sorted(maps.Keys(shipped())) {
		want := digest(shipped()[name])
		if _, isThere := p.files[name]; !isThere {
			s.Missing = append(s.Missing, name)
		} else if !p.holds(name, want) && !(slices.Contains(s.Edited, name) && p.record.Files[name] == want) {
			s.Outdated = append(s.Outdated, name)
		}
	}
	return s
}

func (p *project) autoloadUID() string {
	return strings.TrimSpace(string(p.content(autoloadScript + ".uid")))
}
