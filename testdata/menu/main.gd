extends Node

signal started(level: int, by: Node)

var frames := 0
var ticks := 0
var starts := 0
var jump_frames := 0
var jumps_in_process := 0
var jumps_in_physics := 0
var heard: Array[String] = []
var ready_size := Vector2.ZERO


func _init() -> void:
	for words: Array in [["en", "Hello"], ["de", "Grüß dich"]]:
		var translation := Translation.new()
		translation.locale = words[0]
		translation.add_message("GREETING", words[1])
		TranslationServer.add_translation(translation)


func _ready() -> void:
	ready_size = get_viewport().get_visible_rect().size


func _process(_delta: float) -> void:
	frames += 1
	jump_frames += int(Input.is_action_pressed("jump"))
	jumps_in_process += int(Input.is_action_just_pressed("jump"))


func _physics_process(_delta: float) -> void:
	ticks += 1
	jumps_in_physics += int(Input.is_action_just_pressed("jump"))


func _input(event: InputEvent) -> void:
	if event is InputEventKey or event is InputEventAction:
		var what: String = event.action if event is InputEventAction else event.as_text_keycode()
		heard.append(("+" if event.is_pressed() else "-") + what)
	if event.is_action_pressed("save", false, true):
		heard.append("saved")


func _on_start() -> void:
	starts += 1
	started.emit(1, $Menu/Start)
	await get_tree().create_timer(1.0).timeout
	%Score.text = "Score: 10"
