package project

import (
	"slices"
	"strconv"
	"strings"

	"github.com/godot-stagehand/godot-stagehand/internal/gdtext"
)

// aliases gives, for the properties that set the same thing, a letter for each part of it that they set.
// The engine obeys the later of two such lines.
var aliases = []struct {
	classes string
	parts   map[string]string
}{
	{"Node3D", map[string]string{"transform": "prs", "position": "p", "basis": "rs", "rotation": "r", "rotation_degrees": "r", "quaternion": "r", "scale": "s"}},
	{"Node2D CanvasLayer", map[string]string{"transform": "prsk", "rotation": "r", "rotation_degrees": "r", "scale": "s", "skew": "k"}},
	{"Node2D", map[string]string{"position": "p"}},
	{"CanvasLayer", map[string]string{"offset": "p"}},
	// A digit is a part that only its property sets, so that no other line takes its place.
	{"Control", map[string]string{
		"rotation": "r", "rotation_degrees": "r", "position": "LTRB0", "size": "RB1", "anchors_preset": "LTRBhv",
		"offset_left": "L2", "offset_top": "T3", "offset_right": "R4", "offset_bottom": "B5",
		"anchor_left": "L6", "anchor_top": "T7", "anchor_right": "R8", "anchor_bottom": "B9", "grow_horizontal": "h+", "grow_vertical": "v-",
	}},
	{"Range", map[string]string{"value": "a", "ratio": "a"}},
	{"Label RichTextLabel", map[string]string{"visible_characters": "a", "visible_ratio": "a"}},
	{"Sprite2D Sprite3D", map[string]string{"frame": "a", "frame_coords": "a"}},
	{"PathFollow2D PathFollow3D", map[string]string{"progress": "a", "progress_ratio": "a"}},
	{"AudioStreamPlayer AudioStreamPlayer2D AudioStreamPlayer3D AudioEffectAmplify", map[string]string{"volume_db": "a", "volume_linear": "a"}},
	{"VideoStreamPlayer", map[string]string{"volume_db": "a", "volume": "a"}},
	{"CapsuleShape2D CapsuleShape3D", map[string]string{"height": "a", "mid_height": "a"}},
}

func (s *survey) partsOf(class, name string) string {
	for _, group := range aliases {
		if parts := group.parts[name]; parts != "" && s.classes.Is(class, strings.Fields(group.classes)...) {
			return parts
		}
	}
	return ""
}

// dropReplaced removes the other lines that set nothing which name does not.
func (s *survey) dropReplaced(target *gdtext.Section, class, name string) {
	parts := s.partsOf(class, name)
	target.Props = slices.DeleteFunc(target.Props, func(other gdtext.Entry) bool {
		theirs := s.partsOf(class, other.Key)
		return other.Key != name && theirs != "" && strings.Trim(theirs, parts) == ""
	})
}

// putLast moves a line below the others that would undo it.
func (s *survey) putLast(target *gdtext.Section, class, name string) {
	parts := s.partsOf(class, name)
	if parts == "" {
		return
	}
	own, last := 0, 0
	for i, other := range target.Props {
		// An anchor and its offset do not undo each other.
		apart := strings.HasPrefix(name, "anchor_") && strings.HasPrefix(other.Key, "offset_") || strings.HasPrefix(name, "offset_") && strings.HasPrefix(other.Key, "anchor_")
		if other.Key == name {
			own = i
		}
		if strings.ContainsAny(s.partsOf(class, other.Key), parts) && !apart {
			last = i
		}
	}
	entry := target.Props[own]
	copy(target.Props[own:last], target.Props[own+1:last+1])
	target.Props[last] = entry
}

// isGlobal reports whether a property needs the node's ancestors, which it does not have while its file is read.
func (s *survey) isGlobal(class, name string) bool {
	local, global := strings.CutPrefix(name, "global_")
	return global && s.partsOf(class, local) != ""
}

// asOffsets turns a Control's position or size into the offsets that a file keeps. It
// returns nil for another property, or if the files already hold those two as they are.
func (e *edit) asOffsets(k stack, name string, given any) (Properties, error) {
	if name != "position" && name != "size" || !e.classes.Is(k.class(), "Control") {
		return nil, nil
	}
	if slices.ContainsFunc(k.layers, func(l layer) bool { return l.Props.Find("position") != nil || l.Props.Find("size") != nil }) {
		return nil, nil
	}
	if given == nil {
		given = []int{0, 0}
	}
	v, err := e.value(given, vector2Property, k.layers[0].Section)
	if err != nil {
		return nil, err
	}
	number := func(key string) float64 {
		_, value := k.get(key)
		n, _ := strconv.ParseFloat(value, 64) // What is not there is 0.
		return n
	}
	const leftWide, topWide, fullRect = 9, 10, 15
	preset, offsets := number("anchors_preset"), Properties{}
	for i, sides := range [][2]string{{"left", "right"}, {"top", "bottom"}} {
		near, far := "offset_"+sides[0], "offset_"+sides[1]
		n, _ := strconv.ParseFloat(v.Items[i].Text, 64) // It has been checked.
		switch anchor := number("anchor_" + sides[0]); {
		case name == "position" && anchor == 0 && (preset <= 0 || preset == leftWide || preset == topWide || preset == fullRect):
			offsets[near], offsets[far] = n, n+number(far)-number(near)
		case name == "size" && anchor == number("anchor_"+sides[1]) && preset < leftWide:
			offsets[far] = number(near) + n
		default:
			return nil, ErrValue.errorf("with this node's anchors it depends on the size of its parent; set offset_left, offset_top, offset_right and offset_bottom")
		}
	}
	return offsets, nil
}
