package stagehand_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/godot-stagehand/godot-stagehand/stagehand"
)

const countsItsStarts = `extends Node
var version := 1
var found_a_save := FileAccess.file_exists("user://save")
var roll := randi()

func _ready() -> void:
	FileAccess.open("user://save", FileAccess.WRITE)
	var starts := OS.get_environment("STARTS")
	FileAccess.open(starts.path_join(str(OS.get_process_id())), FileAccess.WRITE)
`

func TestAGameThatWasStartedAheadIsAFreshOne(t *testing.T) {
	dir, starts := copyProject(t, "values", "game"), t.TempDir()
	write(t, filepath.Join(dir, "main.gd"), countsItsStarts)
	t.Setenv("STARTS", starts)
	play := func() (state string, early bool) {
		t.Run("", func(t *testing.T) {
			game := Launch(t, dir, Headless())
			state, early = fmt.Sprint(game.Find("name:Main").Eval("[version, found_a_save, roll, Time.get_ticks_msec()]"), game.Frame()), game.WasStartedAhead()
		})
		return state, early
	}
	first, _ := play()
	play()
	third, early := play()
	assert.True(t, early)
	assert.Equal(t, first, third)

	edit(t, filepath.Join(dir, "main.gd"), func(text string) string { return strings.Replace(text, ":= 1", ":= 2", 1) })
	edited, early := play()
	assert.False(t, early)
	assert.Equal(t, strings.Replace(first, "1", "2", 1), edited)
	ran, err := os.ReadDir(starts)
	require.NoError(t, err)
	assert.Len(t, ran, 4, "the engine that was not used ran none of the game")
}

func TestASpareLeavesNothingBehind(t *testing.T) {
	if os.Getenv("AS_CHILD") != "" {
		var early bool
		for range 3 {
			t.Run("", func(t *testing.T) { early = headless(t, "menu").Step(3000).WasStartedAhead() })
		}
		assert.True(t, early, "no engine is started ahead, so none can be left")
		return
	}
	t.Parallel()
	temp := t.TempDir()
	child := exec.Command(os.Args[0], "-test.run=^TestASpareLeavesNothingBehind$", "-test.timeout=2m")
	child.Env = append(os.Environ(), "AS_CHILD=1", "TMPDIR="+temp)
	output, err := child.CombinedOutput()
	require.NoError(t, err, "%s", output)
	assert.EventuallyWithT(t, func(t *assert.CollectT) {
		left, _ := filepath.Glob(filepath.Join(temp, "*"))
		assert.Empty(t, left)
	}, 10*time.Second, 10*time.Millisecond)
}

func TestNoEngineIsStartedAheadIfItsStartReadsMoreThanTheProject(t *testing.T) {
	dir, outside := copyProject(t, "values", "game"), filepath.Join(t.TempDir(), "more.cfg")
	edit(t, filepath.Join(dir, "project.godot"), func(text string) string {
		return text + fmt.Sprintf("\n[application]\nconfig/project_settings_override=%q\n", outside)
	})
	for round := range 4 {
		t.Run("", func(t *testing.T) {
			write(t, outside, fmt.Sprintf("[game]\nround=%d\n", round))
			assert.EqualValues(t, round, Launch(t, dir, Headless()).Eval(`ProjectSettings.get_setting("game/round")`).Int())
		})
	}
}

func TestAnEditThatKeepsSizeAndTimeIsSeen(t *testing.T) {
	t.Parallel()
	dir, old := copyProject(t, "values", "game"), time.Now().Add(-time.Hour)
	for version := range 2 {
		script := filepath.Join(dir, "main.gd")
		write(t, script, fmt.Sprintf("extends Node\nvar version := %d\nvar now := Time.get_ticks_msec()\n", version))
		require.NoError(t, os.Chtimes(script, old, old))
		assert.EqualValues(t, version, Launch(t, dir, Headless()).Find("name:Main").Get("version").Int())
	}
}
