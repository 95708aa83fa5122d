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
	"Sprite2D": "flip_h flip_v", "AnimatedSprite2D": "animation flip_h flip_v", "AnimatedSprite3D": "animation",
	"AnimationPlayer": "current_animation", "Camera2D": "zoom",
}
## These are read only at checkpoints. An animation's frames would fill the file, and what
## every node has would slow every frame.
const SELDOM := {
	"CanvasItem": "self_modulate z_index",
	"Sprite2D": "texture frame", "Sprite3D": "texture frame", "TextureRect": "texture", "AnimatedSprite2D": "frame", "AnimatedSprite3D": "frame",
}
## A new node's note leaves out these values, and the zeros of other engine properties.
const USUAL := {
	"visible": [true], "modulate": [Color.WHITE], "scale": [Vector2.ONE, Vector3.ONE], "zoom": [Vector2.ONE], "visible_characters": [-1],
}
## A reader calls its subject's "changed" for each plain value, at first and when it has changed, and
## "note" for each container and object. It names no other script, which would take six times as long to compile.
const SOURCE := """extends RefCounted
var it: {type}
{fields}
func look_first(subject: RefCounted) -> void:
	var now: Variant
{first}
func look(subject: RefCounted) -> void:
	if not it: return
	var now: Variant
{look}
func look_deep(subject: RefCounted) -> void:
	var now: Variant
{deep}"""
const READ_VARIABLE := "\tnow = {read}\n\tif typeof(now) < TYPE_RID and not is_same(now, was{i}): was{i} = now; subject.changed({i}, now)\n"
## What each kind of property adds to the parts of the source. None of it holds on to an
## object, which would change when the game frees it.
const FORMS := {
	"engine": {
		"fields": "var was{i}: {type}\n", "first": "\twas{i} = {read}; subject.changed({i}, was{i})\n",
		"look": "\tif {read} != was{i}: was{i} = {read}; subject.changed({i}, was{i})\n",
	},
	"seldom": { "fields": "var was{i} := -1\n", "deep": "\tif hash({read}) != was{i}: was{i} = hash({read}); subject.note({i}, {read})\n" },
	"plain": { "fields": "var was{i}: Variant = Callable()\n", "first": READ_VARIABLE, "look": READ_VARIABLE },
	"deep": { "deep": "\tsubject.note({i}, {read})\n" },
	"untyped": {
		"fields": "var was{i}: Variant = Callable()\n", "first": READ_VARIABLE, "look": READ_VARIABLE,
		"deep": "\tnow = {read}\n\tif typeof(now) >= TYPE_RID: was{i} = Callable(); subject.note({i}, now)\n",
	},
}

static var _compiled := {}


## Returns a subject for a node, without the properties that [param is_ignored] accepts.
static func subject_for(node: Node, key: String, is_ignored: Callable) -> Subject:
	var kind := [node.get_class(), node.get_script(), node.get_parent() == null]
	var reader := _reader(node, kind, [])
	if is_ignored.is_valid():
		var left_out: Array = reader.names.filter(is_ignored)
		reader = _reader(node, kind + left_out, left_out)
	var subject := Subject.new()
	subject.begin(node, key, reader.names)
	subject.reader = reader.script.new()
	subject.reader.it = node
	return subject


static func is_usual(node: Node, name: String, value: Variant, text: String) -> bool:
	if Texts.variables_of(node.get_script()).has(name):
		return false
	if name in ["texture", "frame", "self_modulate", "z_index"]:
		return text in ["null", "0", "Color(1, 1, 1, 1)"]
	return value in USUAL[name] if USUAL.has(name) else not value


static func forget() -> void:
	_compiled.clear()


static func _reader(node: Node, kind: Array, left_out: Array) -> Dictionary:
	if _compiled.has(kind):
		return _compiled[kind]
	var plain := { "paused": "it.get_tree().paused" } if node.get_parent() == null else {}
	var seldom := {}
	for type: String in PROPERTIES.keys().filter(node.is_class):
		for property: String in PROPERTIES[type].split(" "):
			plain[property.get_slice("=", 0)] = "it." + property.get_slice("=", 1)
	for type: String in SELDOM.keys().filter(node.is_class):
		for property: String in SELDOM[type].split(" "):
			seldom[property] = "it." + property
	var variables := Texts.variables_of(node.get_script())
	var names := (plain.keys() + seldom.keys() + variables.keys()).filter(func(name: String) -> bool: return not name in left_out)
	var parts := { "fields": "", "first": "", "look": "", "deep": "" }
	for i: int in names.size():
		var name: String = names[i]
		var form: String = "seldom" if seldom.has(name) else "engine"
		if variables.has(name):
			form = "untyped" if variables[name] == TYPE_NIL else "plain" if variables[name] < TYPE_RID else "deep"
		var read: String = 'it.get(&"%s")' % name if variables.has(name) else plain.get(name, seldom.get(name))
		var type := "Variant" if form != "engine" or "(" in read else type_string(typeof(node.get(name)))
		for part: String in FORMS[form]:
			parts[part] += FORMS[form][part].format({ "i": i, "type": type, "read": read })
	parts.type = node.get_class() if ClassDB.can_instantiate(node.get_class()) else "Node"
	var script := GDScript.new()
	script.source_code = SOURCE.format(parts)
	Loader.leniently(script.reload)
	_compiled[kind] = { "script": script, "names": names }
	return _compiled[kind]
