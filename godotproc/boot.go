package godotproc

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
)

// runsOnlyScripts reports whether all of the game's code runs within the life of
// an ordinary scene tree: it has no C#, extension or main loop of its own.
func (p *Project) runsOnlyScripts() bool {
	return !p.IsExport() && !p.UsesCSharp() && !p.has(".gdextension") && p.Setting("application/run/main_loop_type") == ""
}

// BootsPlainly reports whether the engine, until it starts its main loop, reads
// nothing outside the project and runs none of the game's code.
func (p *Project) BootsPlainly() bool {
	classes, _ := os.ReadFile(filepath.Join(p.dataDir(), "global_script_class_cache.cfg")) // Without it, there are none.
	return p.runsOnlyScripts() && p.Setting("application/config/project_settings_override") == "" &&
		!bytes.Contains(classes, []byte("ResourceFormat")) && !p.themeMayHaveScript()
}

func (p *Project) themeMayHaveScript() bool {
	name := p.Setting("gui/theme/custom")
	if name == "" {
		return false
	}
	path, unfound := p.FindScene(name)
	text, unread := os.ReadFile(filepath.Join(p.Dir, strings.TrimPrefix(path, "res://")))
	return unfound != nil || unread != nil || !bytes.HasPrefix(text, []byte("[gd_resource")) || bytes.Contains(text, []byte(`Script"`))
}
