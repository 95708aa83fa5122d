package stagehand_test

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/godot-stagehand/godot-stagehand/godotproc"
	. "github.com/godot-stagehand/godot-stagehand/stagehand"
)

func refused(t *testing.T, project string, kind Kind, words string, opts ...Option) {
	t.Helper()
	instance, err := Start(t.Context(), project, opts...)
	if err == nil {
		instance.Close()
	}
	failure(t, err, kind, words)
}

func enginePath(t testing.TB) string {
	engine, err := godotproc.FindEngine(context.Background(), "")
	require.NoError(t, err)
	return engine.Path
}

// fakeEngine makes GODOT_BIN a shell script.
func fakeEngine(t *testing.T, script string) {
	path := filepath.Join(t.TempDir(), "godot")
	write(t, path, "#!/bin/sh\n"+script+"\n")
	t.Setenv("STAGEHAND_GODOT_BIN", "")
	t.Setenv("GODOT_BIN", path)
}

func TestABadProjectGetsOneClearError(t *testing.T) {
	t.Parallel()
	changed := func(file, text string) string {
		dir := copyProject(t, "values", "game")
		write(t, filepath.Join(dir, file), text)
		return dir
	}
	refused(t, t.TempDir(), ErrLaunch, "no project.godot")
	refused(t, changed("project.godot", "config_version=5\n"), ErrLaunch, "no main scene")
	refused(t, changed("project.godot", "config_version=4\n"), ErrLaunch, "Godot 3 project")
	refused(t, changed("Game.csproj", "<Project/>"), ErrLaunch, "not the .NET build")
	refused(t, changed("main.gd", "extends Node2D\nfunc ("), ErrGame, "res://main.gd:2: Parse Error")
	refused(t, "../testdata/faults", ErrLaunch, "res://broken.tscn:4", Scene("broken.tscn"))
	refused(t, "../testdata/faults", ErrLaunch, `did you mean "res://main.tscn"?`, Scene("res://mains.tscn"))
	refused(t, "../testdata/faults", ErrInvalid, "AllowErrors", AllowErrors("("))
	refused(t, "../testdata/faults", ErrInvalid, "Size(0, 0)", Size(0, 0))
	refused(t, "../testdata/faults", ErrInvalid, "UserData", UserData("no such folder"))
}

func TestABadMachineGetsOneClearError(t *testing.T) {
	const project = "../testdata/values"
	godot := enginePath(t)

	fakeEngine(t, "echo 4.2.2.stable.official")
	refused(t, project, ErrLaunch, "needs Godot 4.3")
	fakeEngine(t, "echo 3.6.stable; exit 255")
	refused(t, project, ErrLaunch, "is Godot 3.6")
	fakeEngine(t, "echo libc is missing; exit 1")
	refused(t, project, ErrLaunch, "libc is missing")

	fakeEngine(t, "echo 4.6.stable.mono.official")
	csharp := copyProject(t, "values", "game")
	write(t, filepath.Join(csharp, "Game.csproj"), "<Project/>")
	refused(t, csharp, ErrLaunch, "dotnet build")

	t.Setenv("GODOT_BIN", "/no/such/godot")
	refused(t, project, ErrLaunch, "GODOT_BIN names no Godot program")

	t.Setenv("PATH", t.TempDir())
	t.Setenv("HOME", t.TempDir())
	t.Setenv("GODOT_BIN", "")
	t.Setenv("GODOT_PATH", "")
	refused(t, project, ErrLaunch, "found no Godot engine")

	t.Setenv("GODOT_BIN", godot)
	refused(t, project, ErrLaunch, "found no Xvfb")
}

func TestOptionsReachTheGame(t *testing.T) {
	bothWays(t, "menu", func(t *testing.T, game *Game) {
		assert.Equal(t, []string{"--level", "a b"}, decoded[[]string](game.Eval("OS.get_cmdline_user_args()")))
		assert.Equal(t, "a=b", game.Eval(`OS.get_environment("MODE")`).String())
		assert.Equal(t, Vector2{X: 800, Y: 300}, game.Find("name:Main").Get("ready_size").Vector2())
		assert.Equal(t, "pt_BR", game.Eval("OS.get_locale()").String())
		assert.False(t, game.Eval(`OS.has_environment("STAGEHAND_AGENT")`).Bool(), "the token is gone")
		assert.EqualValues(t, 2, game.Eval("get_child_count(true)").Int(), "the agent adds no node")
	}, Args("--level", "a b"), Env("MODE=a=b"), Size(800, 300), Locale("pt_BR"))
}

func TestTheSeedDecidesTheRandomNumbers(t *testing.T) {
	t.Parallel()
	first := func(seed int64) int64 { return headless(t, "values", Seed(seed)).Eval("randi()").Int() }
	assert.Equal(t, first(5), drawn(t, "values", Seed(5)).Eval("randi()").Int())
	assert.NotEqual(t, first(5), first(6))
}

func TestLockstepStandsStillAndRealTimeRuns(t *testing.T) {
	t.Parallel()
	still, running := headless(t, "menu"), headless(t, "menu", RealTime())
	began := time.Now()
	running.Find("text:Start").Click()
	running.Find("%Score").Expect().ToHaveText("Score: 10")
	assert.Greater(t, time.Since(began), 900*time.Millisecond, "the game's timer of 1 s runs on the wall clock")
	assert.EqualValues(t, 1, still.Find("name:Main").Get("frames").Int())

	frame := running.Frame()
	assert.Eventually(t, func() bool { return running.Frame() > frame+5 }, time.Minute, 20*time.Millisecond)
}

func TestInstanceOutsideATest(t *testing.T) {
	t.Parallel()
	instance, err := Start(t.Context(), "../testdata/menu", Headless())
	require.NoError(t, err)
	defer instance.Close()

	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	assert.ErrorIs(t, instance.Try(ctx, func(g *Game) { g.Advance(100 * time.Hour) }), context.DeadlineExceeded)

	var kept *Game
	var turns sync.WaitGroup
	for range 4 {
		turns.Go(func() {
			assert.NoError(t, instance.Try(t.Context(), func(g *Game) { kept = g.Step(1) }))
		})
	}
	turns.Wait()
	assert.PanicsWithError(t, (&Error{
		Op: "Step(1)", Reason: "this handle was used after its test or its Try had ended",
		Hint: "use a game only within the test that launched it, and call For(t) in a subtest",
	}).Error(), func() { kept.Step(1) })
	assert.PanicsWithValue(t, "mine", func() { _ = instance.Try(t.Context(), func(*Game) { panic("mine") }) })

	require.NoError(t, instance.Close())
	failure(t, instance.Try(t.Context(), func(g *Game) { g.Step(1) }), ErrInvalid, "closed")
}

func TestImportRunsOnlyWhenNeededAndLeavesGitClean(t *testing.T) {
	imports := filepath.Join(t.TempDir(), "imports")
	fakeEngine(t, `case "$*" in *--import*) echo >>`+imports+`;; esac; exec `+enginePath(t)+` "$@"`)
	dir := copyProject(t, "menu", "game")
	git := func(args ...string) string {
		out, err := exec.Command("git", append([]string{"-C", dir, "-c", "user.name=t", "-c", "user.email=t@example.com"}, args...)...).CombinedOutput()
		require.NoError(t, err, "%s", out)
		return string(out)
	}
	git("init")
	git("add", ".")
	git("commit", "-m", "game")
	launch := func(wantImports int, why string) {
		var games sync.WaitGroup
		for range 3 {
			games.Go(func() {
				instance, err := Start(t.Context(), dir, Headless())
				if assert.NoError(t, err) {
					assert.NoError(t, instance.Close())
				}
			})
		}
		games.Wait()
		count, _ := os.ReadFile(imports)
		assert.Len(t, count, wantImports, why)
	}
	launch(1, "three games at once share one import")
	assert.Empty(t, git("status", "--porcelain"))
	edit(t, filepath.Join(dir, "enemy.gd"), func(s string) string { return s + "\nvar health := 1\n" })
	launch(1, "the body of a script needs no import")
	write(t, filepath.Join(dir, "ally.gd"), "class_name Ally\nextends Enemy\n")
	write(t, filepath.Join(dir, "dot.svg"), `<svg xmlns="http://www.w3.org/2000/svg" width="4" height="4"/>`)
	launch(2, "a new class and a new asset need one")
	assert.Equal(t, " M enemy.gd\n?? ally.gd\n?? dot.svg\n?? dot.svg.import\n", git("status", "--porcelain"))
	Launch(t, dir, Headless()).Expect().ToSatisfy(`load("res://ally.gd") == Ally and load("res://dot.svg").get_width() == 4`)
}

func TestStrictWarningsStayTheGamesOwn(t *testing.T) {
	t.Parallel()
	dir := copyProject(t, "values", "game")
	settings := "[debug]\n"
	for warning := range strings.FieldsSeq(`untyped_declaration inferred_declaration unsafe_method_access unsafe_property_access
		unsafe_cast unsafe_call_argument return_value_discarded shadowed_variable_base_class unused_parameter`) {
		settings += "gdscript/warnings/" + warning + "=2\n"
	}
	write(t, filepath.Join(dir, "override.cfg"), settings)
	write(t, filepath.Join(dir, "main.gd"), "extends Node2D\nvar rng: RandomNumberGenerator = RandomNumberGenerator.new()\nfunc _ready() -> void:\n\trng.randomize()\n")
	write(t, filepath.Join(dir, "loose.gd"), "extends Node\nvar untyped = 1\n")
	game := Launch(t, dir, Headless())
	game.Find("name:Main").Expect().ToSatisfy("rng.seed != 0")
	fails(t, game, ErrGame, func(g *Game) { g.Eval(`load("res://loose.gd")`) }, "res://loose.gd:2")
}

func TestALaunchThatIsCutShortFailsCleanly(t *testing.T) {
	fakeEngine(t, `case "$*" in --version) echo 4.6.stable;; *) exec sleep 600;; esac`)
	m := newModule(t, "values", "", `func TestSlow(t *testing.T) { stagehand.Launch(t, "../game", stagehand.Headless()) }`)
	output := m.test(t, "-timeout=4s")
	assert.Contains(t, output, "about to reach the -timeout")
	assert.NotContains(t, output, "panic")
}

func TestAFailedLaunchIsIndexedInANewFolder(t *testing.T) {
	root := filepath.Join(t.TempDir(), "new")
	t.Setenv("STAGEHAND_ARTIFACTS", root)
	spyOn(t, func(t testing.TB) { headless(t, "values", Scene("none.tscn")) })
	assert.FileExists(t, filepath.Join(root, "index.html"))
}
