extends RefCounted
## Finds the targets of a locator. Go sends it as a list of parsed parts.

const Loader := preload("../core/loader.gd")
const Census := preload("../core/census.gd")
const Coercion := preload("../core/coercion.gd")
const Index := preload("index.gd")
const Sieve := preload("sieve.gd")
const Shown := preload("shown.gd")

## The part that matches every node and item that shows a text.
const ANY_TEXT := { "kind": "text", "match": "any", "value": "", "filter": false, "stored": false }
## For each widget that has items, the script in the items folder that lists them.
const ITEM_KINDS := {
	"PopupMenu": "menu", "MenuBar": "menu_bar", "ItemList": "list", "TabBar": "tab", "Tree": "row",
	"RichTextLabel": "link",
}

## Set when the last query named a class that does not exist.
static var unknown_class := ""
static var root: Window = (Engine.get_main_loop() as SceneTree).root
static var _scripts := {}
static var _regexes := {}
## The engine classes whose nodes have no text.
static var _textless := {}
static var _sieve := Sieve.new()


## Returns every match, in tree order.
static func all(parts: Array) -> Array:
	unknown_class = ""
	var found: Array = [root]
	var first := true
	for part: Dictionary in parts:
		found = _step(found, part, first)
		first = false
	return found


## Returns { code, target }: the one match, or why there is none.
static func one(parts: Array) -> Dictionary:
	var found := best(parts)
	if found.size() == 1:
		return { "code": "ok", "target": found[0] }
	if unknown_class:
		return { "code": "unknown_class" }
	if found.is_empty():
		return { "code": "not_found" }
	return { "code": "ambiguous" if Shown.is_visible(found[0]) else "several_hidden" }


## Returns the matches that are left when visible ones win, and then an exact text.
static func best(parts: Array) -> Array:
	var found := all(parts)
	if found.size() > 1:
		found = _prefer(found, Shown.is_visible)
		var last: Dictionary = parts[-1]
		if last.kind == "text" and last.match == "literal":
			found = _prefer(found, func(t: Object) -> bool: return _flat_text(t).to_lower() == last.value.to_lower())
			found = _prefer(found, func(t: Object) -> bool: return _flat_text(t) == last.value)
		# A widget repeats the text of its item.
		for item: Object in found.filter(func(t: Object) -> bool: return not t is Node) if found.any(_is_node) else []:
			found = found.filter(func(t: Object) -> bool: return not (t is Node and (t == item.node() or t.is_ancestor_of(item.node()))))
	return found


## Lists the nodes below [param scope] of an engine class whose names match a glob.
static func below(scope: Node, type: String = "", glob: String = "*") -> Array:
	var belongs := func(node: Node) -> bool: return (type.is_empty() or node.is_class(type)) and node.name.match(glob)
	return Index.list([scope, type, glob], scope.find_children.bind("" if glob == "*" else glob, type if type else "Node" if glob == "*" else "", true, false), belongs)


static func _is_node(target: Object) -> bool:
	return target is Node


static func _prefer(found: Array, is_better: Callable) -> Array:
	var better := found.filter(is_better)
	return better if better else found


static func _step(scopes: Array, part: Dictionary, first: bool) -> Array:
	match part.kind:
		"nth":
			var index: int = part.index
			return [scopes[index]] if index >= -scopes.size() and index < scopes.size() else []
		"pin":
			var node := instance_from_id(part.index) as Node
			if node == null or not node.is_inside_tree():
				return []
			return _items().with_key(node, part.key) if part.key else [node]
		"nodes":
			unknown_class = ""
			return scopes.filter(_is_node)
		"likeliest":
			var takers := _prefer(_prefer(scopes, Shown.is_visible), func(t: Object) -> bool:
				return t is BaseButton or t is Control and t.mouse_filter != Control.MOUSE_FILTER_IGNORE)
			return _prefer(takers, func(t: Object) -> bool: return t is BaseButton).slice(0, 1)
		"cell":
			return _items().cells(scopes, part.cell)
	if part.filter:
		return scopes.filter(_matches.bind(part))
	var found := []
	if first and part.kind in ["name", "class", "group", "meta", "role"] and _matches(root, part):
		found.append(root)
	var outer: Object = null
	for scope: Object in scopes:
		if not scope is Node:
			found.append_array(_items().below(scope).filter(_matches.bind(part)))
		elif part.kind == "path":
			var node: Node = scope.get_node_or_null(part.value) if first or not part.value.begins_with("/") else null
			if node and not node in found:
				found.append(node)
		elif not (outer and outer.is_ancestor_of(scope)):
			outer = scope
			found.append_array(_search(scope, part))
	return found


static func _search(scope: Node, part: Dictionary) -> Array:
	var value: String = part.value
	match part.kind:
		"name":
			if part.match == "glob" or part.match == "literal" and not ("*" in value or "?" in value):
				return below(scope, "", value)
		"class":
			if ClassDB.class_exists(value):
				return below(scope, value)
			if not _script(value):
				return []
			return below(scope, _script(value).get_instance_base_type()).filter(_matches.bind(part))
		"group":
			return scope.get_tree().get_nodes_in_group(value).filter(scope.is_ancestor_of)
		"scene":
			var named := below(scope, "", value.get_slice("/", 0)).filter(func(n: Node) -> bool: return n.unique_name_in_owner)
			var rest := NodePath("." + value.trim_prefix(value.get_slice("/", 0)))
			return named.map(func(n: Node) -> Node: return n.get_node_or_null(rest)).filter(is_instance_valid)
		"text", "exact":
			var nodes := _with_text(scope)
			if part.match == "literal" and value.get_slice(" ", 0):
				nodes = _sieve.sift(nodes, value.get_slice(" ", 0))
			# Putting all texts in order costs more than reading them.
			nodes = Index.sorted(nodes.filter(func(node: Node) -> bool: return _has_items(node) or _matches(node, part)))
			return _with_items(scope, nodes, part) if _has_items(scope) or nodes.any(_has_items) else nodes
		"role":
			if _has_items(scope) or Index.list([scope, &"items"], _list_widgets.bind(scope), _has_items):
				return _with_items(scope, below(scope), part)
	return below(scope).filter(_matches.bind(part))


static func _with_items(scope: Node, nodes: Array, part: Dictionary) -> Array:
	return _items().mingle(scope, nodes).filter(_matches.bind(part))


static func _matches(target: Object, part: Dictionary) -> bool:
	match part.kind:
		"text", "exact":
			var text := Shown.label(target).strip_edges()
			var loose: bool = part.kind == "text"
			var stored: Variant = target.get(&"text" if &"text" in target else &"title") if part.stored else null
			if stored is String and stored and _compare(stored.strip_edges(), part, loose):
				return true
			if stored is String and stored.is_empty() and (target is LineEdit or target is TextEdit):
				return false # A placeholder is not the node's text.
			return text != "" and (_compare(text, part, loose) or "\n" in text and _compare(_flat_text(target), part, loose))
		"role":
			return Shown.role(target) == part.value
		"meta":
			var is_property: bool = part.key in target
			if not is_property and not target.has_meta(part.key):
				return false
			return _compare(str(target.get(part.key) if is_property else target.get_meta(part.key)), part, false)
	if not target is Node:
		return false
	match part.kind:
		"name":
			return _compare(target.name, part, false)
		"class":
			if ClassDB.class_exists(part.value):
				return target.is_class(part.value)
			return _script(part.value) != null and is_instance_of(target, _script(part.value))
		"group":
			return target.is_in_group(part.value)
		"unique":
			for property: StringName in [&"placeholder_text", &"tooltip_text", &"accessibility_name"]:
				var hint: Variant = target.get(property)
				if hint is String and hint and _compare(target.atr(hint), part, false):
					return true
			return _compare(target.name, part, true) or str(target.get(&"accessible_role")).matchn(part.value)
	return target in _step([root], part.merged({ "filter": false }, true), true)


## With [param loose], a literal may be any part of the text, in any letter case.
static func _compare(text: String, part: Dictionary, loose: bool) -> bool:
	match part.match:
		"literal":
			return text.containsn(part.value) if loose else text == part.value
		"glob":
			return text.match(part.value)
		"regexp":
			if not _regexes.has(part.value):
				_regexes[part.value] = RegEx.create_from_string("(*UTF)" + part.value)
			return _regexes[part.value].search(text) != null
	return true


## Returns a target's text with a space for each line break.
static func _flat_text(target: Object) -> String:
	return Shown.label(target).strip_edges().replace("\n", " ")


static func _with_text(scope: Node) -> Array:
	return Index.list([scope, &"text"], _list_texts.bind(scope), _has_text, false)


## They are in no order. Asking each node costs twice as much as asking once for each class.
static func _list_texts(scope: Node) -> Array:
	var textless := _textless
	var found := []
	for node: Node in Census.readable if scope == root and Census.is_taken else below(scope):
		if textless.has(node.get_class()) and not node.get_script():
			continue
		if node is Label or _has_text(node):
			found.append(node)
		elif not node.get_script():
			textless[node.get_class()] = true
	return found


static func _list_widgets(scope: Node) -> Array:
	return Index.sorted(_with_text(scope).filter(_has_items))


static func _has_text(node: Node) -> bool:
	return &"text" in node or &"title" in node or _has_items(node)


## Returns "" for a node that has no items.
static func item_kind(node: Node) -> String:
	return ITEM_KINDS.get(node.get_class(), "")


static func _has_items(node: Node) -> bool:
	return ITEM_KINDS.has(node.get_class())


static func _items() -> GDScript:
	return Loader.module("items/items")


static func _script(name: String) -> Script:
	if not _scripts.has(name):
		_scripts[name] = Coercion.global_class(name)
	if _scripts[name] == null:
		unknown_class = name
	return _scripts[name]
