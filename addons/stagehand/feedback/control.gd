extends RefCounted
## Lets a person who is playing leave a picture and a note for the agent.
##
## It uses no node, and draws over the window in a viewport of its own. So no tree, selector or
## screenshot can hold it, even while it is open.

const Queue := preload("queue.gd")

const SHORTCUT_SETTING: String = "stagehand/feedback/shortcut"
const HELP: String = "Note for the agent. Enter queues it with a picture, Shift+Enter starts a line, Esc cancels."
## The most lines of a note that are shown.
const LINES: int = 6

static var _tree: SceneTree
static var _shortcut: Key
static var _is_open: bool = false
static var _has_paused: bool = false
static var _has_disabled_input: bool = false
static var _note: String = ""
static var _picture: Image
static var _viewport: RID
static var _canvas: RID
static var _item: RID


static func start(tree: SceneTree) -> void:
	_tree = tree
	_shortcut = OS.find_keycode_from_string(ProjectSettings.get_setting(SHORTCUT_SETTING, "Ctrl+Shift+N"))
	if _shortcut != KEY_NONE and DisplayServer.get_name() != "headless":
		tree.root.window_input.connect(_on_input)
		tree.root.tree_exiting.connect(_erase)


static func _on_input(event: InputEvent) -> void:
	_enable_input()
	var key := event as InputEventKey
	# Keys that are marked as the agent's, and every release, are the game's.
	if key == null or key.has_meta(&"stagehand") or not key.pressed:
		return
	if not _is_open and key.get_keycode_with_modifiers() != _shortcut:
		return
	_keep_from_game()
	if not _is_open:
		_open()
	elif key.keycode == KEY_ESCAPE:
		_close()
	elif key.keycode in [KEY_ENTER, KEY_KP_ENTER] and not key.shift_pressed:
		var problem: String = Queue.add(_note, _picture, "game", _tree.current_scene)
		if problem == "":
			_close()
		else:
			_draw(problem)
	else:
		_edit(key)
		_draw(HELP)


static func _edit(key: InputEventKey) -> void:
	if key.keycode == KEY_BACKSPACE:
		_note = _note.left(-1)
	elif key.keycode in [KEY_ENTER, KEY_KP_ENTER]:
		_note += "\n"
	# AltGr arrives as Ctrl+Alt on Windows.
	elif key.is_command_or_control_pressed() and not key.alt_pressed:
		_note += DisplayServer.clipboard_get().left(Queue.MAX_NOTE + 1) if key.keycode == KEY_V else ""
	elif key.unicode >= 32:
		_note += char(key.unicode)


## The window hands the event to its nodes right after this signal.
static func _keep_from_game() -> void:
	if not _tree.root.gui_disable_input:
		_has_disabled_input = true
		_tree.root.gui_disable_input = true
		_enable_input.call_deferred()


static func _enable_input() -> void:
	if _has_disabled_input:
		_has_disabled_input = false
		_tree.root.gui_disable_input = false


static func _open() -> void:
	_is_open = true
	_note = ""
	_picture = Queue.picture_of(_tree.root)
	# A game that polls the keyboard would otherwise act on what is typed.
	_has_paused = _has_paused or not _tree.paused
	_tree.paused = true
	_viewport = RenderingServer.viewport_create()
	_canvas = RenderingServer.canvas_create()
	_item = RenderingServer.canvas_item_create()
	RenderingServer.canvas_item_set_parent(_item, _canvas)
	RenderingServer.viewport_attach_canvas(_viewport, _canvas)
	RenderingServer.viewport_set_disable_3d(_viewport, true)
	RenderingServer.viewport_set_update_mode(_viewport, RenderingServer.VIEWPORT_UPDATE_ALWAYS)
	RenderingServer.viewport_set_active(_viewport, true)
	_draw(HELP)


static func _close() -> void:
	_erase()
	# A moment later, when the key that closed it is no longer "just pressed".
	_tree.create_timer(0.1, true, false, true).timeout.connect(_resume)


static func _resume() -> void:
	if _has_paused and not _is_open:
		_has_paused = false
		_tree.paused = false


static func _erase() -> void:
	if _is_open:
		_is_open = false
		_picture = null
		for rid: RID in [_item, _canvas, _viewport]:
			RenderingServer.free_rid(rid)


static func _draw(heading: String) -> void:
	var window: Vector2i = DisplayServer.window_get_size()
	var font_size: int = clampi(roundi(window.y / 40.0), 12, 48)
	var y: float = font_size
	var parts: Array[TextParagraph] = []
	RenderingServer.canvas_item_clear(_item)
	RenderingServer.canvas_item_add_rect(_item, Rect2(Vector2.ZERO, window), Color("1d2229"))
	for text: String in [heading, _note + "|"]:
		var part := TextParagraph.new()
		part.width = window.x - 2 * font_size
		part.break_flags |= TextServer.BREAK_ADAPTIVE
		part.add_string(text, ThemeDB.get_default_theme().default_font, font_size)
		for line: int in range(maxi(0, part.get_line_count() - LINES), part.get_line_count()):
			part.draw_line(_item, Vector2(font_size, y), line, Color.WHITE if parts else Color("ffd479"))
			y += part.get_line_size(line).y
		y += font_size
		parts.append(part)
	var height: int = mini(ceili(y), window.y)
	RenderingServer.viewport_set_size(_viewport, window.x, height)
	RenderingServer.viewport_attach_to_screen(_viewport, Rect2(0, 0, window.x, height))
