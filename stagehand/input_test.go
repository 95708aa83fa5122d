package stagehand_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	. "github.com/godot-stagehand/godot-stagehand/stagehand"
)

func TestAPressIsSeenOnceByEveryKindOfCode(t *testing.T) {
	bothWays(t, "menu", func(t *testing.T, game *Game) {
		main := game.Find("name:Main")
		presses := 0
		for _, setup := range []string{"0", `Input.set("use_accumulated_input", false)`, `Engine.set("physics_ticks_per_second", 15)`} {
			game.Eval(setup)
			game.PressAction("jump").PressKey("Space")
			presses += 2
			assert.Equal(t, []string{"+jump", "-jump", "+Space", "-Space"}, heard(game))
			assert.EqualValues(t, presses, main.Get("jumps_in_process").Int(), setup)
			assert.EqualValues(t, presses, main.Get("jumps_in_physics").Int(), setup)
		}
	})
}

func TestHoldLastsExactlyItsFrames(t *testing.T) {
	t.Parallel()
	game := headless(t, "menu")
	game.Hold("jump", 250*time.Millisecond).Step(5)
	assert.EqualValues(t, 15, game.Find("name:Main").Get("jump_frames").Int())
	fails(t, game, ErrUnknown, func(g *Game) { g.Hold("jmup", time.Second) }, `did you mean "jump"?`)
	fails(t, game, ErrInvalid, func(g *Game) { g.ActionUp("jump") }, "not held")
}

func TestKeys(t *testing.T) {
	t.Parallel()
	game := headless(t, "menu")
	game.PressKey("ctrl+s")
	assert.Equal(t, []string{"+Ctrl", "+Ctrl+S", "saved", "-Ctrl+S", "-Ctrl"}, heard(game))
	game.KeyDown("Ctrl").PressKey("S")
	assert.True(t, game.Eval("Input.is_key_pressed(KEY_CTRL)").Bool())
	game.KeyUp("Ctrl")
	assert.Equal(t, []string{"+Ctrl", "+Ctrl+S", "saved", "-Ctrl+S", "-Ctrl"}, heard(game))
	game.PressKey("Esc").PressKey("page down").PressKey("F5").PressKey("+")
	assert.Equal(t, []string{"+Escape", "-Escape", "+PageDown", "-PageDown", "+F5", "-F5", "+Shift", "+Shift+Equal", "-Shift+Equal", "-Shift"}, heard(game))
	fails(t, game, ErrUnknown, func(g *Game) { g.PressKey("Ctrl+Entr") }, `did you mean "Enter"?`)
	assert.Empty(t, game.Log())
}

func TestTypeAnyText(t *testing.T) {
	bothWays(t, "menu", func(t *testing.T, game *Game) {
		field := game.Find("name:Field").Click()
		game.Type("Aa 1!+é日😀\n").Type("ll").PressKey("Backspace")
		assert.Equal(t, "Aa 1!+é日😀l", field.Text())
		field.Set("editable", false)
		fails(t, game, ErrNotActionable, func(g *Game) { g.Type("x") }, "read-only")
	}, brief)
}

func TestTypeNeedsSomethingToTakeIt(t *testing.T) {
	t.Parallel()
	fails(t, headless(t, "values", brief), ErrNotActionable, func(g *Game) { g.Type("x") }, "no field has the focus")
	game := headless(t, "menu", brief)
	fails(t, game, ErrNotActionable, func(g *Game) { g.Type("x") }, "no field has the focus")
	game.Find("name:Field").Set("visible", false)
	assert.Equal(t, []string{"+X", "-X"}, heard(game.Type("x")), "without a field, a script may take it")
}

func TestASubtestReleasesWhatItHolds(t *testing.T) {
	t.Parallel()
	game := headless(t, "menu")
	game.KeyDown("A")
	t.Run("holds", func(t *testing.T) { game.For(t).ActionDown("jump").KeyDown("Shift") })
	game.Expect().Within(0).ToSatisfy(`Input.is_key_pressed(KEY_A) and not (Input.is_action_pressed("jump") or Input.is_key_pressed(KEY_SHIFT))`)
}
