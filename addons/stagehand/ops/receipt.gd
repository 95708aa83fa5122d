extends RefCounted
## Operations that confirm that a press reached the node that it was aimed at.

const Query := preload("../tree/query.gd")
const Shown := preload("../tree/shown.gd")
const GuiAim := preload("../input/gui_aim.gd")

static var _receipt: Receipt


class Receipt:
	var node: Node
	var facts: Dictionary
	var arrived := false
	## Set while a signal that proves the click is still to come.
	var awaits_proof := false
	## Whether the game handles the press itself, and so may remove the button before the release.
	var acts_on_press := false
	## The first argument that this signal must have, or nothing.
	var expected := []

	func on_input(event: InputEvent) -> void:
		arrived = arrived or (event is InputEventMouseButton or event is InputEventScreenTouch) and event.is_pressed()

	func on_picked(_by: Node, event: InputEvent) -> void:
		on_input(event)

	func on_proof(argument: Variant = null) -> void:
		if expected.is_empty() or str(argument) == str(expected[0]):
			arrived = true
			awaits_proof = false

	func await_proof(proof: Array) -> void:
		awaits_proof = true
		expected = proof.slice(1)
		proof[0].connect(on_proof)


## Starts to watch the node that the last aim found. "mask" is the bit of the mouse button
## for a click, and 0 for a press that is not meant to end in one.
static func watch(args: Dictionary) -> Dictionary:
	var found := Query.one(args.query)
	var node := GuiAim.receiver
	_receipt = Receipt.new()
	if found.code == "ok" and not found.target is Node and args.mask == MOUSE_BUTTON_MASK_LEFT and found.target.proof():
		_receipt.node = found.target.node()
		_receipt.facts = Shown.describe(found.target)
		_receipt.await_proof(found.target.proof())
	elif not is_instance_valid(node) or not _listens(node, args.get("wheel", false)):
		_receipt = null
	elif not (Shown.is_enabled(node) or args.has("wheel")) or not node.can_process():
		return { "code": "receiver_disabled", "node": Shown.describe(node) }
	else:
		_receipt.node = node
		_receipt.facts = Shown.describe(node)
		_listen(node, args.mask)
	return { "code": "ok" }


static func confirm(_args: Dictionary) -> Dictionary:
	var receipt := _receipt
	_receipt = null
	if receipt == null or receipt.arrived and not receipt.awaits_proof:
		return { "code": "ok" }
	if not receipt.arrived:
		return { "code": "swallowed", "node": receipt.facts }
	var now := Shown.describe(receipt.node) if is_instance_valid(receipt.node) and receipt.node.is_inside_tree() else {}
	if receipt.acts_on_press and (now.is_empty() or now.hidden):
		return { "code": "ok" }
	var why := "it was removed" if now.is_empty() else "it was hidden" if now.hidden else "it was disabled" if now.disabled else ""
	return { "code": "not_pressed", "node": receipt.facts, "detail": why }


static func _listens(node: Node, to_wheel: bool) -> bool:
	if not node is Control:
		return node is TouchScreenButton or node.has_method(&"_input_event") or _is_heard(node.input_event)
	var around := node
	while to_wheel and around is Control and not around is ScrollContainer:
		around = around.get_parent()
	return GuiAim.listens(node) or to_wheel and around is ScrollContainer


static func _listen(node: Node, mask: int) -> void:
	if node is TouchScreenButton:
		node.pressed.connect(_receipt.on_proof)
	elif not node is Control:
		node.input_event.connect(_receipt.on_picked.unbind(1 if node is CollisionObject2D else 3))
	else:
		if node is BaseButton and (node.button_mask & mask or mask == MOUSE_BUTTON_MASK_LEFT):
			_receipt.acts_on_press = node.has_method(&"_gui_input") or _is_heard(node.button_down) or _is_heard(node.gui_input)
			var acts_on_click: bool = _is_heard(node.pressed) or node.toggle_mode or node.has_method(&"_pressed")
			if acts_on_click and node.button_mask & mask or not _receipt.acts_on_press:
				_receipt.await_proof([node.pressed])
		node.gui_input.connect(_receipt.on_input)


static func _is_heard(emitted: Signal) -> bool:
	return not emitted.get_connections().is_empty()
