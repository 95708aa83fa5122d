package godotproc

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/godot-stagehand/godot-stagehand/internal/files"
	"github.com/godot-stagehand/godot-stagehand/internal/gdtext"
)

// The editor's settings are a resource, so loading them loads what they refer to.
const editorSettings = `[gd_resource type="EditorSettings" format=3]

[ext_resource type="Script" path=%s id="1"]

[resource]
interface/scene_tabs/restore_scenes_on_load = false
metadata/stagehand = ExtResource("1")
`

// writeEditorSettings gives an editor in home new settings that load a script.
func (e *Engine) writeEditorSettings(home *Home, script string) error {
	program, err := filepath.EvalSymlinks(e.Path)
	if err != nil {
		return err
	}
	if bundle, _, inBundle := strings.Cut(program, ".app/Contents/MacOS/"); inBundle {
		program = bundle
	}
	for _, marker := range []string{"._sc_", "_sc_"} {
		if _, err := os.Stat(filepath.Join(filepath.Dir(program), marker)); err == nil {
			return fmt.Errorf("%s is self-contained, so its editor cannot have private settings: use a copy of it that has no %s file beside it", e.Path, marker)
		}
	}
	config := home.dataDir()
	if runtime.GOOS == "linux" {
		config = filepath.Join(home.Dir, "config")
	}
	return files.Write(filepath.Join(config, godotFolder, fmt.Sprintf("editor_settings-4.%d.tres", e.Minor)), fmt.Appendf(nil, editorSettings, gdtext.Quote(script)))
}
