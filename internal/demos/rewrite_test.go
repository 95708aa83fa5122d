package demos

import (
	"archive/zip"
	"encoding/base64"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/godot-stagehand/godot-stagehand/godotproc"
	"github.com/godot-stagehand/godot-stagehand/internal/overlay"
	"github.com/godot-stagehand/godot-stagehand/internal/variant"
)

// loadOnly loads the files that it is given, from an overlay if there is one,
// and ends before any of the game runs.
const loadOnly = `extends SceneTree
func _init():
	if OS.get_environment("OVERLAY"):
		load(OS.get_environment("COVER")).start(1 << 16, "")
		assert(ProjectSettings.load_resource_pack(OS.get_environment("OVERLAY")))
func _initialize():
	for path in OS.get_cmdline_user_args():
		load(path)
	print("LOADED")
	OS.kill(OS.get_process_id())
`

var scriptError = regexp.MustCompile(`SCRIPT ERROR: .*\n.*`)

// The scripts are rewritten and given counters. Other files are the same bytes, so they are not loaded.
// Their errors must be the ones that they have without the overlay.
func TestEveryScriptStillParsesAfterRewriting(t *testing.T) {
	root := demo(t, ".")
	agent, err := overlay.InstallAgent()
	require.NoError(t, err)
	engine, err := godotproc.FindEngine(t.Context(), "")
	require.NoError(t, err)
	script := filepath.Join(t.TempDir(), "load.gd")
	require.NoError(t, os.WriteFile(script, []byte(loadOnly), 0o666))
	settings, err := variant.Marshal(map[string]any{"agent": agent, "strict": false, "lockstep": true, "desktop": false, "date": 0.0, "zone": 0, "show": false,
		"attached": false, "rewritten": true})
	require.NoError(t, err)

	projects, scripts, rewritten := 0, 0, 0
	require.NoError(t, filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Name() != "project.godot" {
			return err
		}
		project, err := godotproc.OpenProject(path)
		require.NoError(t, err)
		built, err := overlay.Build(project.Dir, project.Files, agent, true)
		require.NoError(t, err)
		projects++
		for _, file := range project.Files {
			if file.Ext() == ".gd" {
				scripts++
			}
		}
		if built.Archive == "" || project.UsesCSharp() {
			return nil
		}
		archive, err := zip.OpenReader(built.Archive)
		require.NoError(t, err)
		defer archive.Close()
		args := []string{"--script", script, "--"}
		for _, file := range archive.File {
			args = append(args, "res://"+file.Name)
			rewritten++
		}
		release, err := engine.Import(t.Context(), project)
		require.NoError(t, err)
		defer release()
		errorsWith := func(archive string) []string {
			home, err := godotproc.NewHome()
			require.NoError(t, err)
			defer home.Close()
			process, err := engine.Start(t.Context(), godotproc.Config{
				Project: project, Home: home, Display: godotproc.Headless, Args: args,
				Env: []string{"OVERLAY=" + archive, "COVER=" + agent + "/shims/cover.gd", "STAGEHAND_AGENT=" + base64.StdEncoding.EncodeToString(settings)},
			})
			require.NoError(t, err)
			<-process.Done()
			assert.Contains(t, process.Output(), "LOADED", path)
			return slices.Compact(scriptError.FindAllString(process.Output(), -1))
		}
		before := errorsWith("")
		assert.Equal(t, before, errorsWith(built.Archive), path)
		if len(before) > 0 {
			t.Logf("%s has errors of its own: %s", path, before[0])
		}
		return nil
	}))
	t.Logf("%d projects with %d scripts, of which %d files were rewritten", projects, scripts, rewritten)
	assert.NotZero(t, rewritten)
}
