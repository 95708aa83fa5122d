extends RefCounted
## Undoes and redoes as the Scene menu does. Going round it, through a history's own UndoRedo, would
## leave the editor wrong about what is unsaved.

const Change := preload("change.gd")
const Reads := preload("reads.gd")
const Refusal := preload("refusal.gd")


static func step(args: Dictionary) -> Variant:
	var manager := Change.manager()
	var histories: Array[UndoRedo] = [manager.get_history_undo_redo(EditorUndoRedoManager.GLOBAL_HISTORY)]
	var top := EditorInterface.get_edited_scene_root()
	if top:
		histories.append(manager.get_history_undo_redo(manager.get_object_history_id(top)))
	var versions := func() -> Array: return histories.map(func(history: UndoRedo) -> int: return history.get_version())
	if not histories.any(func(history: UndoRedo) -> bool: return history.has_undo() if args.which == "undo" else history.has_redo()):
		return Refusal.raise("no_history", args.which)
	if args.check:
		return Reads.stamp(".")
	var before: Array = versions.call()
	_choose("ui_" + args.which)
	if versions.call() == before:
		return Refusal.raise("history_stuck", args.which)
	return Reads.stamp(".").merged({ "changed": true })


## Picks the item of the main menu that has this action's shortcut.
static func _choose(action: String) -> void:
	var keys := InputMap.action_get_events(action)
	for bar: Node in EditorInterface.get_base_control().find_children("*", "EditorTitleBar", true, false):
		for menu: PopupMenu in bar.find_children("*", "PopupMenu", true, false):
			for i: int in menu.item_count:
				var shortcut := menu.get_item_shortcut(i)
				if shortcut and (keys.any(shortcut.matches_event) or shortcut.resource_name.to_lower() == action.trim_prefix("ui_")):
					menu.id_pressed.emit(menu.get_item_id(i))
					return
