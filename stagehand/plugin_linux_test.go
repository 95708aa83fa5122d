package stagehand_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"image/png"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/godot-stagehand/godot-stagehand/addons"
	"github.com/godot-stagehand/godot-stagehand/godotproc"
	"github.com/godot-stagehand/godot-stagehand/internal/addon"
	. "github.com/godot-stagehand/godot-stagehand/stagehand"
)

func editorProject(t *testing.T) string {
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, os.DirFS(filepath.Join(fixtures, "editor"))))
	require.NoError(t, addon.Install(dir))
	return dir
}

// The fixture's own plugin works the controls, and prints what they show.
func TestTheEditorsToolbar(t *testing.T) {
	t.Parallel()
	dir := editorProject(t)
	free, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	require.NoError(t, free.Close())
	port := free.Addr().(*net.TCPAddr).Port
	editor := startByHand(t, dir, godotproc.Config{
		Args: []string{"--editor"},
		Env:  []string{fmt.Sprint("DRIVER_PORT=", port), "XDG_CONFIG_HOME=" + t.TempDir(), "XDG_CACHE_HOME=" + t.TempDir()},
	})
	editor.printed("dormant game")
	assert.Contains(t, editor.printed(`off: .*\n`), "Turn on Stagehand")
	token := editor.printed(`token: ([0-9a-f]{64})\n`)
	in, err := Connect(t.Context(), editor.awaitPort().addr, token)
	require.NoError(t, err)
	assert.Equal(t, free.Addr().String(), editor.addr)
	assert.True(t, in.Info().Unsafe)
	require.NoError(t, in.Close())
	write(t, filepath.Join(dir, ".connected"), "")
	assert.Equal(t, 0, editor.exitCode(time.Minute))
	assert.Regexp(t, "on: Connected.*"+Version+".*\nleft in the environment: false\nrenewed: .*has another token", editor.Output())
	// After its first scan of the agent's scripts, the editor lists them as leaked when it quits.
	beforeQuitting, _, _ := strings.Cut(editor.Output(), "renewed: ")
	assert.NotContains(t, beforeQuitting, "ERROR")

	require.NoError(t, filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		data, _ := os.ReadFile(path)
		assert.False(t, bytes.Contains(data, []byte(token)), "%s holds the token", path)
		return err
	}))
	q, err := ProjectFeedback(dir)
	require.NoError(t, err)
	items, _, err := q.List(10, false)
	require.NoError(t, err)
	require.Len(t, items, 1)
	item, err := q.Get(items[0].ID)
	require.NoError(t, err)
	assert.Equal(t, []string{"editor", "Look here"}, []string{item.Source, item.Note})
	_, err = png.Decode(bytes.NewReader(item.Picture))
	assert.NoError(t, err)

	_, err = addon.Undo(dir, false)
	require.NoError(t, err)
	assert.NoDirExists(t, filepath.Join(dir, addon.Folder))
	settings, err := os.ReadFile(filepath.Join(dir, "project.godot"))
	require.NoError(t, err)
	assert.NotContains(t, strings.ToLower(string(settings)), "stagehand")
}

const selectedScenes = "export_filter=\"scenes\"\nexport_files=PackedStringArray(\"res://main.tscn\")"

// exportPack exports with a preset that has these options.
func exportPack(t *testing.T, dir, options, pack string) {
	write(t, filepath.Join(dir, "export_presets.cfg"),
		"[preset.0]\nname=\"P\"\nplatform=\"Linux\"\nrunnable=true\ninclude_filter=\"\"\nexclude_filter=\"\"\n"+options+"\n[preset.0.options]\nbinary_format/embed_pck=false\n")
	export := startByHand(t, dir, godotproc.Config{Display: godotproc.Headless, Args: []string{"--export-pack", "P", pack}})
	require.Equal(t, 0, export.exitCode(2*time.Minute), export.Output())
	assert.NotContains(t, export.Output(), "ERROR")
}

func TestAnExportGetsTheWholeAddonOrNone(t *testing.T) {
	t.Parallel()
	var whole []string
	require.NoError(t, fs.WalkDir(addons.FS, ".", func(path string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(path, ".gd") && !strings.HasPrefix(path, "stagehand/editor/") {
			whole = append(whole, "addons/"+path)
		}
		return err
	}))
	dir := editorProject(t)
	for options, want := range map[string][]string{
		`export_filter="all_resources"`: whole,
		selectedScenes:                  whole,
		"export_filter=\"all_resources\"\nexclude_filter=\"addons/stagehand/*\"": nil,
	} {
		pack := filepath.Join(t.TempDir(), "game.zip")
		exportPack(t, dir, options, pack)
		archive, err := zip.OpenReader(pack)
		require.NoError(t, err)
		defer archive.Close()
		var got []string
		for _, file := range archive.File {
			if name := strings.TrimSuffix(file.Name, ".remap"); strings.HasPrefix(name, addon.Folder) && strings.HasSuffix(name, ".gd") {
				got = append(got, name)
			}
		}
		assert.ElementsMatch(t, want, got, options)
	}
}
