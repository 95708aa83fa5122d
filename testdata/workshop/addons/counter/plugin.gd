@tool
extends EditorPlugin

var _dock := VBoxContainer.new()
var _total := Label.new()
var _class := LineEdit.new()


func _enter_tree() -> void:
	_dock.name = "Counter"
	_total.name = "Total"
	_class.name = "Class"
	_dock.add_child(_class)
	_add_button("Count nodes", _count)
	_add_button("Break", func() -> void: push_error("the counter broke"))
	_dock.add_child(_total)
	add_control_to_dock(DOCK_SLOT_RIGHT_BL, _dock)


func _exit_tree() -> void:
	remove_control_from_docks(_dock)
	_dock.free()


func _add_button(text: String, action: Callable) -> void:
	var button := Button.new()
	button.text = text
	button.pressed.connect(action)
	_dock.add_child(button)


func _count() -> void:
	_total.text = "%d found" % EditorInterface.get_edited_scene_root().find_children("*", _class.text).size()
