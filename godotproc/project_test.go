package godotproc_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/godot-stagehand/godot-stagehand/godotproc"
	"github.com/godot-stagehand/godot-stagehand/internal/files"
)

// opened writes files, given as names and texts in turn, and opens their folder.
func opened(t *testing.T, dir string, namesAndTexts ...string) *godotproc.Project {
	t.Helper()
	for i := 0; i < len(namesAndTexts); i += 2 {
		require.NoError(t, files.Write(filepath.Join(dir, namesAndTexts[i]), []byte(namesAndTexts[i+1])))
	}
	project, err := godotproc.OpenProject(dir)
	require.NoError(t, err)
	return project
}

func TestAProjectIsNamedByItsFolderOrItsFile(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "my-project.godot")
	byFolder := opened(t, dir, "project.godot", "config_version=5\n")
	byFile, err := godotproc.OpenProject(filepath.Join(dir, "project.godot"))
	require.NoError(t, err)
	assert.Equal(t, byFolder.Dir, byFile.Dir)
}

func TestUserDirIsTheEnginesOwn(t *testing.T) {
	for _, tc := range []struct{ name, custom string }{
		{name: ""}, {name: "Monsters Inc."}, {name: ` Wait... a/b\c: "d"?`}, {name: "."}, {name: ".."}, {name: "..."},
		{name: "Game", custom: `Studio Ltd.\../game.`}, {name: "Game.", custom: " "},
	} {
		t.Run(tc.name+tc.custom, func(t *testing.T) {
			t.Parallel()
			settings := fmt.Sprintf("config_version=5\n[application]\nconfig/name=%q\nconfig/use_custom_user_dir=%t\nconfig/custom_user_dir_name=%q\n", tc.name, tc.custom != "", tc.custom)
			project := opened(t, t.TempDir(), "project.godot", settings, "say.gd", "extends SceneTree\nfunc _init():\n\tprint('<', OS.get_user_data_dir(), '>')\n\tquit()\n")
			home, err := godotproc.NewHome()
			require.NoError(t, err)
			defer home.Close()
			engine, err := godotproc.FindEngine(t.Context(), "")
			require.NoError(t, err)
			process, err := engine.Start(t.Context(), godotproc.Config{Project: project, Home: home, Display: godotproc.Headless, Args: []string{"--script", "say.gd"}})
			require.NoError(t, err)
			<-process.Done()
			assert.Contains(t, process.Output(), "<"+filepath.ToSlash(home.UserDir(project))+">")
		})
	}
}
