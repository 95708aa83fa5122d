package stagehand_test

import (
	"image"
	"image/color"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/godot-stagehand/godot-stagehand/stagehand"
	"github.com/godot-stagehand/godot-stagehand/visual"
)

func TestScreenshotShowsTheLatestChange(t *testing.T) {
	t.Parallel()
	game := drawn(t, "menu")
	swatch := game.Find("name:Swatch")
	assert.Equal(t, image.Rect(0, 0, 640, 480), game.Screenshot().Bounds())
	picture := swatch.Set("color", Color{B: 1, A: 1}).Screenshot()
	assert.Equal(t, image.Rect(0, 0, 40, 20), picture.Bounds())
	assert.Equal(t, color.NRGBA{B: 255, A: 255}, picture.At(0, 0))
	assert.Equal(t, color.NRGBA{B: 255, A: 255}, picture.At(39, 19))
	assert.Equal(t, 1, game.Frame())
	fails(t, headless(t, "menu"), ErrUnsupported, func(g *Game) { g.Screenshot() }, "Headless()")
}

func TestCheapFramesChangeNothing(t *testing.T) {
	t.Parallel()
	for _, scene := range []string{"notifiers", "particles", "bouncing", "particles_3d", "reflection", "shader_time", "painting", "split_screen"} {
		t.Run(scene, func(t *testing.T) {
			t.Parallel()
			play := func(opts ...Option) (*Game, *Locator) {
				game := drawn(t, "drawing", opts...)
				game.Step(7).Find("name:Main").Call(scene)
				return game, game.Find("name:Main")
			}
			full, fullMain := play(DrawEveryFrame())
			cheap, cheapMain := play()
			blind, blindMain := play(Headless())
			for range 3 {
				diff := visual.Compare(full.Step(40).Screenshot(), cheap.Step(40).Screenshot())
				assert.True(t, diff.Match(), "frame %d: %v", cheap.Frame(), diff)
				blind.Step(40)
				const state = "str([history, sleeper.process_mode, flat_is_on_screen(), randi()])"
				want := fullMain.Eval(state).String()
				assert.Equal(t, want, cheapMain.Eval(state).String())
				if scene != "reflection" { // A probe sees the notifiers around it, and a headless engine has none.
					assert.Equal(t, want, blindMain.Eval(state).String(), "headless")
				}
			}
			if scene == "notifiers" {
				assert.Len(t, decoded[[]string](fullMain.Get("history")), 4)
			}
		})
	}
}

func TestAStretchedWindowIsDrawnAtItsOwnSize(t *testing.T) {
	t.Parallel()
	for mode, want := range map[string]image.Rectangle{"CANVAS_ITEMS": image.Rect(0, 0, 320, 240), "VIEWPORT": image.Rect(0, 0, 640, 480)} {
		stretch := "(func(): set_content_scale_size(Vector2i(640, 480)); set_content_scale_aspect(Window.CONTENT_SCALE_ASPECT_KEEP); " +
			"set_content_scale_mode(Window.CONTENT_SCALE_MODE_" + mode + ")).call()"
		cheap, menu := drawn(t, "drawing", Size(400, 240)), drawn(t, "menu", Size(400, 240))
		cheap.Eval(stretch)
		cheap.Find("name:Main").Call("notifiers")
		assert.Equal(t, want, cheap.Step(5).Screenshot().Bounds(), mode)

		menu.Eval(stretch)
		swatch := menu.Step(1).Find("name:Swatch").Screenshot()
		assert.Equal(t, want.Dx()/16, swatch.Bounds().Dx(), mode)
		assert.Equal(t, color.NRGBA{R: 255, A: 255}, swatch.At(0, 0), mode)
	}
}

func TestAScreenshotChangesNoLaterFrame(t *testing.T) {
	t.Parallel()
	for _, scene := range []string{"particles", "bouncing", "reflection"} {
		looked, plain := drawn(t, "drawing"), drawn(t, "drawing")
		for _, game := range []*Game{looked, plain} {
			game.Find("name:Main").Call(scene)
		}
		for range 5 {
			looked.Step(7).Screenshot()
		}
		assert.Equal(t, "no pixel differs", visual.Compare(plain.Step(45).Screenshot(), looked.Step(10).Screenshot()).String(), scene)
	}
}

func TestTheGameCanLookAtItsOwnPicture(t *testing.T) {
	t.Parallel()
	game := drawn(t, "drawing")
	game.Find("name:Main").Call("notifiers")
	for _, awaited := range []bool{true, false} {
		assert.Equal(t, Vector2{X: 640, Y: 480}, game.Step(3).Find("name:Main").Call("photo", awaited).Vector2())
	}
	headless(t, "drawing").Find("name:Main").Call("drawn")
}

func TestHeadlessRefusesWhatItCannotMatch(t *testing.T) {
	t.Parallel()
	game := headless(t, "drawing")
	game.Find("/root").Set("use_occlusion_culling", true)
	game.Find("name:Main").Call("notifiers")
	fails(t, game, ErrGame, func(g *Game) { g.Step(1) }, "occlusion culling", "without Headless()")
}

func TestGoldenLifeCycle(t *testing.T) {
	game := drawn(t, "menu")
	t.Chdir(t.TempDir())
	golden := filepath.Join("testdata", "golden", t.Name(), "menu.png")
	check := func() *spy { return spyOn(t, func(t testing.TB) { game.For(t).Expect().ToMatchScreenshot("menu") }) }

	t.Setenv("STAGEHAND_UPDATE", "")
	assert.Contains(t, check().message(), "write it with go test -update")
	assert.NoFileExists(t, golden)

	t.Setenv("STAGEHAND_UPDATE", "1")
	assert.Equal(t, []string{"stagehand: wrote the new golden " + golden}, check().logs)
	assert.FileExists(t, "testdata/golden/.gdignore")

	t.Setenv("STAGEHAND_UPDATE", "")
	assert.Empty(t, check().message())
	before, err := os.ReadFile(golden)
	require.NoError(t, err)
	game.Find("name:Swatch").Set("color.r", 254.0/255)
	message := check().message()
	assert.Contains(t, message, "800 of 307200 pixels differ")
	for _, label := range []string{"actual", "difference", "screenshot", "log"} {
		path := regexp.MustCompile(label + `: +(\S+)`).FindStringSubmatch(message)
		require.NotNil(t, path, message)
		assert.FileExists(t, path[1])
	}
	after, err := os.ReadFile(golden)
	require.NoError(t, err)
	assert.Equal(t, before, after)
}

func TestNamesBecomeSafeDistinctPaths(t *testing.T) {
	for name, want := range map[string]string{
		"TestA/plain_é#01": "TestA/plain_é#01", "a:b*?": "a%3Ab%2A%3F", "a%3Ab": "a%253Ab",
		"../up": "%2E%2E/up", "nul/COM1.x": "%6Eul/%43OM1.x", "a//b.": "a/%/b%2E",
	} {
		assert.Equal(t, filepath.FromSlash(want), SafePath(name))
	}
}

func TestGoldensThatPeopleCanLiveWith(t *testing.T) {
	game := drawn(t, "menu")
	t.Chdir(t.TempDir())
	dir := filepath.Join("testdata", "golden", t.Name())
	check := func(name string, opts ...MatchOption) *spy {
		return spyOn(t, func(t testing.TB) { game.For(t).Expect().ToMatchScreenshot(name, opts...) })
	}
	swatch, score := game.Find("name:Swatch"), game.Find("%Score")
	t.Setenv("STAGEHAND_UPDATE", "1")
	for _, name := range []string{"menu", "Menu", "stale"} {
		check(name)
	}
	check("masked", Mask(score), MaskRect(300, 100, 40, 20))
	check("variant", PerRenderer(), PerPlatform())
	assert.FileExists(t, filepath.Join(dir, "variant@"+runtime.GOOS+"@gl_compatibility.png"))
	spelled, err := filepath.Glob(filepath.Join(dir, "Menu~*.png"))
	require.NoError(t, err)
	assert.Len(t, spelled, 1, "names that differ only in case get different files")

	t.Setenv("STAGEHAND_UPDATE", "")
	swatch.Set("color.r", 250.0/255)
	assert.Empty(t, check("menu", MaxColorDistance(5)).message())
	assert.Empty(t, check("Menu", MaxDiffPixels(800)).message())
	assert.Empty(t, check("menu", MaxDiffShare(0.003)).message())
	assert.NotEmpty(t, check("menu", MaxColorDistance(4), MaxDiffPixels(799), IgnoreAntialiasing()).message())
	score.Set("text", "Score: 8")
	assert.Empty(t, check("masked", Mask(score, swatch)).message())
	assert.Regexp(t, `40x20 at \(300, 100\): /root/Main/Swatch \(ColorRect\)\n.* at .*: /root/Main/Menu/Score`, check("menu").message())
	assert.Contains(t, check("menu", Mask(game.Find("name:Scor"))).message(), `did you mean "Score"?`)
	assert.Contains(t, check("menu", MaskRect(0, 0, 640, 480)).message(), "checks nothing")

	assert.Contains(t, check("menu", MaxDiffPixels(640*480)).message(), "checks nothing")
	assert.Empty(t, check("masked", Mask(score, swatch.Set("position.y", 300))).message(), "what is masked may move")
	assert.Contains(t, check("masked", Mask(score), MaskRect(0, 0, 639, 480)).message(), "masks have changed")

	write(t, filepath.Join(dir, "unused.png"), "")
	write(t, filepath.Join(dir, "variant@plan9@mobile.png"), "")
	unused, err := UnusedGoldens()
	require.NoError(t, err)
	assert.Equal(t, []string{filepath.Join(dir, "unused.png")}, unused)

	t.Setenv("STAGEHAND_UPDATE", "1")
	ForgetGoldens()
	assert.Empty(t, check("masked", Mask(score, swatch)).logs, "what matches is not rewritten")
	assert.Regexp(t, `updated the golden .*stale.png: \d+ of 307200 pixels differ`, check("stale").logs)
}

func TestScreenshotOfANodeInTheWorld(t *testing.T) {
	t.Parallel()
	game := drawn(t, "world")
	ring := world(game, "ring").Set("rotation", 0).Screenshot()
	assert.Equal(t, image.Rect(0, 0, 60, 60), ring.Bounds())
	assert.Equal(t, color.NRGBA{R: 255, G: 255, B: 255, A: 255}, ring.At(0, 0))
	torus := world(game, "torus").Screenshot()
	assert.InDelta(t, 150, torus.Bounds().Dx(), 25)
	assert.NotEqual(t, torus.At(0, 0), torus.At(torus.Bounds().Dx()/2, 25), "it is drawn where it was just put")
	fails(t, game, ErrNotActionable, func(g *Game) { world(g, "ring aside").Screenshot() }, "off screen")
}
