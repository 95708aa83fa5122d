package godotproc_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/godot-stagehand/godot-stagehand/godotproc"
)

// The editor runs this as it loads the script, which is in the middle of an import.
const editsSettings = `static func _static_init():
	FileAccess.open("res://project.godot", FileAccess.WRITE).store_string("config_version=5\n; edited\n")
`

func TestAnEditOfTheSettingsDuringAnImportIsNotLost(t *testing.T) {
	const edited = "config_version=5\n; edited\n"
	const withPlugin = "config_version=5\n[editor_plugins]\nenabled=PackedStringArray(\"res://addons/other/plugin.cfg\")\n"
	engine, err := godotproc.FindEngine(t.Context(), "")
	require.NoError(t, err)
	for name, tc := range map[string]struct{ settings, want, keptIn string }{
		"without a plugin": {"config_version=5\n[autoload]\nPerson=\"*res://person.gd\"\n", edited, "project.godot"},
		"with a plugin":    {withPlugin, withPlugin, ".godot/project.godot.replaced"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			project := opened(t, dir, "project.godot", tc.settings, "named.gd", "class_name Named\n",
				"person.gd", "@tool\nextends Node\n"+editsSettings,
				"addons/other/plugin.cfg", "[plugin]\nname=\"other\"\nscript=\"plugin.gd\"\n",
				"addons/other/plugin.gd", "@tool\nextends EditorPlugin\n"+editsSettings)
			release, err := engine.Import(t.Context(), project)
			require.NoError(t, err)
			release()
			for file, want := range map[string]string{"project.godot": tc.want, tc.keptIn: edited} {
				got, err := os.ReadFile(filepath.Join(dir, file))
				require.NoError(t, err)
				assert.Equal(t, want, string(got), file)
			}
		})
	}
}
