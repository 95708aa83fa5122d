extends RefCounted
## Operations that confirm that a press reached the Control that it was aimed at.

const Shown := preload("../tree/shown.gd")
const GuiAim := preload("../input/gui_aim.gd")

static var _receipt: Receipt


class Receipt:
	var control: Control
	var facts: Dictionary
	var pressed := false
	var released := false
	## Whether only the button's own signal proves the click.
	var needs_signal := false

	func on_input(event: InputEvent) -> void:
		if event is InputEventMouseButton or event is InputEventScreenTouch:
			pressed = pressed or event.is_pressed()
			released = released or not event.is_pressed()

	func on_button_pressed() -> void:
		needs_signal = false


## Starts to watch the Control that the last aim found. "mask" is the mouse button's bit.
static func watch(args: Dictionary) -> Dictionary:
	_receipt = null
	var control := GuiAim.receiver
	if is_instance_valid(control) and GuiAim.listens(control):
		if not Shown.is_enabled(control) or not control.can_process():
			return { "code": "receiver_disabled", "node": Shown.describe(control) }
		_receipt = Receipt.new()
		_receipt.control = control
		_receipt.facts = Shown.describe(control)
		if control is BaseButton and control.button_mask & args.mask:
			# A button that acts on the press itself may well be gone by the release.
			_receipt.needs_signal = control.button_down.get_connections().is_empty() \
					and control.gui_input.get_connections().is_empty() and not control.has_method(&"_gui_input")
			control.pressed.connect(_receipt.on_button_pressed)
		control.gui_input.connect(_receipt.on_input)
	return { "code": "ok" }


static func confirm(_args: Dictionary) -> Dictionary:
	var receipt := _receipt
	_receipt = null
	if receipt == null or receipt.pressed and not receipt.needs_signal:
		return { "code": "ok" }
	if not receipt.pressed:
		return { "code": "swallowed", "node": receipt.facts }
	var facts := Shown.describe(receipt.control) if is_instance_valid(receipt.control) and receipt.control.is_inside_tree() else {}
	var why := "removed" if facts.is_empty() else "hidden" if facts.hidden else "disabled" if facts.disabled else ""
	return { "code": "not_pressed", "node": receipt.facts, "detail": why }
