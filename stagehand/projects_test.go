package stagehand_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/godot-stagehand/godot-stagehand/stagehand"
)

// playsWell checks input, the clock, the rewritten scripts and user:// on a copy of the menu.
func playsWell(t *testing.T, game *Game) {
	t.Helper()
	game.Find("text:Start").Click()
	game.Find("%Score").Expect().ToHaveText("Score: 10")
	assert.Equal(t, "TWO\nLINES", game.Find("name:Title").Text())
	assert.Equal(t, 2, game.Find("class:Enemy").Count())
	assert.EqualValues(t, 1000, game.Eval("Bank.opened_at").Int())
	assert.Equal(t, filepath.ToSlash(game.UserDir()), game.Eval("OS.get_user_data_dir()").String())
	assert.Equal(t, 640, game.Advance(10*time.Minute).Screenshot().Bounds().Dx())
}

func TestProjectsAsPeopleHaveThem(t *testing.T) {
	t.Parallel()
	settings := func(text string) func(*testing.T, string) string {
		return func(t *testing.T, dir string) string {
			edit(t, filepath.Join(dir, "project.godot"), func(s string) string { return s + "\n" + text + "\n" })
			return dir
		}
	}
	autoload := func(code string) func(*testing.T, string) string {
		return func(t *testing.T, dir string) string {
			edit(t, filepath.Join(dir, "bank.gd"), func(s string) string { return s + "\nfunc _ready() -> void:\n\t" + code + "\n" })
			return dir
		}
	}
	resave := func(prefix string, names ...string) func(*testing.T, string) string {
		return func(t *testing.T, dir string) string {
			for _, name := range names {
				edit(t, filepath.Join(dir, name), func(s string) string { return prefix + strings.ReplaceAll(s, "\n", "\r\n") })
			}
			return dir
		}
	}
	for name, change := range map[string]func(t *testing.T, dir string) string{
		"CRLF": resave("", "project.godot", "main.tscn", "main.gd", "bank.gd", "enemy.gd"),
		"BOM":  resave("\ufeff", "project.godot", "main.gd", "bank.gd", "enemy.gd"),
		"symlinks": func(t *testing.T, dir string) string {
			outside := filepath.Join(t.TempDir(), "bank.gd")
			require.NoError(t, os.Rename(filepath.Join(dir, "bank.gd"), outside))
			require.NoError(t, os.Symlink(outside, filepath.Join(dir, "bank.gd")))
			require.NoError(t, os.Symlink("nowhere", filepath.Join(dir, "dangling")))
			require.NoError(t, os.Symlink(dir, dir+"-link"))
			return dir + "-link"
		},
		"read-only": func(t *testing.T, dir string) string {
			require.NoError(t, os.Chmod(dir, 0o555))
			t.Cleanup(func() {
				assert.NoDirExists(t, filepath.Join(dir, ".godot"))
				require.NoError(t, os.Chmod(dir, 0o755))
			})
			return dir
		},
		"uid main scene in override.cfg": func(t *testing.T, dir string) string {
			edit(t, filepath.Join(dir, "main.tscn"), func(s string) string { return strings.Replace(s, "format=3", `format=3 uid="uid://c3main1"`, 1) })
			settings("[application]\nrun/main_scene=\"res://other.tscn\"")(t, dir)
			write(t, filepath.Join(dir, "override.cfg"), "[application]\nrun/main_scene=\"uid://c3main1\"\nconfig/name=\"A: \\\"B\\\"/ü\"\n")
			return filepath.Join(dir, "project.godot")
		},
		"custom user folder": settings("[application]\nconfig/use_custom_user_dir=true\nconfig/custom_user_dir_name=\"Studio/My Game\""),
		"slow and smooth physics, fullscreen, low processor mode": settings(`[physics]
common/physics_ticks_per_second=20
common/physics_interpolation=true
[display]
window/size/mode=3
[application]
run/low_processor_mode=true
run/max_fps=30
run/frame_delay_msec=20`),
		"time_scale and a frame cap":         autoload("Engine.time_scale = 0.25; Engine.max_fps = 30; OS.low_processor_usage_mode = true"),
		"an autoload that refuses arguments": autoload(`assert(OS.get_cmdline_args().is_empty(), str(OS.get_cmdline_args()))`),
		"an autoload that changes scene": func(t *testing.T, dir string) string {
			settings("[application]\nrun/main_scene=\"res://other.tscn\"")(t, dir)
			return autoload(`get_tree().change_scene_to_file.call_deferred("res://main.tscn")`)(t, dir)
		},
		"a main loop of its own": func(t *testing.T, dir string) string {
			write(t, filepath.Join(dir, "loop.gd"), "class_name Loop\nextends SceneTree\nvar began := false\nfunc _initialize():\n\tbegan = true\n")
			autoload(`assert(get_tree().began)`)(t, dir)
			return settings("[application]\nrun/main_loop_type=\"Loop\"")(t, dir)
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			playsWell(t, Launch(t, change(t, copyProject(t, "menu", "my gäme [1] 100% 日本"))))
		})
	}
}

func TestAMainLoopWithoutATreeIsRefused(t *testing.T) {
	t.Parallel()
	dir := copyProject(t, "values", "game")
	write(t, filepath.Join(dir, "override.cfg"), "[application]\nrun/main_loop_type=\"MainLoop\"\n")
	refused(t, dir, ErrLaunch, "not a script that extends SceneTree", Headless())
}

func TestAGameStartsOnADamagedImportCache(t *testing.T) {
	t.Parallel()
	dir := copyProject(t, "menu", "game")
	write(t, filepath.Join(dir, "dot.svg"), `<svg xmlns="http://www.w3.org/2000/svg" width="4" height="4"/>`)
	check := func() {
		game := Launch(t, dir, Headless())
		game.Expect().ToSatisfy(`$Main/Boss is Enemy and load("res://dot.svg").get_width() == 4`)
		game.Quit()
	}
	check()
	for _, pattern := range []string{"imported/*.ctex", "global_script_class_cache.cfg"} {
		damaged, err := filepath.Glob(filepath.Join(dir, ".godot", pattern))
		require.NoError(t, err)
		require.NoError(t, os.Truncate(damaged[0], 9))
		check()
	}
}
