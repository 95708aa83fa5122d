@tool
extends ConfirmationDialog
## Queues a note for the agent, with a picture of the editor as it was when the dialog opened.

const Queue := preload("../feedback/queue.gd")

var _picture: Image = Queue.picture_of(EditorInterface.get_base_control().get_viewport())
var _note := TextEdit.new()
var _problem := Label.new()


func _init() -> void:
	title = "Note for the Agent"
	ok_button_text = "Queue"
	dialog_hide_on_ok = false
	var scale: float = EditorInterface.get_editor_scale()
	var page := VBoxContainer.new()
	add_child(page)
	if _picture != null:
		var preview := TextureRect.new()
		preview.texture = ImageTexture.create_from_image(_picture)
		preview.expand_mode = TextureRect.EXPAND_IGNORE_SIZE
		preview.stretch_mode = TextureRect.STRETCH_KEEP_ASPECT_CENTERED
		preview.custom_minimum_size = Vector2(560, 315) * scale
		page.add_child(preview)
	_note.placeholder_text = "What should the agent look at?"
	_note.wrap_mode = TextEdit.LINE_WRAPPING_BOUNDARY
	_note.custom_minimum_size = Vector2(560, 110) * scale
	_note.size_flags_vertical = Control.SIZE_EXPAND_FILL
	page.add_child(_note)
	_problem.add_theme_color_override(&"font_color", EditorInterface.get_editor_theme().get_color(&"error_color", &"Editor"))
	_problem.hide()
	page.add_child(_problem)
	about_to_popup.connect(_note.grab_focus, CONNECT_DEFERRED)
	confirmed.connect(_queue)


func _queue() -> void:
	_problem.text = Queue.add(_note.text, _picture, "editor", EditorInterface.get_edited_scene_root())
	_problem.show()
	if _problem.text == "":
		hide()
