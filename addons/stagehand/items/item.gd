extends RefCounted
## A part of a widget that the player sees as a thing of its own, such as a menu entry.
##
## Items are made afresh by each query. A test reads the variables below as properties.

const Shown := preload("../tree/shown.gd")

var text := ""
var index := 0
var disabled := false
var selected := false
## These are null for an item that cannot be checked, or cannot be opened.
var checked: Variant = null
var expanded: Variant = null
var role := ""
## Tells the item from the others of its widget.
var key := ""
var _host: Node


func _init(host: Node, item_role: String, item_index: int) -> void:
	_host = host
	role = item_role
	index = item_index
	key = str(item_index)


## Returns the widget.
func node() -> Node:
	return _host


func identity() -> Dictionary:
	return { "id": _host.get_instance_id(), "key": key, "path": str(_host.get_path()), "class": role }


func is_visible() -> bool:
	return Shown.is_visible(_host)


func is_focused() -> bool:
	return selected and Shown.is_focused(_host)


## Returns the item's place in the widget's own coordinates.
func rect() -> Rect2:
	return Rect2()


## Returns local points to try, or nothing to leave that to the rectangle.
func points() -> Array[Vector2]:
	return []


## Whether the pointer, which is at this local point, is on the item.
func is_hit(point: Vector2) -> bool:
	return rect().has_point(point)


## Scrolls the item into view, and returns whether that moved anything.
func reveal() -> bool:
	return false


## Returns the items directly below this one.
func children() -> Array:
	return []


## Returns what a player clicks to see this item's children.
func opener() -> Object:
	return self


## Returns the signal that proves a click and its first argument, or nothing.
func proof() -> Array:
	return []


## Translates as the widget does. From Godot 4.4 on, an item may have a mode of its own.
func _shown(source: String, owner: Object, argument: int) -> String:
	for getter: StringName in [&"get_item_auto_translate_mode", &"get_auto_translate_mode"]:
		if owner.has_method(getter) and owner.get_method_argument_count(getter) == 1:
			match owner.call(getter, argument):
				Node.AUTO_TRANSLATE_MODE_ALWAYS:
					return _host.tr(source)
				Node.AUTO_TRANSLATE_MODE_DISABLED:
					return source
	return _host.atr(source)


## Moves the bar so that a stretch from [param from] to [param to] lies within [param room].
static func _scroll(bar: ScrollBar, from: float, to: float, room: float) -> bool:
	var before := bar.value
	if from < 0.0 or to > room:
		bar.value += roundf((from + to - room) / 2.0)
	return bar.value != before
