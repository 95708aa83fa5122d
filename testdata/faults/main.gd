extends Node
## Tests name the lines of this file.

var in_process := ""
var nothing: Variant


func _ready() -> void:
	for fault: String in OS.get_cmdline_user_args():
		call(fault)


func _process(_delta: float) -> void:
	if in_process:
		call(in_process)


func _exit_tree() -> void:
	if has_meta("on_exit"):
		call(get_meta("on_exit"))


func null_access() -> void:
	nothing.explode()


func failed_assert() -> void:
	assert(nothing != null, "nothing is missing")


func pushed_error() -> void:
	push_error("save slot 1 is unreadable")


func engine_error() -> void:
	get_node("Missing")


func parse_error() -> void:
	load("res://broken.gd")


func shader_error() -> void:
	var rect := ColorRect.new()
	rect.material = ShaderMaterial.new()
	rect.material.shader = load("res://broken.gdshader")
	add_child(rect)


func thread_error() -> void:
	var thread := Thread.new()
	thread.start(pushed_error)
	thread.wait_to_finish()


func warning() -> void:
	push_warning("only a warning")


func leak() -> void:
	Node2D.new()


func endless_loop() -> void:
	while true: pass


func crash() -> void:
	print("last words")
	OS.crash("the game gave up")


func quit() -> void:
	get_tree().quit(3)


func flood() -> void:
	for i: int in 20:
		push_error("flood %d" % randi())
