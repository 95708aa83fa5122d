package recording

import (
	"encoding/json"
	"fmt"
	"math"
)

// The types of event. The first six are those of version 1.
const (
	Key          = "key"
	MouseButton  = "mouse_button"
	MouseMotion  = "mouse_motion"
	Action       = "action"
	ScreenTouch  = "screen_touch"
	ScreenDrag   = "screen_drag"
	JoypadButton = "joypad_button"
	JoypadMotion = "joypad_motion"
	Magnify      = "magnify_gesture"
	Pan          = "pan_gesture"

	// These are not input events of the engine.
	JoypadConnection = "joypad_connection"
	Pointer          = "pointer"
	Resize           = "resize"
	Scroll           = "scroll"
	Edit             = "edit"

	// With these, a person asks for an assertion on what they point at, or for a golden.
	Pick   = "pick"
	Golden = "golden"
)

var firstTypes = []string{Key, MouseButton, MouseMotion, Action, ScreenTouch, ScreenDrag}

var allTypes = append([]string{JoypadButton, JoypadMotion, Magnify, Pan, JoypadConnection, Pointer, Resize, Scroll, Edit, Pick, Golden}, firstTypes...)

// An Event is one thing that reached the game. Most fields are those of Godot's
// InputEvent classes.
type Event struct {
	// Frame is the frame that the event came before, counted from 1 at the start
	// of the recording. A recording in real time has none.
	Frame Int    `json:"frame,omitempty"`
	Time  Int    `json:"t_ms"`
	Type  string `json:"type"`
	// AtOnce is true if the game handled it at the end of the frame before.
	AtOnce bool `json:"at_once,omitempty"`

	// Key is the key's name, which is only for the reader.
	Key         string   `json:"key,omitempty"`
	Action      string   `json:"action,omitempty"`
	Device      Int      `json:"device,omitempty"`
	Index       Int      `json:"index,omitempty"`
	ButtonIndex Int      `json:"button_index,omitempty"`
	Pressed     *bool    `json:"pressed,omitempty"`
	Strength    *float32 `json:"strength,omitempty"`
	Axis        Int      `json:"axis,omitempty"`
	AxisValue   *float32 `json:"axis_value,omitempty"`
	Connected   bool     `json:"connected,omitempty"`

	Keycode         Int  `json:"keycode,omitempty"`
	PhysicalKeycode Int  `json:"physical_keycode,omitempty"`
	KeyLabel        Int  `json:"key_label,omitempty"`
	Unicode         Int  `json:"unicode,omitempty"`
	Location        Int  `json:"location,omitempty"`
	Echo            bool `json:"echo,omitempty"`
	Shift           bool `json:"shift,omitempty"`
	Ctrl            bool `json:"ctrl,omitempty"`
	Alt             bool `json:"alt,omitempty"`
	Meta            bool `json:"meta,omitempty"`

	Position    XY       `json:"position,omitzero"`
	Relative    XY       `json:"relative,omitzero"`
	Velocity    XY       `json:"velocity,omitzero"`
	ButtonMask  Int      `json:"button_mask,omitempty"`
	DoubleClick bool     `json:"double_click,omitempty"`
	DoubleTap   bool     `json:"double_tap,omitempty"`
	Canceled    bool     `json:"canceled,omitempty"`
	Factor      *float32 `json:"factor,omitempty"`
	Delta       XY       `json:"delta,omitzero"`
	Pressure    float32  `json:"pressure,omitempty"`
	Tilt        XY       `json:"tilt,omitzero"`

	Size  XY      `json:"size,omitzero"`
	Node  string  `json:"node,omitempty"`
	Value float64 `json:"value,omitempty"`
}

// IsPress reports whether the event presses something.
func (e Event) IsPress() bool { return e.Pressed != nil && *e.Pressed }

// XY is a point or a distance.
type XY struct {
	X float32 `json:"x"`
	Y float32 `json:"y"`
}

// An Int may be written as a float, as Godot does once it has read a file.
type Int int64

// UnmarshalJSON drops a fraction.
func (n *Int) UnmarshalJSON(data []byte) error {
	var number float64
	if json.Unmarshal(data, &number) != nil || math.Abs(number) > 1<<53 {
		return fmt.Errorf("%.40s is not a whole number", data)
	}
	*n = Int(number)
	return nil
}
