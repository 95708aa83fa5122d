package overlay

import (
	"slices"
	"strings"

	"github.com/godot-stagehand/godot-stagehand/internal/gdscript"
)

// filesShim undoes a side effect of the overlay, so it alone is no reason to have one.
const filesShim = "files"

// generatorShim is a base class, where the others hold functions.
const generatorShim = "generator"

func shimPath(shim string) string { return "/shims/" + shim + ".gd" }

// preload returns an expression for one of the agent's shims.
func preload(agent, shim string) string {
	return "preload(" + gdscript.Quote(agent+shimPath(shim)) + ")"
}

// redirects lists, for each script in the agent's shims folder, the calls that
// it replaces. "Class.name" is a member, "name" a global function and ".name"
// a method on any receiver. The shim's function has the same name, unless
// "=other" follows.
var redirects = map[string]string{
	"random": `randomize=randomize_global .randomize=randomize_on RandomNumberGenerator.new=new_generator`,
	"devices": `Input.mouse_mode Input.get_mouse_mode Input.set_mouse_mode DisplayServer.mouse_get_mode
		DisplayServer.mouse_set_mode=set_mouse_mode Input.get_connected_joypads Input.is_joy_known Input.get_joy_name`,
	"time": `Time.get_ticks_msec Time.get_ticks_usec Time.get_unix_time_from_system Time.get_time_zone_from_system
		Time.get_datetime_dict_from_system Time.get_datetime_string_from_system Time.get_date_dict_from_system
		Time.get_date_string_from_system Time.get_time_dict_from_system Time.get_time_string_from_system
		OS.delay_msec OS.delay_usec Engine.get_frames_per_second Performance.get_monitor`,
	"audio": `.get_playback_position AudioServer.playback_speed_scale AudioServer.get_time_since_last_mix
		AudioServer.get_time_to_next_mix`,
	"work": `Thread.new=new_thread .wait WorkerThreadPool.add_task WorkerThreadPool.add_group_task
		ResourceLoader.load_threaded_request HTTPClient.new=new_http_client StreamPeerTCP.new=new_tcp
		TCPServer.new=new_tcp_server PacketPeerUDP.new=new_udp WebSocketPeer.new=new_web_socket
		WebSocketMultiplayerPeer.new=new_web_socket_peer ENetMultiplayerPeer.new=new_enet_peer`,
	"desktop": `OS.shell_open OS.shell_show_in_file_manager OS.alert OS.get_cmdline_args
		DisplayServer.clipboard_set DisplayServer.clipboard_get DisplayServer.clipboard_has`,
	filesShim: `DirAccess.open DirAccess.get_files_at DirAccess.get_directories_at DirAccess.dir_exists_absolute
		DirAccess.make_dir_absolute DirAccess.make_dir_recursive_absolute DirAccess.remove_absolute DirAccess.rename_absolute
		DirAccess.copy_absolute FileAccess.file_exists FileAccess.get_modified_time ProjectSettings.load_resource_pack`,
	// A recording must not take the events that a game sends to itself for the player's.
	"events": `Input.parse_input_event`,
	"screen": `.is_on_screen .get_image Engine.get_frames_drawn`,
}

// methodTypes lists what each of the redirected methods returns, and where it can
// still be redirected if the game has a method of that name that returns something else.
var methodTypes = map[string]struct {
	returns []string
	only    string
}{
	"randomize":             {[]string{"void"}, gdscript.Statement},
	"wait":                  {nil, gdscript.Statement},
	"get_image":             {[]string{"Image"}, "get_texture"},
	"is_on_screen":          {[]string{"bool", ""}, "never"},
	"get_playback_position": {[]string{"float", ""}, "never"},
}

// rulesFor returns the rewriting that points a game at the agent in the given
// folder. declared is what [gdscript.Declared] says of the whole game.
func rulesFor(agent string, declared []string) gdscript.Rules {
	rules := gdscript.Rules{
		Members: map[string]string{}, Functions: map[string]string{}, Methods: map[string]string{}, Only: map[string]string{},
		Bases: map[string]string{"RandomNumberGenerator": gdscript.Quote(agent + shimPath(generatorShim))},
	}
	for _, declaration := range declared {
		if name, returns, _ := strings.Cut(declaration, " -> "); !slices.Contains(methodTypes[name].returns, returns) {
			rules.Only[name] = methodTypes[name].only
		}
	}
	for shim, calls := range redirects {
		for call := range strings.FieldsSeq(calls) {
			call, function, renamed := strings.Cut(call, "=")
			class, name, dotted := strings.Cut(call, ".")
			if !renamed {
				function = name
			}
			to := preload(agent, shim) + "." + function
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
