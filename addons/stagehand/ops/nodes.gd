extends RefCounted
## Operations that look at targets and change nothing.
##
## Like every operation, each makes one attempt on the current frame and reports facts
## under a stable code. Go judges them and words the message.

const Query := preload("../tree/query.gd")
const Shown := preload("../tree/shown.gd")

const MAX_LISTED := 10
const MAX_WORDS := 20000


static func count(args: Dictionary) -> Dictionary:
	var found := Query.all(args.query)
	return { "code": "unknown_class" if Query.unknown_class else "ok", "value": found.size() }


static func identify(args: Dictionary) -> Dictionary:
	var found := Query.one(args.query)
	return found if found.code != "ok" else { "code": "ok", "node": Shown.describe(found.target) }


## Reports one aspect of the target: text, visible, enabled, checked, selected or focused.
static func aspect(args: Dictionary) -> Dictionary:
	var found := Query.one(args.query)
	if args.aspect == "visible" and found.code in ["not_found", "several_hidden"]:
		return { "code": "ok", "value": false, "detail": found.code }
	if found.code != "ok":
		return found
	var read: Callable = {
		"text": Shown.text, "visible": Shown.is_visible, "enabled": Shown.is_enabled,
		"checked": Shown.checked, "selected": Shown.selected, "focused": Shown.is_focused,
	}[args.aspect]
	var value: Variant = read.call(found.target)
	if value == null:
		return { "code": "no_" + args.aspect }
	return { "code": "ok", "value": value }


## Gathers what a failure message says about a query: its matches, or else the first part
## that matches nothing and the words that would have matched there.
static func survey(args: Dictionary) -> Dictionary:
	var parts: Array = args.query
	var found := Query.best(parts)
	if found:
		return { "code": "ok", "count": found.size(), "nodes": found.slice(0, MAX_LISTED).map(Shown.describe) }
	var dead := 0
	while Query.all(parts.slice(0, dead + 1)):
		dead += 1
	var scopes := Query.all(parts.slice(0, dead))
	var words := {}
	var targets := Query.all(parts.slice(0, dead) + [Query.ANY_TEXT])
	for scope: Object in scopes.slice(0, MAX_LISTED):
		targets = targets + (Query.below(scope) if scope is Node else [])
	for target: Object in targets.slice(0, MAX_WORDS):
		for word: String in _words(target, parts[dead].kind):
			if word and not word.begins_with("@") and (not words.has(word) or not Shown.is_visible(words[word])):
				words[word] = target
	return {
		"code": "ok", "dead": dead, "count": scopes.size(), "names": words.keys(),
		"nodes": words.values().map(Shown.describe),
	}


static func _words(target: Object, kind: String) -> Array:
	if kind == "role":
		return [Shown.role(target)]
	if not target is Node:
		return [Shown.label(target)]
	match kind:
		"class":
			return [Shown.class_of(target), target.get_class()]
		"group":
			return target.get_groups().filter(func(group: String) -> bool: return not group.begins_with("_"))
		"meta":
			return target.get_meta_list()
	return [Shown.label(target).left(200), target.name]
