extends Node2D

signal went

var clicks := 0
var other_clicks := 0
var frames := 0
var ticks := 0
var longest_delta := 0.0
var roll := randi()
var clicked_at := Vector2.ZERO
var travelled := Vector2.ZERO
var fingers := {}
var held: Array[String] = []
var callback: Callable
## Writing these makes the game misbehave, where a test may not call its methods.
var complaint := "":
	set(text):
		complaint = text
		push_error(text)
var stall_msec := 0


func _ready() -> void:
	print("the game has started")
	if "complain" in OS.get_cmdline_user_args():
		complaint = "an old error"


func _process(delta: float) -> void:
	frames += 1
	longest_delta = maxf(longest_delta, delta)
	held.clear()
	if Input.is_action_pressed(&"jump"):
		held.append("jump")
	if Input.is_key_pressed(KEY_A):
		held.append("A")
	if Input.is_mouse_button_pressed(MOUSE_BUTTON_LEFT):
		held.append("mouse")
	if stall_msec > 0:
		OS.delay_msec(stall_msec)
		stall_msec = 0


func _physics_process(_delta: float) -> void:
	ticks += 1


func _input(event: InputEvent) -> void:
	if event is InputEventMouseMotion:
		travelled += event.relative
	elif event is InputEventScreenDrag or event is InputEventScreenTouch and event.is_pressed():
		fingers[event.index] = event.position
	elif event is InputEventScreenTouch:
		fingers.erase(event.index)


func after(count: int, value: String) -> String:
	for i: int in count:
		await get_tree().process_frame
	return value


func use_native_windows() -> void:
	get_tree().root.gui_embed_subwindows = false


func _on_go() -> void:
	clicks += 1
	clicked_at = get_global_mouse_position()
	went.emit()


func _on_other() -> void:
	other_clicks += 1
