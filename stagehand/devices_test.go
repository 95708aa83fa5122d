package stagehand_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	. "github.com/godot-stagehand/godot-stagehand/stagehand"
)

func TestMouseButtonsAndWheel(t *testing.T) {
	bothWays(t, "devices", func(t *testing.T, game *Game) {
		game.Find("name:Main").DoubleClick().RightClick().MiddleClick().ClickWith("Ctrl+Shift").Scroll(-1, 2)
		assert.Equal(t, []string{
			"+Left Mouse Button", "-Left Mouse Button", "+Left Mouse Button (Double Click)", "-Left Mouse Button",
			"+Right Mouse Button", "-Right Mouse Button", "+Middle Mouse Button", "-Middle Mouse Button",
			"+Ctrl+Shift+Left Mouse Button", "-Ctrl+Shift+Left Mouse Button",
			"+Mouse Wheel Down", "-Mouse Wheel Down", "+Mouse Wheel Down", "-Mouse Wheel Down", "+Mouse Wheel Left", "-Mouse Wheel Left",
		}, heard(game))
		game.MoveMouse(10, 20).MoveMouseBy(5, -5).MouseDown(RightButton)
		game.Expect().Within(0).ToSatisfy("get_mouse_position() == Vector2(15, 15) and Input.is_mouse_button_pressed(MOUSE_BUTTON_RIGHT)")
		game.MouseUp(RightButton)
		fails(t, game, ErrInvalid, func(g *Game) { g.MouseUp(RightButton) }, "not held")
	})
}

func TestACapturedMouseGivesRelativeMotion(t *testing.T) {
	bothWays(t, "devices", func(t *testing.T, game *Game) {
		main := game.Find("name:Main").Hover()
		main.Call("capture")
		game.Step(30).MoveMouseBy(3000, -20).MoveMouseBy(1, 0).Step(30)
		assert.Equal(t, Vector2{X: 3001, Y: -20}, main.Get("look").Vector2())
		fails(t, game, ErrNotActionable, func(g *Game) { g.Find("name:Main").Click() }, "captured")
	}, brief)
}

func TestTouch(t *testing.T) {
	bothWays(t, "devices", func(t *testing.T, game *Game) {
		game.Find("/root").Set("content_scale_size", Vector2i{X: 640, Y: 480}).Set("content_scale_mode", 1)
		main := game.Find("name:Main").Tap().Swipe(100, 50)
		assert.Equal(t, []string{"+finger 0 (200.0, 100.0)", "-finger 0 (200.0, 100.0)", "+finger 0 (200.0, 100.0)", "-finger 0 (300.0, 150.0)"}, heard(game))
		main.Expect().Within(0).ToHaveProperty("fingers", map[int]Vector2{0: {X: 100, Y: 50}})

		main.Pinch(2)
		assert.Equal(t, []string{"+finger 0 (155.0, 100.0)", "+finger 1 (245.0, 100.0)", "-finger 1 (290.0, 100.0)", "-finger 0 (110.0, 100.0)"}, heard(game))

		game.TouchDown(0, 10, 10).TapAt(20, 20).TouchMove(0, 30, 30).TouchUp(0)
		assert.Equal(t, []string{"+finger 0 (10.0, 10.0)", "+finger 1 (20.0, 20.0)", "-finger 1 (20.0, 20.0)", "-finger 0 (30.0, 30.0)"}, heard(game))

		before := game.Frame()
		main.LongPress(time.Second)
		assert.Equal(t, 62, game.Frame()-before, "one frame to see it still, and one for the release")
		fails(t, game, ErrInvalid, func(g *Game) { g.TouchUp(3) }, "not down")
		fails(t, game, ErrInvalid, func(g *Game) { g.Find("name:Main").Swipe(5000, 0) }, "outside")
	}, Size(1280, 960))
}

func TestGamepads(t *testing.T) {
	bothWays(t, "devices", func(t *testing.T, game *Game) {
		main := game.Find("name:Main")
		game.Gamepad(0).Press("a")
		game.Gamepad(1).Press("A")
		assert.Equal(t, []string{"pad 0 true", "+pad 0 button 0", "-pad 0 button 0", "pad 1 true", "+pad 1 button 0", "-pad 1 button 0"}, heard(game))
		assert.EqualValues(t, 1, main.Get("fired").Int(), "only pad 1 is bound")
		assert.Equal(t, "[0, 1]", fmt.Sprint(game.Eval("Input.get_connected_joypads()")))

		game.Gamepad(0).Tilt("right", -0.5, 0).Pull("LT", 0.25).Down("Start")
		game.Expect().Within(0).ToSatisfy("Input.get_joy_axis(0, JOY_AXIS_RIGHT_X) == -0.5 and Input.is_joy_button_pressed(0, JOY_BUTTON_START)")
		game.Gamepad(0).Disconnect()
		assert.Equal(t, []string{
			"pad 0 axis 2 -0.5", "pad 0 axis 4 0.25", "+pad 0 button 6", "-pad 0 button 6", "pad 0 axis 4 0.0", "pad 0 axis 2 0.0", "pad 0 false",
		}, heard(game))
		fails(t, game, ErrUnknown, func(g *Game) { g.Gamepad(1).Press("Strat") }, `did you mean "Start"?`)
		fails(t, game, ErrInvalid, func(g *Game) { g.Gamepad(1).Tilt("left", 2, 0) }, "-1 to 1")
	})
}

func TestHoldUntilStopsOnTheFrame(t *testing.T) {
	t.Parallel()
	game := headless(t, "devices", brief)
	main := game.Find("name:Main")
	game.HoldUntil("fire", main, "fired == 5").HoldKeyUntil("F", main, "fired == 10").Gamepad(0).HoldUntil("RT", main, "fired == 15")
	assert.EqualValues(t, 15, game.Step(5).Find("name:Main").Get("fired").Int())
	fails(t, game, ErrAssertion, func(g *Game) { g.HoldUntil("fire", g.Find("name:Main"), "fired < 0") }, "fired is the int 34")
	game.Step(1).Expect().Within(0).Not().ToSatisfy(`Input.is_action_pressed("fire")`)
}
