package editor_test

import (
	"fmt"
	"image"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/godot-stagehand/godot-stagehand/internal/editors"
	"github.com/godot-stagehand/godot-stagehand/stagehand"
	. "github.com/godot-stagehand/godot-stagehand/stagehand/editor"
)

func openScenes(t *testing.T, dir string) []string {
	t.Helper()
	scenes, err := editors.OpenScenes(dir)
	require.NoError(t, err)
	return scenes
}

func awaitLine(t *testing.T, ed *Editor, text string) string {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); ; ed.Status() {
		lines := ed.Logs(0, 100).Lines
		if i := slices.IndexFunc(lines, func(line stagehand.LogEntry) bool { return strings.Contains(line.Text, text) }); i >= 0 {
			return lines[i].Text
		}
		require.True(t, time.Now().Before(deadline), fmt.Sprint(lines))
	}
}

func TestADrawnEditorLeavesItsProjectAsItWas(t *testing.T) {
	t.Parallel()
	dir := workshop(t)
	before := contents(t, dir)
	t.Run("editor", func(t *testing.T) {
		ed := Launch(t, dir, stagehand.Scene("res://level.tscn"))
		assert.Equal(t, []string{"res://level.tscn"}, openScenes(t, dir))

		t.Run("a plugin's dock", func(t *testing.T) {
			ed := ed.For(t)
			dock := ed.Find("name:Counter").Filter("class:VBoxContainer")
			dock.Find("name:Class").Fill("Timer")
			dock.Find("text:Count nodes").Click()
			dock.Find("name:Total").Expect().ToHaveText("2 found")
			ed.Apply(AddNode(".", "", "Timer", nil))
			dock.Find("text:Count nodes").Click()
			dock.Find("name:Total").Expect().ToHaveText("3 found")
			fails(t, ed, stagehand.ErrGame, "res://addons/counter/plugin.gd:15: the counter broke", func(ed *Editor) { ed.Find("text:Break").Click() })
		})

		t.Run("the editor's own interface", func(t *testing.T) {
			ed := ed.For(t)
			ed.Find("class:SceneTreeDock >> text:Player").Click()
			assert.Equal(t, "Player", ed.Selection()[0].Path)
			assert.Len(t, ed.Select("World", "%Hero"), 2)
			before := revision(ed)
			ed.Apply(RemoveNode("%Hero"))
			ed.PressKey("Ctrl+Z")
			assert.Equal(t, before, revision(ed))
			assert.Equal(t, image.Pt(1600, 900), ed.Screenshot().Bounds().Size())
		})

		t.Run("playing saves nothing", func(t *testing.T) {
			ed := ed.For(t)
			assert.Equal(t, "res://level.tscn", ed.Play(""))
			awaitLine(t, ed, "game: level is running")
			assert.Equal(t, Status{Scene: "res://level.tscn", OpenScenes: []string{"res://level.tscn"}, Unsaved: []string{"res://level.tscn"}, Playing: "res://level.tscn"}, ed.Status())
			assert.True(t, ed.Stop())
			assert.False(t, ed.Stop())
		})
		ed.CreateScene("asked.tscn", "Asked", "Gauge", false)
		ed.SaveScene()
	})
	assert.Empty(t, openScenes(t, dir))
	after := contents(t, dir)
	assert.Contains(t, after["asked.tscn"], strings.TrimSpace(after["gauge.gd.uid"]))
	before["asked.tscn"], before["gauge.gd.uid"] = after["asked.tscn"], after["gauge.gd.uid"]
	assert.Equal(t, before, after)
	assert.NoFileExists(t, filepath.Join(dir, ".godot/editor/editor_layout.cfg"))
}

func TestAPluginThatFailsToLoadFailsTheLaunch(t *testing.T) {
	t.Parallel()
	dir := workshop(t)
	require.NoError(t, os.WriteFile(filepath.Join(dir, "addons/counter/plugin.gd"), []byte("@tool\nextends EditorPlugin\nfunc _enter_tree():\n\tget_parent().nothing()\n"), 0o666))
	before := contents(t, dir)
	_, err := Start(t.Context(), dir, stagehand.Headless())
	assert.ErrorIs(t, err, stagehand.ErrGame)
	assert.ErrorContains(t, err, "res://addons/counter/plugin.gd:4")
	assert.Equal(t, before, contents(t, dir))

	_, err = Start(t.Context(), t.TempDir())
	assert.ErrorContains(t, err, "no project.godot")
}
