extends RefCounted
## Says what the state of a node is, and compiles a script that reads it. That is several
## times faster than asking for each property by its name.

const Loader := preload("../core/loader.gd")
const Subject := preload("subject.gd")
const Texts := preload("texts.gd")

## What counts of the engine's classes. "name=code" is read by that code.
const PROPERTIES := {
	"CanvasItem": "visible modulate", "CanvasLayer": "visible", "Window": "visible size",
	"Node2D": "position rotation scale", "Node3D": "visible position rotation scale", "Control": "position size rotation scale",
	"Label": "text visible_characters", "Label3D": "text", "RichTextLabel": "text=get_parsed_text() visible_characters",
	"Button": "text", "LineEdit": "text", "TextEdit": "text", "BaseButton": "disabled button_pressed", "Range": "value",
	"TabBar": "current_tab", "TabContainer": "current_tab", "ItemList": "item_count", "ColorRect": "color",
	"CharacterBody2D": "velocity", "CharacterBody3D": "velocity", "RigidBody2D": "linear_velocity", "RigidBody3D": "linear_velocity",
	"Sprite2D": "frame flip_h flip_v", "AnimatedSprite2D": "animation frame flip_h flip_v", "AnimatedSprite3D": "animation frame",
	"AnimationPlayer": "current_animation", "Camera2D": "zoom",
}
## These are read only at checkpoints.
const RESOURCES := { "Sprite2D": "texture", "Sprite3D": "texture", "TextureRect": "texture" }
## A new node's note leaves out these values, and the zeros of other engine properties.
const USUAL := {
	"visible": [true], "modulate": [Color.WHITE], "scale": [Vector2.ONE, Vector3.ONE], "zoom": [Vector2.ONE], "visible_characters": [-1],
}

static var _compiled := {}


## Returns a subject for a node, without the properties that [param is_ignored] accepts.
static func subject_for(node: Node, key: String, is_ignored: Callable) -> Subject:
	var kind := [node.get_class(), node.get_script(), node.get_parent() == null]
	var reader := _reader(node, kind, [])
	if is_ignored.is_valid():
		var left_out: Array = reader.names.filter(is_ignored)
		reader = _reader(node, kind + left_out, left_out)
	var subject: Subject = reader.script.new()
	subject.begin(node, key, reader.names)
	subject.set(&"it", node)
	return subject


static func is_usual(node: Node, name: String, value: Variant) -> bool:
	if Texts.variables_of(node.get_script()).has(name):
		return false
	return value in USUAL[name] if USUAL.has(name) else not value


static func forget() -> void:
	_compiled.clear()


static func _reader(node: Node, kind: Array, left_out: Array) -> Dictionary:
	if _compiled.has(kind):
		return _compiled[kind]
	var plain := { "paused": "it.get_tree().paused" } if node.get_parent() == null else {}
	var deep := {}
	for type: String in PROPERTIES.keys().filter(node.is_class):
		for property: String in PROPERTIES[type].split(" "):
			plain[property.get_slice("=", 0)] = "it." + property.get_slice("=", 1)
	for type: String in RESOURCES.keys().filter(node.is_class):
		deep[RESOURCES[type]] = "it." + RESOURCES[type]
	var variables := Texts.variables_of(node.get_script())
	var names := (plain.keys() + deep.keys() + variables.keys()).filter(func(name: String) -> bool: return not name in left_out)
	var fields := "var it: %s\n" % (node.get_class() if ClassDB.can_instantiate(node.get_class()) else "Node")
	var look := "func look() -> void:\n\tvar now: Variant\n"
	var look_deep := "func look_deep() -> void:\n\tvar now: Variant\n"
	for i: int in names.size():
		var name: String = names[i]
		var type: int = variables.get(name, TYPE_OBJECT if deep.has(name) else TYPE_BOOL)
		var read: String = "\tnow = %s\n" % ('it.get(&"%s")' % name if variables.has(name) else plain.get(name, deep.get(name)))
		if type < TYPE_RID:
			# Holding on to an object would change when the game frees it.
			var guard := "typeof(now) < TYPE_RID and " if type == TYPE_NIL else ""
			fields += "var was%d: Variant = Callable()\n" % i
			look += read + "\tif %snot is_same(now, was%d):\n\t\twas%d = now\n\t\tchanged(%d, now)\n" % [guard, i, i, i]
		if type == TYPE_NIL:
			look_deep += read + "\tif typeof(now) >= TYPE_RID:\n\t\twas%d = Callable()\n\t\tnote(%d, now)\n" % [i, i]
		elif type >= TYPE_RID:
			look_deep += read + "\tnote(%d, now)\n" % i
	var script := GDScript.new()
	script.source_code = 'extends "%s"\n' % (Subject as Script).resource_path.c_escape() + fields + look + look_deep
	Loader.leniently(script.reload)
	_compiled[kind] = { "script": script, "names": names }
	return _compiled[kind]
