package mcp_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

// heard returns what a fixture has noted since the last call.
func (c client) heard() any {
	c.t.Helper()
	noted := c.get("name:Main", "heard")
	c.eval("name:Main", "heard.clear()")
	return noted
}

func (c client) step(frames int) { c.ok("godot_step", obj{"frames": frames}) }

func TestClickingAndTyping(t *testing.T) {
	t.Parallel()
	c := launched(t, "menu", nil)
	middle := c.eval("name:Start", "get_global_rect().get_center()").(obj)

	clicked := c.ok("godot_click", obj{"selector": "text:start"})
	assert.Subset(t, clicked, obj{"success": true, "button": "left", "matched": 3.0, "ambiguous": true, "clicked_node": "/root/Main/Menu/Start"})
	assert.InDeltaMapValues(t, middle, clicked["clicked_at"], 1)
	assert.Equal(t, obj{"success": true, "button": "left", "clicked_at": middle}, c.ok("godot_click", obj{"position": middle}))
	assert.Equal(t, 2.0, c.get("name:Main", "starts"))

	c.fails("godot_click", obj{"selector": "name:Load"}, "input_mouse failed: node is disabled (code=not_supported")
	c.fails("godot_click", obj{"selector": "name:OldStart"}, "node is hidden")
	c.fails("godot_click", obj{"selector": "name:Main"}, "code=not_supported")
	c.fails("godot_click", obj{"selector": "text:Strat"}, "code=node_not_found", "Start")
	c.fails("godot_click", obj{"position": obj{"x": -5, "y": 0}}, "outside the game's screen")
	c.fails("godot_click", nil, "selector or position is required")

	assert.Equal(t, obj{"success": true, "mode": "by_selector", "moved_to": obj{"x": 320.0, "y": 110.0}}, c.ok("godot_mouse_move", obj{"selector": "name:Swatch"}))
	assert.Equal(t, "absolute", c.ok("godot_mouse_move", obj{"coordinates": obj{"x": 200, "y": 9}})["mode"])
	assert.Equal(t, obj{"x": 200.0, "y": 9.0}, c.eval("/root", "get_mouse_position()"))
	c.eval("name:Grunt", "set_position(Vector2(250, 50))")
	assert.Equal(t, obj{"x": 250.0, "y": 50.0}, c.ok("godot_click", obj{"selector": "name:Grunt"})["clicked_at"])

	c.fails("godot_type_text", obj{"text": "lost"}, "no field has the focus")
	assert.Equal(t, obj{"success": true, "typed_text": "Zoë", "chars_count": 3.0, "total_delay": 0.15}, c.ok("godot_type_text", obj{"selector": "name:Field", "text": "Zoë"}))
	c.ok("godot_press_key", obj{"key": "A", "modifiers": []string{"ctrl"}})
	c.ok("godot_type_text", obj{"text": "aa", "delay_ms": 0})
	assert.Equal(t, "aa", c.get("name:Field", "text"))
}

func TestPressesAnswerBeforeTheirRelease(t *testing.T) {
	t.Parallel()
	c := launched(t, "menu", nil)
	assert.Equal(t, obj{"success": true, "action": "jump"}, c.ok("godot_press_action", obj{"action": "jump", "hold_ms": 500, "strength": 0.75}))
	assert.Equal(t, 0.75, c.eval("/root", `Input.get_action_strength("jump")`))
	c.step(60)
	assert.Equal(t, 30.0, c.get("name:Main", "jump_frames"))
	assert.Equal(t, []any{"+jump", "-jump"}, c.heard())

	for range 2 {
		assert.Equal(t, obj{"success": true, "key": "Space"}, c.ok("godot_press_key", obj{"key": "Space"}))
	}
	c.step(10)
	assert.Equal(t, []any{"+Space", "-Space", "+Space", "-Space"}, c.heard())
	assert.Equal(t, 3.0, c.get("name:Main", "jumps_in_physics"))

	c.ok("godot_press_key", obj{"key": "S", "modifiers": []string{"ctrl"}, "hold_ms": 0})
	c.step(2)
	assert.Contains(t, c.heard(), "saved")
	c.fails("godot_press_key", obj{"key": "Spcae"}, "code=invalid_params", "Space")
	c.fails("godot_press_action", obj{"action": "jmup"}, "code=invalid_params", "jump")

	c.ok("godot_input_sequence", obj{"presses": []obj{
		{"key": "B", "at_ms": 50, "hold_ms": 50}, {"action": "jump", "hold_ms": 200}, {"key": "B", "at_ms": 100, "hold_ms": 200},
	}})
	assert.Equal(t, []any{"+jump", "+B", "-B", "+B", "-jump", "-B"}, c.heard())
	c.fails("godot_input_sequence", obj{"presses": []obj{{"key": "B"}, {"action": "nothing"}}}, "no action")
	c.fails("godot_input_sequence", obj{"presses": []obj{{"key": "B", "action": "jump"}}}, "exactly one")
	c.fails("godot_input_sequence", obj{"presses": []obj{{"action": "jump"}, {"action": "jump", "at_ms": 50}}}, "still down")
	c.step(2)
	assert.Empty(t, c.heard())
	c.ok("godot_input_sequence", obj{"presses": []obj{{"key": "Ctrl+A"}, {"key": "Ctrl+B", "at_ms": 50}}})
	assert.Equal(t, []any{"+Ctrl", "+Ctrl+A", "+Ctrl+B", "-Ctrl+A", "-Ctrl", "-Ctrl+B"}, c.heard())
}

func TestTouchAndOtherButtons(t *testing.T) {
	t.Parallel()
	c := launched(t, "devices", nil)
	a, b := obj{"x": 10.0, "y": 20.0}, obj{"x": 70.0, "y": 50.0}
	assert.Equal(t, obj{"success": true, "index": 0.0, "position": a}, c.ok("godot_touch", obj{"position": a}))
	assert.Equal(t, []any{"+finger 0 (10.0, 20.0)"}, c.heard())
	assert.Equal(t, b, c.ok("godot_touch", obj{"position": a, "drag_to": b, "index": 1, "duration_ms": 200})["drag_to"])
	assert.Equal(t, []any{"+finger 1 (10.0, 20.0)", "-finger 0 (10.0, 20.0)", "-finger 1 (70.0, 50.0)"}, c.heard())

	c.ok("godot_touch", obj{"position": a, "index": 2, "action": "begin"})
	assert.Equal(t, obj{"success": true, "index": 2.0, "action": "move", "from": a, "to": b}, c.ok("godot_touch", obj{"position": a, "drag_to": b, "index": 2, "action": "move"}))
	c.ok("godot_touch", obj{"position": b, "index": 2, "action": "end"})
	assert.Equal(t, []any{"+finger 2 (10.0, 20.0)", "-finger 2 (70.0, 50.0)"}, c.heard())
	assert.Equal(t, obj{"1": obj{"x": 60.0, "y": 30.0}, "2": obj{"x": 60.0, "y": 30.0}}, c.get("name:Main", "fingers"))
	c.fails("godot_touch", obj{"position": a, "action": "move"}, "drag_to is required")

	c.ok("godot_click", obj{"selector": "name:Main", "button": "right", "double_click": true})
	assert.Equal(t, []any{"+Right Mouse Button", "-Right Mouse Button", "+Right Mouse Button (Double Click)", "-Right Mouse Button"}, c.heard())
}

func TestAnOpenDialog(t *testing.T) {
	t.Parallel()
	c := launched(t, "menu", nil)
	c.fails("godot_focus_window", nil, "code=not_supported")
	c.eval("name:Main", `(func(d): d.name = "Ask"; add_child(d); d.popup(Rect2i(150, 100, 120, 80))).call(AcceptDialog.new())`)
	c.step(2)
	c.fails("godot_click", obj{"position": obj{"x": 5, "y": 5}}, "code=not_supported", "/root/Main/Ask")
	c.fails("godot_touch", obj{"position": obj{"x": 5, "y": 5}}, "code=not_supported")
	assert.Equal(t, obj{"success": true, "window": "/root/Main/Ask", "auto_selected": true, "already_focused": true}, c.ok("godot_focus_window", nil))

	c.eval("name:Ask", "set_exclusive(false)")
	c.ok("godot_click", obj{"selector": "name:Swatch"})
	c.eval("name:Ask", "set_exclusive(true)")
	c.fails("godot_press_key", obj{"key": "Enter"}, "code=not_supported")
	assert.Equal(t, false, c.ok("godot_focus_window", obj{"selector": "name:Ask"})["already_focused"])
	c.ok("godot_click", obj{"selector": "text=OK"})
	c.step(2)
	assert.Equal(t, false, c.get("name:Ask", "visible"))
}
