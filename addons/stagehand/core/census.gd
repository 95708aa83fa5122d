extends RefCounted
## Keeps track of the nodes that need the agent's care on every frame, or that a search would take long to list.

const Loader := preload("loader.gd")

## Each maps its nodes to a number, which is for whoever looks after them.
static var notifiers := {}
static var particles := {}
static var viewports := {}
static var probes := {}
static var sounds := {}
## The nodes below the root that may have a text: by their class, or by a script that they came with.
static var readable := {}
## False in an editor, where the lists stay empty.
static var is_taken := false
## True once the game has had a node that depends on drawing.
static var has_drawn := false
static var _has_sound := false
static var _lists := {}
static var _is_readable := {}


static func start(tree: SceneTree) -> void:
	is_taken = true
	tree.node_added.connect(_on_node_added)
	tree.node_removed.connect(_on_node_removed)


static func _on_node_removed(node: Node) -> void:
	readable.erase(node)


static func _on_node_added(node: Node) -> void:
	var type := node.get_class()
	if not _lists.has(type):
		_lists[type] = _list_for(node)
	var is_scripted: bool = node.get_script() != null
	if not (is_scripted or _is_readable.has(type)):
		_is_readable[type] = node is Control or &"text" in node or &"title" in node
	if (is_scripted or _is_readable[type]) and node.get_parent():
		readable[node] = true
	var list: Variant = _lists[type]
	if list is Dictionary:
		if is_same(list, sounds) and not _has_sound and Loader.config.lockstep:
			_has_sound = true
			Loader.module("shims/audio").start()
		list[node] = 0.0
		has_drawn = has_drawn or not (node is Window or is_same(list, sounds))
		node.tree_exiting.connect(func() -> void: list.erase(node), CONNECT_ONE_SHOT)
		# A real renderer takes one random number for each emitter. Keep in step with it.
		if is_same(list, particles) and DisplayServer.get_name() == "headless" and not node.is_node_ready():
			if not Loader.config.attached:
				randi()
	elif list and node is LinkButton:
		Loader.module("shims/desktop").watch_link(node)
	elif list and not node.is_node_ready():
		Loader.module("shims/work").track(node)


## Returns the list for a kind of node, or else whether a shim has to know of it.
static func _list_for(node: Node) -> Variant:
	if node is VisibleOnScreenNotifier2D or node is VisibleOnScreenNotifier3D:
		return notifiers
	if node is GPUParticles2D or node is GPUParticles3D:
		return particles
	if node is AudioStreamPlayer or node is AudioStreamPlayer2D or node is AudioStreamPlayer3D:
		return sounds
	if node is Viewport:
		return viewports
	if node is ReflectionProbe:
		return probes
	if Loader.config.attached:
		return false
	return node is HTTPRequest or node is LinkButton or node is NavigationRegion2D or node is NavigationRegion3D
