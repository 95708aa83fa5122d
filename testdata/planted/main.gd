extends VBoxContainer
## A small game of menus. Its arguments plant bugs in it.

var coins := 10
var hero := "Nobody"
var charged := 0
var screen := ""
var _bugs := OS.get_cmdline_user_args()


func _ready() -> void:
	_title()


func _physics_process(_delta: float) -> void:
	charged = charged + 1 if screen == "field" and Input.is_action_pressed("charge") else 0
	if charged > 100 and "held" in _bugs:
		push_error("the bow has snapped")


func _unhandled_key_input(event: InputEvent) -> void:
	if event.is_pressed() and event.keycode == KEY_F2 and "key" in _bugs:
		push_error("no help is written")


## The engine's report of a hang gets stuck, once for each file in the folder that JAMS names.
func _notification(what: int) -> void:
	if what == NOTIFICATION_CRASH and OS.has_environment("JAMS"):
		for file: String in DirAccess.get_files_at(OS.get_environment("JAMS")):
			DirAccess.remove_absolute(OS.get_environment("JAMS").path_join(file))
			OS.call("delay_msec", 60_000)


func _title() -> void:
	_open("title", { "Play": _town, "Options": _options, "Credits": _credits, "Quit": get_tree().quit })


func _credits() -> void:
	_open("credits", { "More": _credits, "Back": _title })


func _options() -> void:
	_open("options", { "Back": _title })
	var quality := OptionButton.new()
	for item: String in ["Low", "High", "Ultra"]:
		quality.add_item(item)
	quality.item_selected.connect(_set_quality)
	_add(quality, "Quality")
	var volume := HSlider.new()
	volume.value = 50
	if "stall" in _bugs:
		volume.value_changed.connect(_load_silence, CONNECT_ONE_SHOT)
	volume.value_changed.connect(_set_volume)
	_add(volume, "Volume")


func _set_quality(index: int) -> void:
	if index == 2 and "crash" in _bugs:
		OS.crash("there is no such quality")


func _load_silence(volume: float) -> void:
	if volume == 0.0: OS.call("delay_msec", 1600)


func _set_volume(volume: float) -> void:
	var level := 1.0
	while level > volume / 100.0 - (0.001 if "hang" in _bugs else -0.001):
		level /= 2.0


func _town() -> void:
	_open("town", { "Shop": _shop, "Inn": _inn, "Field": _open.bind("field", { "Back": _town }), "Back": _title })


func _inn() -> void:
	_open("inn", { "Sign": _sign, "Back": _town })
	var field := LineEdit.new()
	field.text = hero
	field.text_changed.connect(func(text: String) -> void: hero = text)
	_add(field, "Hero")


func _sign() -> void:
	if hero or "text" in _bugs:
		print("Welcome, ", hero[0])


func _shop() -> void:
	_open("shop", { "Buy": _buy, "Forge": _forge, "Back": _town })


func _buy() -> void:
	if coins >= 4 or coins > 0 and "debt" in _bugs:
		coins -= 4


func _forge() -> void:
	_open("forge", { "Polish": print.bind("It shines"), "Melt": _melt, "Back": _shop })


func _melt() -> void:
	if "slow" in _bugs:
		_bugs.clear()
		OS.call("delay_msec", 1600)
	var sword: Variant = null if "error" in _bugs else { "weight": 3 }
	print(sword.weight)


## No button leads to this screen.
func _outside() -> void:
	var dialog := FileDialog.new()
	dialog.access = FileDialog.ACCESS_USERDATA
	dialog.current_file = "hero.txt"
	dialog.file_selected.connect(func(path: String) -> void: push_error("wrote over ", path))
	_open("outside", { "Export": dialog.popup_centered, "Online": _go_online })
	_add(dialog, "Files")
	var tint := ColorPickerButton.new()
	tint.text = "Tint"
	_add(tint, "Tint")


func _go_online() -> void:
	print(StreamPeerTCP.new().get_status())


func _open(title: String, buttons: Dictionary) -> void:
	screen = title
	for child: Node in get_children():
		remove_child(child)
		child.queue_free()
	for text: String in buttons:
		var button := Button.new()
		button.text = text
		button.pressed.connect(buttons[text], CONNECT_DEFERRED)
		_add(button, text)


func _add(node: Node, title: String) -> void:
	node.name = title
	add_child(node)
