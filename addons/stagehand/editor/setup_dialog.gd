@tool
extends AcceptDialog
## Shows what a client needs in order to attach, and tries it on the running game.

const Preferences := preload("preferences.gd")

var _preferences: Preferences
var _width: float = 640.0 * EditorInterface.get_editor_scale()
var _page := VBoxContainer.new()
var _configuration := TextEdit.new()
var _token := LineEdit.new()
var _verdict: Label
var _request := HTTPRequest.new()


func _init(preferences: Preferences) -> void:
	_preferences = preferences
	title = "Set Up Stagehand"
	ok_button_text = "Close"
	add_child(_page)
	_add_client()
	_add_game()
	_add_test()


func _add_client() -> void:
	_add_text("1. Add this to your MCP client's configuration").theme_type_variation = &"HeaderSmall"
	var program := LineEdit.new()
	program.name = "Program"
	program.text = _preferences.program()
	program.text_changed.connect(_preferences.store.bind("program"))
	program.text_changed.connect(_show_configuration.unbind(1))
	_add_row("Program", [program, _button("Copy JSON", func() -> void: DisplayServer.clipboard_set(_configuration.text))])
	_configuration.editable = false
	_configuration.scroll_fit_content_height = true
	_configuration.add_theme_font_override(&"font", EditorInterface.get_editor_theme().get_font(&"source", &"EditorFonts"))
	_page.add_child(_configuration)
	_show_configuration()


func _add_game() -> void:
	_add_text("2. Give the agent this port and token, for godot_connect").theme_type_variation = &"HeaderSmall"
	var port := SpinBox.new()
	port.min_value = 1
	port.max_value = 65535
	port.value = _preferences.value("port")
	port.update_on_text_changed = true
	port.value_changed.connect(_preferences.store.bind("port"))
	_add_row("Port", [port])
	_token.name = "Token"
	_token.text = _preferences.token()
	_token.editable = false
	_token.secret = true
	_add_row("Token", [
		_token, _button("Show", func() -> void: _token.secret = not _token.secret),
		_button("Copy", func() -> void: DisplayServer.clipboard_set(_token.text)), _button("Renew", _renew_token),
	])
	_add_option("unsafe", "Allow unsafe calls: whoever has the token can run any code as you")
	_add_option("remote", "Accept connections from other machines, unencrypted")


func _add_test() -> void:
	_add_text("3. With Stagehand on in the toolbar and the game running, test it").theme_type_variation = &"HeaderSmall"
	_verdict = _add_text("Changes here apply to the next game that you run.")
	_verdict.name = "Verdict"
	_verdict.custom_minimum_size.y = 48.0 * EditorInterface.get_editor_scale()
	add_button("Test Connection").pressed.connect(_test)
	_request.timeout = 5.0
	_request.max_redirects = 0
	_request.body_size_limit = 1 << 16
	_request.request_completed.connect(_on_answer)
	add_child(_request)


func _show_configuration() -> void:
	_configuration.text = JSON.stringify({ "mcpServers": { "godot-stagehand": { "command": _preferences.program() } } }, "  ")


func _renew_token() -> void:
	_preferences.store("", "token")
	_token.text = _preferences.token()


func _test() -> void:
	_say(&"font_color", "Connecting...")
	_request.cancel_request()
	_request.request("http://127.0.0.1:%d/stagehand" % _preferences.value("port"), ["Authorization: Bearer " + _preferences.token()])


func _on_answer(result: int, status: int, lines: PackedStringArray, _body: PackedByteArray) -> void:
	var port: int = _preferences.value("port")
	var headers: Dictionary = {}
	for line: String in lines:
		headers[line.get_slice(":", 0).to_lower()] = line.get_slice(":", 1).strip_edges()
	if status == 200 and headers.has("stagehand-version"):
		_say(&"success_color", "Connected: the game on port %d runs Stagehand %s and accepts the token." % [port, headers["stagehand-version"]])
	elif status == 401 and headers.get("server", "") == "stagehand":
		_say(&"error_color", "The game on port %d has another token. Run it again from this editor, or choose another port." % port)
	elif result == HTTPRequest.RESULT_TIMEOUT:
		_say(&"error_color", "No answer came from port %d. If the game is stopped in the debugger, let it continue." % port)
	elif result != HTTPRequest.RESULT_CANT_CONNECT:
		_say(&"error_color", "Port %d belongs to another program, or to a game with an older addon. Choose another port." % port)
	elif not ProjectSettings.has_setting("autoload/StagehandServer"):
		_say(&"error_color", "The project has no StagehandServer autoload. Run \"godot-stagehand setup\" on it.")
	elif not _preferences.value("enabled"):
		_say(&"error_color", "Nothing listens on port %d. Turn on Stagehand in the toolbar, then run the game." % port)
	else:
		_say(&"error_color", "Nothing listens on port %d. Run the game, or restart it if it was running before a change." % port)


func _say(color: StringName, text: String) -> void:
	_verdict.text = text
	_verdict.add_theme_color_override(&"font_color", get_theme_color(color, &"Editor"))


func _add_text(text: String) -> Label:
	var label := Label.new()
	label.text = text
	label.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	label.custom_minimum_size.x = _width
	_page.add_child(label)
	return label


func _add_row(caption: String, controls: Array[Control]) -> void:
	var row := HBoxContainer.new()
	var label := Label.new()
	label.text = caption
	label.custom_minimum_size.x = _width / 8.0
	row.add_child(label)
	for control: Control in controls:
		if control is LineEdit:
			control.size_flags_horizontal = Control.SIZE_EXPAND_FILL
		row.add_child(control)
	_page.add_child(row)


func _add_option(key: String, text: String) -> void:
	var box := CheckBox.new()
	box.text = text
	box.button_pressed = _preferences.value(key)
	box.toggled.connect(_preferences.store.bind(key))
	_page.add_child(box)


func _button(text: String, action: Callable) -> Button:
	var button := Button.new()
	button.text = text
	button.pressed.connect(action)
	return button
