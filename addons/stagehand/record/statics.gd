extends "subject.gd"
## The static variables of the game's scripts, which are noted as the root's. They are read
## only at checkpoints.

var _is_ignored: Callable
var _agent: String = (get_script() as Script).resource_path.get_base_dir().get_base_dir() + "/"
## The ids of the scripts that have been met. Holding a script could keep its variables alive.
var _met := {}
## For each of the names, its script's id and its variable.
var _places := []
var _unloaded: Array = ProjectSettings.get_global_class_list().map(func(entry: Dictionary) -> String: return entry.path)


func _init(root: Node, is_ignored: Callable) -> void:
	begin(root, "/" + root.name, [])
	_is_ignored = is_ignored.bind(key)


## Follows a script, and those that it extends, preloads or has within it.
func meet(script: GDScript, label: String = "") -> void:
	if script == null or _met.has(script.get_instance_id()):
		return
	label = script.resource_path if script.resource_path else label
	if not label.begins_with("res://") or label.begins_with(_agent):
		return
	_met[script.get_instance_id()] = true
	var base := script.get_base_script()
	var inherited := Texts.statics_of(base)
	for name: String in Texts.statics_of(script):
		var title := "static %s of %s" % [name, label]
		if not inherited.has(name) and not _is_ignored.call(title):
			if title not in names:
				begin(node, key, names + [title])
				_places.append([])
			_places[names.find(title)] = [script.get_instance_id(), name]
	meet(base as GDScript, label + ".super")
	var constants := script.get_script_constant_map()
	for name: String in constants:
		if constants[name] is GDScript:
			meet(constants[name], label + "." + name)


func look_deep() -> void:
	for path: String in _unloaded.filter(ResourceLoader.has_cached):
		_unloaded.erase(path)
		meet(load(path) as GDScript)
	for i: int in _places.size():
		var script := instance_from_id(_places[i][0])
		if script:
			note(i, script.get(_places[i][1]))
