package stagehand_test

import (
	"fmt"
	"image/color"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/godot-stagehand/godot-stagehand/godotproc"
	. "github.com/godot-stagehand/godot-stagehand/stagehand"
)

// template finds one of Debian's export templates. They lie beside the engine's
// program, which may be behind the script that .ci/install-godot writes.
func template(t *testing.T, engine, kind string) string {
	program, err := filepath.EvalSymlinks(engine)
	require.NoError(t, err)
	if info, err := os.Stat(program); err == nil && info.Size() < 1<<16 {
		script, _ := os.ReadFile(program)
		if m := regexp.MustCompile(`(?m)^exec "([^"]+)"`).FindSubmatch(script); m != nil {
			program = string(m[1])
		}
	}
	path := filepath.Join(filepath.Dir(program), "godot-template-"+kind)
	require.FileExists(t, path, "these tests need Debian's export templates: see .ci/install-godot")
	return path
}

// export makes a real "debug" or "release" export of the project in dir.
func export(t *testing.T, dir, kind string, embed bool) string {
	engine, err := godotproc.FindEngine(t.Context(), "")
	require.NoError(t, err)
	write(t, filepath.Join(dir, "export_presets.cfg"), fmt.Sprintf(`[preset.0]
name="Linux"
platform="Linux"
runnable=true
export_filter="all_resources"
include_filter=""
exclude_filter=""
[preset.0.options]
custom_template/debug=%q
custom_template/release=%q
binary_format/embed_pck=%v
binary_format/architecture=%q
`, template(t, engine.Path, "debug"), template(t, engine.Path, "release"), embed, map[string]string{"amd64": "x86_64", "arm64": "arm64"}[runtime.GOARCH]))
	program, home := filepath.Join(t.TempDir(), "game.bin"), t.TempDir()
	cmd := exec.CommandContext(t.Context(), engine.Path, "--headless", "--path", dir, "--export-"+kind, "Linux", program)
	cmd.Env = append(os.Environ(), "XDG_DATA_HOME="+home, "XDG_CONFIG_HOME="+home, "XDG_CACHE_HOME="+home)
	out, err := cmd.CombinedOutput()
	require.NoError(t, err, "%s", out)
	return program
}

func TestExportedGames(t *testing.T) {
	t.Parallel()
	for _, kind := range []string{"debug", "release"} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			program := export(t, withAddon(t), kind, kind == "release")
			byHandWith := func(env []string, args ...string) *byHand {
				env = append(env, enabled, anyPort, unsafe, "STAGEHAND_AUTH_TOKEN="+secret)
				return startByHand(t, program, godotproc.Config{Display: godotproc.Headless, Env: env, Args: args})
			}
			var optIn []string
			if kind == "release" {
				dormant := byHandWith(nil, "--quit-after", "3")
				assert.Zero(t, dormant.exitCode(time.Minute))
				assert.Contains(t, dormant.Output(), "also needs STAGEHAND_ALLOW_RELEASE=1")
				assert.NotContains(t, dormant.Output(), "listening")
				optIn = []string{"STAGEHAND_ALLOW_RELEASE=1"}
			}
			attached := connect(t, byHandWith(optIn).awaitPort().addr)
			assert.Equal(t, Version, attached.Info().AddonVersion)
			assert.Empty(t, attached.Info().ProjectDir)
			play(t, attached, func(g *Game, main *Locator) {
				g.Find("text:Go").Click()
				main.Expect().ToSatisfy("clicks == 1")
				assert.Equal(t, kind == "debug", g.Eval("OS.is_debug_build()").Bool())
				g.ChangeScene("other.tscn").Expect().ToHaveScene("other.tscn")
			})

			saves := t.TempDir()
			write(t, filepath.Join(saves, "save.txt"), "level 3")
			game := Launch(t, program, Seed(7), UserData(saves))
			main := game.Find("name:Main")
			assert.Equal(t, headless(t, "attach", Seed(7)).Find("name:Main").Get("roll").Int(), main.Get("roll").Int())
			assert.Equal(t, game.UserDir(), game.Eval("OS.get_user_data_dir()").String())
			assert.Equal(t, "level 3", game.Eval(`FileAccess.get_file_as_string("user://save.txt")`).String())
			game.Advance(time.Minute)
			assert.Equal(t, []int{3601, 3601}, decoded[[]int](main.Eval("[frames, ticks]")))
			game.Find("text:Go").Click()
			assert.Equal(t, color.NRGBA{R: 255, A: 255}, game.Screenshot().At(350, 250))
			fails(t, game, ErrGame, func(g *Game) { g.Find("name:Main").Set("complaint", "broken") }, "broken")
			fails(t, game, ErrInvalid, func(g *Game) { g.Eval("nonsense") })
			fails(t, game, ErrUnsupported, func(g *Game) { g.Date() })
			game.ChangeScene("other.tscn").Restart().Expect().ToHaveScene("main.tscn")

			_, err := Start(t.Context(), program, Scene("other.tscn"))
			failure(t, err, ErrInvalid, "ChangeScene")
		})
	}
	t.Run("without the addon", func(t *testing.T) {
		t.Parallel()
		program := export(t, copyProject(t, "attach", "plain"), "release", false)
		_, err := Start(t.Context(), program)
		failure(t, err, ErrLaunch, "does not have the Stagehand addon", "godot-stagehand setup")

		pack := filepath.Join(filepath.Dir(program), "game.pck")
		_, err = Start(t.Context(), pack)
		failure(t, err, ErrLaunch, "name the exported program")
		require.NoError(t, os.Truncate(pack, 200))
		_, err = Start(t.Context(), program)
		failure(t, err, ErrLaunch, "its pack is damaged")
		require.NoError(t, os.Remove(pack))
		_, err = Start(t.Context(), program)
		failure(t, err, ErrLaunch, "neither a project's folder nor an exported game")
	})
}
