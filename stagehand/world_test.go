package stagehand_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	. "github.com/godot-stagehand/godot-stagehand/stagehand"
)

func world(game *Game, steps string) *Locator {
	game.Find("name:Main").Call("build", strings.Fields(steps))
	if strings.HasPrefix(steps, "tiles") {
		return game.Find("name:T").Cell(3, 4)
	}
	return game.Find("name:T")
}

func TestClickReallyHitsWorldTargets(t *testing.T) {
	bothWays(t, "world", func(t *testing.T, game *Game) {
		for _, stretched := range []bool{false, true} {
			if stretched {
				game.Find("/root").Set("content_scale_size", Vector2i{X: 640, Y: 480}).Set("content_scale_mode", 1).Set("content_scale_aspect", 1)
				game.Resize(1300, 700)
			}
			for _, steps := range []string{
				"area", "area zoomed", "area moving", "area health_bar", "area rival", "bullet", "ring", "ring zoomed", "tiles", "tiles zoomed",
				"body", "body moving", "body half_hidden", "torus", "surface",
			} {
				t.Run(steps, func(t *testing.T) {
					world(game.For(t), steps).Click()
					assert.Equal(t, []string{"down", "up"}, heard(game))
				})
			}
		}
		for _, steps := range []string{"area", "body", "touch_button backdrop"} {
			world(game, steps).Tap()
			assert.Equal(t, []string{"down", "up"}, heard(game), steps)
		}
		game.MoveMouse(1, 1)
		target := world(game, "body")
		target.Expect().Within(0).ToEmit("mouse_entered", func() { target.Hover() })
	}, Timeout(time.Second))
}

func TestWorldTargetsSayWhatWasInTheWay(t *testing.T) {
	bothWays(t, "world", func(t *testing.T, game *Game) {
		for steps, want := range map[string]string{
			"area aside":          "off screen",
			"ring aside":          "off screen",
			"body aside":          "off screen",
			"body turned_away":    "behind the camera",
			"surface turned_away": "behind the camera",
			"body walled":         "hidden behind /root/Main/Wall",
			"torus walled":        "hidden behind /root/Main/Wall",
			"surface walled":      "hidden behind /root/Main/Wall",
			"area backdrop":       "covered by /root/Main/Backdrop",
			"tiles backdrop":      "covered by /root/Main/Backdrop",
			"area unpickable":     "not pickable",
			"touch_button":        "never reached",
		} {
			fails(t, game, ErrNotActionable, func(g *Game) { world(g, steps).Click() }, want)
			assert.Empty(t, heard(game), steps)
		}
		fails(t, game, ErrNotActionable, func(g *Game) { world(g, "touch_button touch_only").Tap() }, "Touchscreen()")
		game.Find("/root").Set("physics_object_picking", false)
		fails(t, game, ErrNotActionable, func(g *Game) { world(g, "area").Click() }, "physics_object_picking is off")
	}, brief)
}

func TestTouchscreenShowsItsButtons(t *testing.T) {
	bothWays(t, "world", func(t *testing.T, game *Game) {
		world(game, "touch_button touch_only").Tap()
		assert.Equal(t, []string{"down", "up"}, heard(game))
	}, Touchscreen())
}

func TestDrag(t *testing.T) {
	bothWays(t, "world", func(t *testing.T, game *Game) {
		world(game, "cards").DragTo(game.Find("name:Slot"))
		assert.Equal(t, []string{"T at (20.0, 20.0)"}, heard(game))
		fails(t, game, ErrNotActionable, func(g *Game) { g.Find("name:Joker").DragTo(g.Find("name:Slot")) }, "refused the drop")
		fails(t, game, ErrNotActionable, func(g *Game) { g.Find("name:Glued").DragTo(g.Find("name:Slot")) }, "did not start a drag")
		fails(t, game, ErrNotFound, func(g *Game) { g.Find("name:T").DragTo(g.Find("name:Slat")) }, `did you mean "Slot"?`)
		game.Step(1).Expect().Within(0).ToSatisfy("not gui_is_dragging() and Input.get_mouse_button_mask() == 0")
		game.Find("name:T").DragBy(380, 180)
		assert.Equal(t, []string{"T at (20.0, 20.0)"}, heard(game))

		world(game, "area marker").DragTo(game.Find("name:Goal"))
		assert.Equal(t, []string{"down", "up"}, heard(game), "down on the area, up on the marker")
	}, brief)
}

func TestPlaces(t *testing.T) {
	t.Parallel()
	game := headless(t, "world", brief)
	area, goal := world(game, "area marker"), game.Find("name:Goal")
	assert.Equal(t, Rect2{Position: Vector2{X: 200, Y: 150}, Size: Vector2{X: 80, Y: 80}}, area.Bounds())
	goal.Expect().ToBeOnScreen()
	area.Expect().ToBeNear(goal, 250)
	fails(t, game, ErrAssertion, func(g *Game) { g.Find("name:T").Expect().ToBeNear(Vector2{X: 200}, 10) }, "150 away")
	fails(t, game, ErrInvalid, func(g *Game) { g.Find("name:T").Expect().ToBeNear(Vector3{}, 10) }, "2D")
	fails(t, game, ErrNotFound, func(g *Game) { g.Find("name:T").Expect().Not().ToOverlap(g.Find("name:Gaol")) }, `"Goal"`)
	world(game, "area moving").Expect().Within(time.Second).Not().ToBeOnScreen()

	body := world(game, "body walled")
	body.Expect().ToBeOnScreen()
	body.Expect().Not().ToOverlap(game.Find("name:Wall"))
	body.Set("position.z", 2.2).Expect().ToOverlap(game.Find("name:Wall"))
	world(game, "body turned_away").Expect().Not().ToBeOnScreen()
}
