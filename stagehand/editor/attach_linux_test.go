package editor_test

import (
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/godot-stagehand/godot-stagehand/internal/gametest"
	"github.com/godot-stagehand/godot-stagehand/stagehand"
	. "github.com/godot-stagehand/godot-stagehand/stagehand/editor"
)

func TestAPlayedGameEndsWithAKilledEditor(t *testing.T) {
	t.Parallel()
	dir := workshop(t)
	require.NoError(t, os.WriteFile(filepath.Join(dir, "level.gd"), []byte("extends Node2D\nfunc _ready():\n\tprint('pid ', OS.get_process_id())\n\tget_parent().nothing()\n"), 0o666))
	ed := Launch(t, dir, stagehand.Headless())
	ed.Play("level.tscn")
	awaitLine(t, ed, "game: stopped in the debugger: Invalid call")
	var game int
	_, err := fmt.Sscanf(awaitLine(t, ed, "game: pid "), "game: pid %d", &game)
	require.NoError(t, err)
	require.NoError(t, syscall.Kill(ed.Info().PID, syscall.SIGKILL))
	assert.Eventually(t, func() bool {
		command, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", game))
		return len(command) == 0
	}, 20*time.Second, 20*time.Millisecond)
	fails(t, ed, stagehand.ErrCrash, "killed", func(ed *Editor) { ed.Status() })
}

func TestAttaching(t *testing.T) {
	cache := t.TempDir()
	t.Setenv("STAGEHAND_CACHE", cache)
	_, err := Attach(t.Context(), "")
	assert.ErrorContains(t, err, "no editor is listening")

	first, firstProcess := gametest.OpenEditor(t, "testdata/workshop", "STAGEHAND_ENABLED=1")
	second, _ := gametest.OpenEditor(t, "testdata/workshop", "STAGEHAND_ENABLED=1", "STAGEHAND_ALLOW_UNSAFE=1")
	quiet, quietProcess := gametest.OpenEditor(t, "testdata/workshop")
	for _, dir := range []string{first, second, quiet} {
		require.Eventually(t, func() bool { return len(openScenes(t, dir)) == 1 }, 2*time.Minute, 50*time.Millisecond)
	}

	_, err = Attach(t.Context(), "")
	assert.ErrorContains(t, err, "several editors")
	assert.ErrorContains(t, err, second)
	_, err = Attach(t.Context(), quiet)
	assert.ErrorIs(t, err, stagehand.ErrConnection)
	assert.ErrorContains(t, err, "toolbar")
	quietProcess.Kill()
	assert.Empty(t, openScenes(t, quiet))
	folder, err := os.Stat(filepath.Join(cache, "editors"))
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o700), folder.Mode().Perm())

	attach := func(project string, work func(*Editor)) {
		in, err := Attach(t.Context(), project)
		require.NoError(t, err)
		require.NoError(t, in.Try(t.Context(), work))
		require.NoError(t, in.Close())
	}
	attach(first, func(ed *Editor) {
		assert.Equal(t, firstProcess.PID(), ed.Info().PID)
		step(t, ed, AddNode(".", "Left", "Node", nil))
		fails(t, ed, stagehand.ErrForbidden, "running a script", func(ed *Editor) { ed.RunScript("func run(): pass") })
		fails(t, ed, stagehand.ErrForbidden, "calling a method", func(ed *Editor) { ed.Apply(Call(".", "hide")) })
		ed.OpenScene("coin.tscn")
		assert.Equal(t, []string{"res://coin.tscn", "res://level.tscn"}, openScenes(t, first))
	})
	attach(first+"/project.godot", func(ed *Editor) { assert.Equal(t, []string{"res://level.tscn"}, ed.Status().Unsaved) })
	assert.NotContains(t, firstProcess.Output(), "ERROR")
	firstProcess.Kill()

	// The switch is turned off and on again, which ends the link and gives a new token.
	announcement := func(ed *Editor) string { return filepath.Join(cache, "editors", fmt.Sprint(ed.Info().PID, ".json")) }
	in, err := Attach(t.Context(), "")
	require.NoError(t, err)
	defer in.Close()
	var path string
	var old []byte
	err = in.Try(t.Context(), func(ed *Editor) {
		path = announcement(ed)
		old, _ = os.ReadFile(path)
		ed.RunScript(`func run(scene):
	var toggle = EditorInterface.get_base_control().find_child("ShareEditor", true, false)
	scene.get_tree().create_timer(0.5).timeout.connect(toggle.set_pressed.bind(true))
	toggle.button_pressed = false`)
	})
	assert.ErrorIs(t, err, stagehand.ErrQuit)
	require.Eventually(t, func() bool {
		now, _ := os.ReadFile(path)
		return now != nil && string(now) != string(old)
	}, time.Minute, 50*time.Millisecond)
	attach("", func(ed *Editor) { step(t, ed, Call(".", "rotate", 1)) })
}
