package stagehand_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	. "github.com/godot-stagehand/godot-stagehand/stagehand"
)

func TestClickLandsOnceInEverySetting(t *testing.T) {
	for _, size := range [][2]int{{640, 480}, {1300, 700}, {500, 900}} {
		t.Run(fmt.Sprint(size), func(t *testing.T) {
			bothWays(t, "clicks", func(t *testing.T, game *Game) {
				main := game.Find("name:Main")
				// Window's stretch modes, each with an aspect: keep, expand or ignore.
				for _, stretch := range [][2]int{{0, 1}, {1, 1}, {1, 4}, {1, 0}, {2, 1}} {
					main.Call("stretch", stretch[0], stretch[1])
					for _, setting := range []string{
						"", "camera", "layer", "rotated", "viewport", "shrunk", "window", "dialog", "scrolled", "scrolled scrolled",
						"sliding", "half_covered", "layer viewport camera", "viewport viewport", "window viewport layer", "window scrolled",
					} {
						main.Call("build", strings.Fields(setting))
						err := game.Try(t.Context(), func(g *Game) { g.Find("name:Target").Click() })
						assert.NoError(t, err, "%v %s", stretch, setting)
						assert.EqualValues(t, 1, main.Get("presses").Int(), "%v %s", stretch, setting)
					}
				}
			}, Size(size[0], size[1]), Timeout(time.Second))
		})
	}
}

func TestClickSaysWhatWasInTheWay(t *testing.T) {
	bothWays(t, "clicks", func(t *testing.T, game *Game) {
		for setting, want := range map[string]string{
			"hidden":                   "node is hidden",
			"faded":                    "node is hidden",
			"disabled":                 "node is disabled",
			"paused":                   "node is paused",
			"restless":                 "still moving",
			"off_screen":               "off screen",
			"clipped":                  "off screen",
			"ignoring":                 "ignores the mouse",
			"covered":                  "covered by /root/Main/Cover",
			"covered_by_pass":          "covered by /root/Main/Cover",
			"covered_by_child":         "covered by /root/Main/Target/Cover",
			"viewport covered_outside": "covered by /root/Main/Cover",
			"under_window":             "covered by /root/Main/Cover",
			"window under_window":      "covered by /root/Main/Cover",
			"behind_dialog":            "exclusive dialog /root/Main/Dialog",
			"viewport deaf":            "input is disabled",
			"swallowed":                "never reached /root/Main/Target",
			"release_swallowed":        "did not fire",
			"right_only":               "did not fire",
			"vanishing":                "did not fire",
		} {
			t.Run(setting, func(t *testing.T) {
				game := game.For(t)
				game.Find("name:Main").Call("build", strings.Fields(setting))
				fails(t, game, ErrNotActionable, func(g *Game) { g.Find("name:Target").Click() }, want)
				assert.Zero(t, game.Find("name:Main").Get("presses").Int())
			})
		}
	}, brief)
}

func TestClickOnACaptionPressesItsButton(t *testing.T) {
	t.Parallel()
	game := headless(t, "clicks", brief)
	main := game.Find("name:Main")
	main.Call("build", []string{"captioned"})
	game.Find("text:Cap").Click()
	assert.EqualValues(t, 1, main.Get("presses").Int())
	for _, setting := range []string{"disabled", "covered"} {
		main.Call("build", []string{"captioned", setting})
		fails(t, game, ErrNotActionable, func(g *Game) { g.Find("text:Cap").Click() }, setting)
	}
}

func TestAClickOnSomethingElseLeavesTheButtonAlone(t *testing.T) {
	t.Parallel()
	game := headless(t, "clicks", brief)
	main := game.Find("name:Main")
	main.Call("build", []string{"in_card"})
	game.Find("name:Card").Click()
	assert.Zero(t, main.Get("presses").Int())
	main.Call("build", []string{"over_label"})
	fails(t, game, ErrNotActionable, func(g *Game) { g.Find("text:Beneath").Click() }, "covered by /root/Main/Target")
}

func TestScrollMovesOnlyByItsNotches(t *testing.T) {
	t.Parallel()
	game := headless(t, "clicks", brief)
	main, scroll := game.Find("name:Main"), game.Find("class:ScrollContainer")
	main.Call("build", []string{"scrolled"})
	notch := scroll.Scroll(0, 1).Get("scroll_vertical").Int()
	game.Find("name:Target >> ..").Scroll(0, 1)
	assert.InDelta(t, 2*notch, scroll.Get("scroll_vertical").Int(), 1)
	main.Set("swallow", true)
	fails(t, game, ErrNotActionable, func(g *Game) { g.Find("class:ScrollContainer").Scroll(0, 1) }, "never reached")
}

func TestPolledMouseAgreesWithEvents(t *testing.T) {
	bothWays(t, "clicks", func(t *testing.T, game *Game) {
		main := game.Find("name:Main")
		main.Call("stretch", 1, 1)
		assert.Equal(t, Vector2{}, game.Eval("get_mouse_position()").Vector2())
		game.ClickAt(100, 75).Step(10)
		assert.Equal(t, Vector2{X: 100, Y: 75}, main.Get("at").Vector2())
		assert.Equal(t, Vector2{X: 100, Y: 75}, main.Get("polled").Vector2())
		assert.EqualValues(t, 1, main.Get("motions").Int(), "the real pointer sends nothing")
		fails(t, game, ErrInvalid, func(g *Game) { g.ClickAt(640, 10) }, "outside the game's screen of 640x480")
	}, Size(1280, 960))
}
