package mcp

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/godot-stagehand/godot-stagehand/internal/failure"
	"github.com/godot-stagehand/godot-stagehand/internal/gametime"
	"github.com/godot-stagehand/godot-stagehand/internal/param"
	"github.com/godot-stagehand/godot-stagehand/stagehand"
)

var buttons = map[string]stagehand.MouseButton{"left": stagehand.LeftButton, "right": stagehand.RightButton, "middle": stagehand.MiddleButton}

type clickArgs struct {
	Selector Selector `json:"selector" doc:"Of several matches, a visible button wins."`
	Position *xy      `json:"position" doc:"Used if there is no selector."`
	Button   string   `json:"button" default:"left" enum:"left,right,middle"`
	Double   bool     `json:"double_click" flag:"double"`
}

func (a clickArgs) Check() error {
	return needOne(a.Selector != "" || a.Position != nil, "selector or position")
}

type moveArgs struct {
	Selector    Selector `json:"selector"`
	Coordinates *xy      `json:"coordinates" doc:"Used if there is no selector."`
}

func (a moveArgs) Check() error {
	return needOne(a.Selector != "" || a.Coordinates != nil, "selector or coordinates")
}

type held struct {
	Hold param.Milliseconds `json:"hold_ms" default:"100" range:"0.." doc:"The release comes this much game time later, after the answer."`
}

type keyArgs struct {
	Key       string   `json:"key" need:"" doc:"Godot's name for it, such as Enter, Space or A."`
	Modifiers []string `json:"modifiers" enum:"shift,ctrl,alt,meta"`
	held
}

type actionArgs struct {
	Action   string  `json:"action" need:"" doc:"An action of the input map."`
	Strength float64 `json:"strength" default:"1" range:"0..1"`
	held
}

type typeArgs struct {
	Text     string             `json:"text" need:"" doc:"A line break is Enter."`
	Delay    param.Milliseconds `json:"delay_ms" default:"50" range:"0.." doc:"The time for each character."`
	Selector Selector           `json:"selector" doc:"Clicked first."`
}

type touchArgs struct {
	Position xy                 `json:"position" need:""`
	Finger   int                `json:"index" range:"0..9" doc:"The finger."`
	Action   string             `json:"action" default:"tap" enum:"tap,begin,move,end"`
	To       *xy                `json:"drag_to" doc:"Where a move goes. It turns a tap into a swipe."`
	Duration param.Milliseconds `json:"duration_ms" default:"100" range:"0.."`
}

func (a touchArgs) Check() error {
	return needOne(a.Action != "move" || a.To != nil, "for a move, drag_to")
}

type focusArgs struct {
	Selector Selector `json:"selector" doc:"The default is the open dialog that lacks the focus."`
}

var pointerCodes = failure.Codes{stagehand.ErrInvalid: failure.NotSupported}

var inputOperations = []Operation{
	OnGame(Operation{Tool: "godot_click", Action: "click", Command: "input click", Method: "input_mouse", codes: pointerCodes,
		Doc: "Click a node or a point. It waits until the node can take the click, and fails if it cannot."}, click),

	OnGame(Operation{Tool: "godot_mouse_move", Action: "mouse_move", Command: "input move", Method: "input_mouse_move", codes: pointerCodes, Doc: "Move the mouse to a node or a point."},
		func(_ *Call, g *stagehand.Game, a moveArgs) (any, error) {
			if a.Selector == "" {
				g.MoveMouse(a.Coordinates.X, a.Coordinates.Y)
				return Fields{"success": true, "moved_to": a.Coordinates, "mode": "absolute"}, nil
			}
			node, _, err := a.Selector.pointed(g)
			if err != nil {
				return nil, err
			}
			to := node.Point()
			g.MoveMouse(to.X, to.Y)
			return Fields{"success": true, "moved_to": xyOf(to), "mode": "by_selector"}, nil
		}),

	OnGame(Operation{Tool: "godot_press_key", Action: "press_key", Command: "input key <key>", Method: "input_key", Doc: "Press a key."},
		func(_ *Call, g *stagehand.Game, a keyArgs) (any, error) {
			g.Begin(stagehand.Press{Key: strings.Join(append(slices.Compact(a.Modifiers), a.Key), "+"), For: a.Hold.Duration()})
			return Fields{"success": true, "key": a.Key}, nil
		}),

	OnGame(Operation{Tool: "godot_press_action", Action: "press_action", Command: "input action <action>", Method: "input_action", Doc: "Press an input action."},
		func(_ *Call, g *stagehand.Game, a actionArgs) (any, error) {
			g.Begin(stagehand.Press{Action: a.Action, Strength: &a.Strength, For: a.Hold.Duration()})
			return Fields{"success": true, "action": a.Action}, nil
		}),

	OnInstance(Operation{Tool: "godot_type_text", Action: "type_text", Command: "input text <text>", Method: "input_text", Doc: "Type text into the focused field."}, typeText),

	OnGame(Operation{Tool: "godot_touch", Action: "touch", Command: "input touch", Method: "input_touch", Doc: "Tap or swipe, or put down, move or lift a finger."}, touch),

	OnGame(Operation{Tool: "godot_focus_window", Action: "focus_window", Command: "input focus", codes: pointerCodes, Doc: "Give the keyboard to a window or a dialog."}, focusWindow),
}

func click(_ *Call, g *stagehand.Game, a clickArgs) (any, error) {
	result := Fields{"success": true, "button": a.Button}
	if a.Selector == "" {
		g.ClickAtAs(a.Position.X, a.Position.Y, buttons[a.Button], a.Double)
		return merged(result, Fields{"clicked_at": a.Position}), nil
	}
	node, matched, err := a.Selector.pointed(g)
	if err != nil {
		return nil, err
	}
	if result["matched"] = matched; matched > 1 {
		result["ambiguous"] = true
	}
	found, _ := node.Inspect(stagehand.Inspection{Limit: 1, Accessibility: true})
	if len(found) > 0 {
		result["clicked_node"] = found[0].Path
	}
	if len(found) > 0 && slices.Contains([]string{"Marker2D", "Node2D"}, found[0].Class) && !found[0].Accessibility.State["hidden"] {
		at := node.Point() // It has nothing of its own to hit, and only marks a place.
		g.ClickAtAs(at.X, at.Y, buttons[a.Button], a.Double)
	} else {
		node.ClickAs(buttons[a.Button], a.Double)
	}
	return merged(result, Fields{"clicked_at": xyOf(g.Pointer())}), nil
}

func typeText(c *Call, a typeArgs) (any, error) {
	const stroke = 2 * time.Second / gametime.FrameRate // A press and its release.
	count, delay := utf8.RuneCountInString(a.Text), min(a.Delay.Duration(), time.Hour)
	c.Allow(time.Duration(count) * max(delay, stroke))
	var missing error
	err := c.Try(func(g *stagehand.Game) {
		var node *stagehand.Locator
		if a.Selector == "" {
			return
		} else if node, _, missing = a.Selector.pointed(g); missing == nil {
			node.Click()
		}
	})
	for _, r := range strings.ReplaceAll(a.Text, "\r\n", "\n") {
		if err = cmp.Or(err, missing); err == nil {
			err = c.Try(func(g *stagehand.Game) { g.Type(string(r)).Advance(max(0, delay-stroke)) })
		}
	}
	return orNothing(Fields{"success": true, "typed_text": a.Text, "chars_count": count, "total_delay": (time.Duration(count) * delay).Seconds()}, cmp.Or(err, missing))
}

func touch(c *Call, g *stagehand.Game, a touchArgs) (any, error) {
	result, from := Fields{"success": true, "index": a.Finger, "position": a.Position, "action": a.Action}, a.Position
	switch {
	case a.Action == "begin":
		g.TouchDown(a.Finger, from.X, from.Y)
	case a.Action == "end":
		g.TouchMove(a.Finger, from.X, from.Y).TouchUp(a.Finger)
	case a.Action == "move":
		g.TouchMove(a.Finger, a.To.X, a.To.Y)
		delete(result, "position")
		result["from"], result["to"] = from, a.To
	default:
		press := stagehand.Press{Touch: new(from.vector()), Finger: a.Finger, For: a.Duration.Duration()}
		if delete(result, "action"); a.To == nil {
			g.Begin(press)
			break
		}
		c.Allow(press.For)
		press.SlideTo, result["drag_to"] = new(a.To.vector()), a.To
		g.Sequence(press)
	}
	return result, nil
}

func focusWindow(_ *Call, g *stagehand.Game, a focusArgs) (any, error) {
	windows := g.Find("class:Window")
	if a.Selector != "" {
		if _, err := a.Selector.present(g); err != nil {
			return nil, err
		}
		windows = a.Selector.all(g).Filter("class:Window")
	}
	found, _ := windows.Inspect(stagehand.Inspection{Limit: 1000, Properties: []string{"exclusive"}, Accessibility: true})
	if a.Selector == "" {
		found = slices.DeleteFunc(found, func(w *stagehand.NodeInfo) bool {
			return w.Accessibility.State["hidden"] || !w.Properties["exclusive"].Bool()
		})
		slices.Reverse(found) // A dialog that another opened comes after it.
	}
	if len(found) == 0 {
		return nil, failure.NotSupported.Errorf("there is no such window, or no open dialog")
	}
	focused := found[0].Accessibility.State["focused"]
	if !focused {
		at(g, found[0].Path).Focus()
	}
	return Fields{"success": true, "window": found[0].Path, "auto_selected": a.Selector == "", "already_focused": focused}, nil
}
