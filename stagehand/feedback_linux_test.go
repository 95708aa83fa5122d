package stagehand_test

import (
	"bytes"
	"image/color"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/godot-stagehand/godot-stagehand/godotproc"
	"github.com/godot-stagehand/godot-stagehand/internal/addon"
	"github.com/godot-stagehand/godot-stagehand/internal/files"
	"github.com/godot-stagehand/godot-stagehand/internal/gametest"
	. "github.com/godot-stagehand/godot-stagehand/stagehand"
)

func TestAPersonLeavesANoteInTheGame(t *testing.T) {
	t.Parallel()
	dir := copyProject(t, "feedback", "game")
	require.NoError(t, addon.Install(dir))
	t.Run("run from its project", func(t *testing.T) {
		leaveANote(t, dir)
		assert.FileExists(t, filepath.Join(dir, ".stagehand", "feedback", ".gitignore"))
	})
	t.Run("exported with selected scenes", func(t *testing.T) {
		engine, err := godotproc.FindEngine(t.Context(), "")
		require.NoError(t, err)
		program := filepath.Join(t.TempDir(), "game")
		require.NoError(t, files.Copy(program, template(t, engine.Path, "debug")))
		require.NoError(t, os.Chmod(program, 0o755))
		exportPack(t, dir, selectedScenes, program+".pck")
		leaveANote(t, program)
	})
}

func leaveANote(t *testing.T, path string) {
	desktop := "DISPLAY=" + gametest.Desktop(t)
	game := startByHand(t, path, godotproc.Config{
		Display: godotproc.Desktop, Args: []string{"--display-driver", "x11", "--position", "0,0"},
		Env: []string{desktop, enabled, anyPort, "STAGEHAND_AUTH_TOKEN=" + secret, "XMODIFIERS=@im=none"},
	}).awaitPort()
	person := func(args ...string) {
		cmd := exec.Command("xdotool", append([]string{"mousemove", "100", "100"}, args...)...)
		cmd.Env = append(os.Environ(), desktop)
		output, err := cmd.CombinedOutput()
		require.NoError(t, err, "%s", output)
	}
	play(t, connect(t, game.addr), func(g *Game, main *Locator) {
		nodes, picture := g.Find("class:Node").Count(), g.Screenshot()
		g.PressKey("Ctrl+Shift+N")
		assert.False(t, main.Get("paused").Bool(), "the agent's keys do not open it")

		person("key", "ctrl+shift+n", "x", "Escape")
		person("key", "a")
		main.Expect().ToHaveProperty("heard", []string{"N", "A"})
		main.Expect().ToHaveProperty("paused", false)

		person("key", "ctrl+shift+n", "type", `Too "green"!?`)
		main.Expect().ToHaveProperty("paused", true)
		g.Step(2).PressKey("B")
		assert.Equal(t, nodes, g.Find("class:Node").Count())
		assert.True(t, assert.ObjectsAreEqual(picture, g.Screenshot()), "it is in no screenshot")
		person("key", "BackSpace", "shift+Return", "x", "Return")
		main.Expect().ToHaveProperty("paused", false)
		main.Expect().ToHaveProperty("heard", []string{"N", "A", "B"})

		items, _, err := g.Feedback().List(10, false)
		require.NoError(t, err)
		require.Len(t, items, 1)
		assert.Equal(t, Feedback{ID: items[0].ID, Time: items[0].Time, Note: "Too \"green\"!\nx", Source: "game", Scene: "res://main.tscn"}, items[0])
		assert.WithinDuration(t, time.Now(), items[0].Time, time.Minute)
		item, err := g.Feedback().Get(items[0].ID)
		require.NoError(t, err)
		saved, err := png.Decode(bytes.NewReader(item.Picture))
		require.NoError(t, err)
		assert.Equal(t, picture.Bounds(), saved.Bounds())
		assert.Equal(t, color.RGBA{G: 255, A: 255}, saved.At(5, 5))
		assert.Empty(t, g.Errors())
	})
}
