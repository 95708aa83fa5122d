extends Control
## Notes every event but the mouse's motion, and plays things on request.

var heard: Array[String] = []
var fired := 0
var look := Vector2.ZERO
var fingers := {}


func _ready() -> void:
	size = Vector2(400, 200)
	Input.joy_connection_changed.connect(func(device: int, on: bool) -> void: heard.append("pad %d %s" % [device, on]))


func _process(_delta: float) -> void:
	fired += int(Input.is_action_pressed("fire"))


func _input(event: InputEvent) -> void:
	var sign := "+" if event.is_pressed() else "-"
	if event is InputEventMouseButton and event.device != InputEvent.DEVICE_ID_EMULATION:
		heard.append(sign + event.as_text())
	elif event is InputEventMouseMotion and Input.mouse_mode == Input.MOUSE_MODE_CAPTURED:
		look += event.relative
	elif event is InputEventScreenTouch:
		heard.append("%sfinger %d %s" % [sign, event.index, event.position.round()])
	elif event is InputEventScreenDrag:
		fingers[event.index] = (fingers.get(event.index, Vector2.ZERO) + event.relative).snappedf(0.01)
	elif event is InputEventJoypadButton:
		heard.append("%spad %d button %d" % [sign, event.device, event.button_index])
	elif event is InputEventJoypadMotion:
		heard.append("pad %d axis %d %s" % [event.device, event.axis, event.axis_value])


func capture() -> void:
	Input.mouse_mode = Input.MOUSE_MODE_CAPTURED


func beep(seconds: float) -> AudioStreamPlayer:
	if not has_node("Beeper"):
		var player := AudioStreamPlayer.new()
		player.name = "Beeper"
		player.stream = AudioStreamWAV.new()
		var silence := PackedByteArray()
		silence.resize(int(seconds * 44100))
		player.stream.data = silence
		player.stream.resource_path = "res://sounds/beep.wav"
		add_child(player)
	$Beeper.play()
	return $Beeper


func animate() -> void:
	var sprite := AnimatedSprite2D.new()
	sprite.sprite_frames = SpriteFrames.new()
	sprite.sprite_frames.add_animation("run")
	sprite.sprite_frames.add_frame("run", PlaceholderTexture2D.new())
	add_child(sprite)
	sprite.play("run")
	var player := AnimationPlayer.new()
	var library := AnimationLibrary.new()
	library.add_animation("fade", Animation.new())
	player.add_animation_library("", library)
	add_child(player)
	player.play("fade")
