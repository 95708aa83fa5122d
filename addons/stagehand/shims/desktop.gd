extends RefCounted
## Replaces the calls that would reach the user's desktop, and records them.

const Loader := preload("../core/loader.gd")

const MAX_KEPT := 10000

static var opened: Array[String] = []
static var alerts: Array[String] = []
## A private display has a clipboard of its own, which text fields share. Elsewhere this one stands in.
static var _is_real: bool = DisplayServer.has_feature(DisplayServer.FEATURE_CLIPBOARD) and not Loader.config.desktop
static var _clipboard := ""


static func shell_open(uri: String) -> Error:
	if opened.size() < MAX_KEPT:
		opened.append(uri)
	return OK


static func shell_show_in_file_manager(path: String, _open_folder: bool = true) -> Error:
	return shell_open(path)


static func alert(text: String, _title: String = "Alert!") -> void:
	if alerts.size() < MAX_KEPT:
		alerts.append(text)


static func clipboard_set(text: String) -> void:
	_clipboard = text
	if _is_real:
		DisplayServer.clipboard_set(text)


static func clipboard_get() -> String:
	return DisplayServer.clipboard_get() if _is_real else _clipboard


static func clipboard_has() -> bool:
	return clipboard_get() != ""


## Leaves out the arguments that start the agent.
static func get_cmdline_args() -> PackedStringArray:
	var all := OS.get_cmdline_args()
	return all.slice(all.find(Loader.config.scene) + 1)


## A LinkButton opens its address from inside the engine.
static func watch_link(link: LinkButton) -> void:
	var record := _on_link_pressed.bind(link)
	if not link.pressed.is_connected(record):
		link.pressed.connect(record)


static func _on_link_pressed(link: LinkButton) -> void:
	if link.uri:
		shell_open(link.uri)
