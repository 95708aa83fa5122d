extends Node
## Builds a button named Target in the setting that a test asks for.

var presses := 0
var polled := Vector2.ZERO
var at := Vector2.ZERO
var motions := 0
var swallow := false
var target: Button


func _input(event: InputEvent) -> void:
	motions += int(event is InputEventMouseMotion)
	if event is InputEventMouseButton:
		at = event.position
		polled = get_viewport().get_mouse_position()
		if swallow:
			get_viewport().set_input_as_handled()


func stretch(mode: int, aspect: int) -> void:
	get_window().content_scale_size = Vector2i(640, 480)
	get_window().content_scale_mode = mode as Window.ContentScaleMode
	get_window().content_scale_aspect = aspect as Window.ContentScaleAspect


## Each step nests the button one level deeper, or puts something in its way.
func build(steps: Array[String]) -> void:
	for child: Node in get_children():
		child.free()
	presses = 0
	swallow = false
	get_tree().paused = false
	target = Button.new()
	target.name = "Target"
	target.text = "Go"
	target.position = Vector2(60, 50)
	target.size = Vector2(60, 32)
	target.pressed.connect(func() -> void: presses += 1)
	var parent: Node = self
	for step: String in steps:
		parent = call(step, parent)
	parent.add_child(target)
	parent.move_child(target, 0)


func _add(parent: Node, node: Node, properties: Dictionary) -> Node:
	for key: String in properties:
		node.set(key, properties[key])
	parent.add_child(node)
	return node


func camera(parent: Node) -> Node:
	_add(parent, Camera2D.new(), { "position": Vector2(95, 70), "zoom": Vector2(1.5, 1.5), "rotation": 0.3, "ignore_rotation": false })
	return parent


func layer(parent: Node) -> Node:
	return _add(parent, CanvasLayer.new(), { "offset": Vector2(20, 10), "scale": Vector2(1.4, 1.2) })


func rotated(parent: Node) -> Node:
	target.rotation = 0.8
	return parent


func viewport(parent: Node) -> Node:
	var container := _add(parent, SubViewportContainer.new(), { "position": Vector2(20, 15), "size": Vector2(300, 240), "stretch": true })
	return _add(container, SubViewport.new(), {})


func shrunk(parent: Node) -> Node:
	var inner := viewport(parent)
	inner.get_parent().stretch_shrink = 2
	return inner


func window(parent: Node) -> Node:
	return _add(parent, Window.new(), { "position": Vector2i(50, 60), "size": Vector2i(400, 300) })


func dialog(parent: Node) -> Node:
	var box := _add(parent, AcceptDialog.new(), { "name": "Dialog" })
	box.popup(Rect2i(200, 200, 200, 150))
	return box


func scrolled(parent: Node) -> Node:
	var scroll := _add(parent, ScrollContainer.new(), { "position": Vector2(10, 10), "size": Vector2(200, 150), "custom_minimum_size": Vector2(200, 150) })
	if parent is Control:
		scroll.position = Vector2(700, 900)
	target.position = Vector2(500, 1200)
	return _add(scroll, Control.new(), { "custom_minimum_size": Vector2(1000, 1500) })


func sliding(parent: Node) -> Node:
	create_tween().tween_property(target, "position:x", 300.0, 0.5)
	return parent


func half_covered(parent: Node) -> Node:
	_add(parent, ColorRect.new(), { "name": "Cover", "size": Vector2(100, 200) })
	return parent


func captioned(parent: Node) -> Node:
	_add(target, Label.new(), { "text": "Cap" })
	return parent


func covered(parent: Node) -> Node:
	_add(parent, ColorRect.new(), { "name": "Cover", "size": Vector2(640, 480) })
	return parent


func covered_by_pass(parent: Node) -> Node:
	covered(parent).get_node("Cover").mouse_filter = Control.MOUSE_FILTER_PASS
	return parent


func covered_by_child(parent: Node) -> Node:
	_add(target, ColorRect.new(), { "name": "Cover", "size": target.size })
	return parent


func covered_outside(parent: Node) -> Node:
	covered(self)
	return parent


func under_window(parent: Node) -> Node:
	_add(self, Window.new(), { "name": "Cover", "position": Vector2i(5, 40), "size": Vector2i(400, 300) })
	return parent


func behind_dialog(parent: Node) -> Node:
	dialog(self)
	return parent


func hidden(parent: Node) -> Node:
	return _add(parent, CanvasLayer.new(), { "visible": false })


func faded(parent: Node) -> Node:
	return _add(parent, Control.new(), { "modulate": Color(1, 1, 1, 0) })


func disabled(parent: Node) -> Node:
	target.disabled = true
	return parent


func paused(parent: Node) -> Node:
	get_tree().paused = true
	return parent


func ignoring(parent: Node) -> Node:
	target.mouse_filter = Control.MOUSE_FILTER_IGNORE
	return parent


func off_screen(parent: Node) -> Node:
	target.position.x = 5000
	return parent


func clipped(parent: Node) -> Node:
	return _add(parent, Control.new(), { "size": Vector2(20, 20), "clip_contents": true })


func restless(parent: Node) -> Node:
	target.create_tween().tween_property(target, "position:x", 500.0, 60.0)
	return parent


func swallowed(parent: Node) -> Node:
	swallow = true
	return parent


func deaf(parent: Node) -> Node:
	parent.gui_disable_input = true
	return parent


func vanishing(parent: Node) -> Node:
	var timer := _add(self, Timer.new(), { "wait_time": 0.001, "autostart": true })
	timer.timeout.connect(func() -> void: target.visible = target.visible and not target.is_pressed())
	return parent


func release_swallowed(parent: Node) -> Node:
	target.button_down.connect(func() -> void: swallow = true)
	return parent


func right_only(parent: Node) -> Node:
	target.button_mask = MOUSE_BUTTON_MASK_RIGHT
	return parent


func in_card(parent: Node) -> Node:
	return _add(parent, Panel.new(), { "name": "Card", "size": Vector2(180, 132) })


func over_label(parent: Node) -> Node:
	_add(parent, Label.new(), { "text": "Beneath", "position": target.position, "z_index": -1 })
	return parent
