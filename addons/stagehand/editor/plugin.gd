@tool
extends EditorPlugin
## Stagehand in the editor: the toolbar, its dialogs, and a hand in exports.

const Exporter := preload("exporter.gd")
const NoteDialog := preload("note_dialog.gd")
const Preferences := preload("preferences.gd")
const Presence := preload("presence.gd")
const SetupDialog := preload("setup_dialog.gd")
const Starter := preload("starter.gd")

const AUTOLOAD: String = "StagehandServer"

var _exporter: EditorExportPlugin
var _preferences: Preferences
var _toolbar: HBoxContainer
var _presence: Presence
## The agent, while this editor takes clients.
var _agent: GDScript
## What the editor's environment held before a game was started. Null stands for unset.
var _former_environment: Dictionary = {}


## Runs only when a person ticks the plugin, so opening a project never changes it.
func _enable_plugin() -> void:
	if not ProjectSettings.has_setting("autoload/" + AUTOLOAD):
		add_autoload_singleton(AUTOLOAD, Exporter.AUTOLOAD_SCRIPT)


func _disable_plugin() -> void:
	remove_autoload_singleton(AUTOLOAD)


func _enter_tree() -> void:
	_exporter = Exporter.new()
	add_export_plugin(_exporter)
	_preferences = Preferences.new()
	_toolbar = HBoxContainer.new()
	_toolbar.name = "Stagehand"
	var toggle := CheckButton.new()
	toggle.text = "Stagehand"
	toggle.tooltip_text = "Let tests and agents attach to the games that you run from now on."
	toggle.focus_mode = Control.FOCUS_NONE
	toggle.button_pressed = _preferences.value("enabled")
	toggle.toggled.connect(_preferences.store.bind("enabled"))
	_toolbar.add_child(toggle)
	_add_button("Setup", &"Tools", "Set up Stagehand", func() -> Window: return SetupDialog.new(_preferences))
	_add_button("Note", &"Edit", "Leave a picture and a note for the agent", func() -> Window: return NoteDialog.new())
	add_control_to_container(CONTAINER_TOOLBAR, _toolbar)
	# An editor that was launched has an agent already.
	if not Engine.has_meta(&"stagehand_agent"):
		_presence = Presence.new()
		_add_sharing()


func _ready() -> void:
	set_process(false)


func _exit_tree() -> void:
	_restore_environment()
	if _presence:
		_share(false)
		_presence.leave()
	remove_export_plugin(_exporter)
	remove_control_from_container(CONTAINER_TOOLBAR, _toolbar)
	_toolbar.free()


## The editor calls this just before it starts a game, which inherits its environment.
func _build() -> bool:
	_restore_environment()
	if _preferences.value("enabled"):
		var environment: Dictionary = _preferences.environment()
		for variable: String in environment:
			_former_environment[variable] = null
			if OS.has_environment(variable):
				_former_environment[variable] = OS.get_environment(variable)
			OS.set_environment(variable, environment[variable])
		set_process(true)
	return true


## Other programs that the editor starts, such as a text editor, must not get the token.
func _process(_delta: float) -> void:
	if EditorInterface.is_playing_scene():
		_restore_environment()


func _restore_environment() -> void:
	for variable: String in _former_environment:
		if _former_environment[variable] == null:
			OS.unset_environment(variable)
		else:
			OS.set_environment(variable, _former_environment[variable])
	_former_environment.clear()
	set_process(false)


func _add_sharing() -> void:
	# With a second caption, the toolbar would not fit a small screen.
	var toggle := Button.new()
	toggle.name = "ShareEditor"
	toggle.toggle_mode = true
	toggle.theme_type_variation = &"FlatButton"
	toggle.icon = EditorInterface.get_editor_theme().get_icon(&"Instance", &"EditorIcons")
	toggle.tooltip_text = "Share Editor: let tests and agents that run as you attach to this editor, and change its scenes."
	toggle.focus_mode = Control.FOCUS_NONE
	toggle.button_pressed = _preferences.value("editor") or OS.get_environment("STAGEHAND_ENABLED") == "1"
	toggle.toggled.connect(_preferences.store.bind("editor"))
	toggle.toggled.connect(_share)
	_toolbar.add_child(toggle)
	_share(toggle.button_pressed)


func _share(on: bool) -> void:
	if on and _agent == null:
		_agent = Starter.load_agent(Presence.private_folder())
		if _agent and not _agent.call(&"listen", _presence, _allows_code):
			_agent = null
		if _agent == null:
			_presence.withdraw()
			push_error("Stagehand cannot let clients attach to this editor.")
	elif not on and _agent != null:
		_agent.call(&"stop")
		_agent = null
		_presence.withdraw()


func _allows_code() -> bool:
	return _preferences.value("unsafe") or OS.get_environment("STAGEHAND_ALLOW_UNSAFE") == "1"


func _add_button(title: String, icon: StringName, tooltip: String, make_dialog: Callable) -> void:
	var button := Button.new()
	button.name = title
	button.flat = true
	button.focus_mode = Control.FOCUS_NONE
	button.icon = EditorInterface.get_editor_theme().get_icon(icon, &"EditorIcons")
	button.tooltip_text = tooltip
	button.pressed.connect(_open.bind(make_dialog))
	_toolbar.add_child(button)


func _open(make_dialog: Callable) -> void:
	var dialog: Window = make_dialog.call()
	_toolbar.add_child(dialog)
	dialog.popup_centered()
	dialog.visibility_changed.connect(dialog.queue_free)
