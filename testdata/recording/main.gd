extends Node2D
## A game to record. Each user argument changes it in one way.


class Purse:
	static var minted := 0
	var coins := 0


static var best := 0

var score := 0
var frames := 0
var presses := 0
var echoes := 0
var picked := ""
var heard: Array[String] = []
var purse := Purse.new()
## These differ from run to run, or cannot be read without harm.
var own_id := get_instance_id()
var own_text := str(self) + OS.get_user_data_dir()
var untyped: Variant = self
var reads := 0
var counted: int:
	get:
		reads += 1
		return reads
var named: int: get = _count


func _ready() -> void:
	randomize()
	Input.use_accumulated_input = not _has("raw_motion")
	for i: int in 12:
		var button := Button.new()
		button.text = "Item %d" % i
		button.focus_mode = Control.FOCUS_NONE
		button.pressed.connect(func() -> void: picked = button.text)
		$Shelf/Items.add_child(button)


func _process(_delta: float) -> void:
	frames += 1
	var speed := 3.0 if _has("faster") or _has("late_boost") and $Player.position.x >= 20 else 2.0
	$Player.position += Vector2(Input.get_action_strength("right"), Input.get_action_strength("down")) * speed
	if Input.is_action_just_pressed("drop"):
		_drop()
	if _has("follow"):
		$Player.position += (get_global_mouse_position() - $Player.position) * 0.05
	if _has("wall_clock"):
		%Score.text = "%012d" % Engine.get_singleton(&"Time").call(&"get_ticks_usec") # Padded, to keep one width.
	if _has("complain") and frames == 20:
		push_error("no luck (for %d)" % get_instance_id())
	if _has("blink"):
		%Score.visible = frames != 101
	if _has("bonus") and frames == 101:
		purse.coins += 5
	if frames == 101:
		Tally.seen.resize(int(_has("class_static")))
		best += int(_has("static"))
		Purse.minted += int(_has("inner_static"))
		$Player.z_index += int(_has("raised"))
		$Player.self_modulate.a -= float(_has("faded"))
	if _has("crash") and score == 2:
		OS.kill(OS.get_process_id())
	if _has("quit") and score == 2:
		get_tree().quit()


func _input(event: InputEvent) -> void:
	if event.is_action_pressed("echo"):
		echoes += 1
	elif event.is_action_pressed("drop"):
		presses += 1
		for pressed: bool in [true, false]:
			var echo := InputEventAction.new()
			echo.action = "echo"
			echo.pressed = pressed
			Input.parse_input_event(echo)
	if not event is InputEventAction:
		heard.append("%d %s" % [frames, event.as_text()])


func _unhandled_input(event: InputEvent) -> void:
	if event is InputEventMouseButton and event.pressed:
		$Name.release_focus()


func _drop() -> void:
	score += 1
	%Score.text = str(score)
	if _has("no_coin"):
		return
	var coin := ColorRect.new()
	coin.size = Vector2(8, 8)
	coin.color = Color.GOLD
	coin.mouse_filter = Control.MOUSE_FILTER_IGNORE
	coin.position = Vector2(randf_range(0, 390), 200)
	add_child(coin)
	var fall := coin.create_tween()
	fall.tween_property(coin, "position:y", 300.0, 2.5)
	fall.tween_callback(coin.queue_free)


func _greet() -> void:
	$Name.release_focus()
	await get_tree().create_timer(0.3).timeout
	$Greeting.text = "Hi, " + $Name.text
	$Greeting.show()


func _count() -> int:
	reads += int(_has("count_reads"))
	return reads


func _has(change: String) -> bool:
	return change in OS.get_cmdline_user_args()
