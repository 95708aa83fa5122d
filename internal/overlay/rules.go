package overlay

import (
	"strings"

	"github.com/godot-stagehand/godot-stagehand/internal/gdscript"
)

// redirects lists, for each script in the agent's shims folder, the calls that
// it replaces. "Class.name" is a member, "name" a global function and ".name"
// a method on any receiver. The shim's function has the same name, unless
// "=other" follows.
var redirects = map[string]string{
	"random": `randomize=randomize_global .randomize=randomize_on RandomNumberGenerator.new=new_generator`,
	"devices": `Input.mouse_mode Input.get_mouse_mode Input.set_mouse_mode DisplayServer.mouse_get_mode
		DisplayServer.mouse_set_mode=set_mouse_mode Input.get_connected_joypads Input.is_joy_known Input.get_joy_name`,
	"screen": `.is_on_screen .get_image Engine.get_frames_drawn`,
}

// Rules returns the rewriting that points a game at the agent in the given folder.
func Rules(agent string) gdscript.Rules {
	rules := gdscript.Rules{Members: map[string]string{}, Functions: map[string]string{}, Methods: map[string]string{}}
	for shim, calls := range redirects {
		for call := range strings.FieldsSeq(calls) {
			call, function, renamed := strings.Cut(call, "=")
			class, name, dotted := strings.Cut(call, ".")
			if !renamed {
				function = name
			}
			to := "preload(" + gdscript.Quote(agent+"/shims/"+shim+".gd") + ")." + function
			switch {
			case !dotted:
				rules.Functions[call] = to
			case class == "":
				rules.Methods[name] = to
			default:
				rules.Members[call] = to
			}
		}
	}
	return rules
}
