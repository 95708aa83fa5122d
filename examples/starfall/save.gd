extends Node
## The player's settings and record, kept in user://save.cfg.

const PATH := "user://save.cfg"
const FIELDS: Array[String] = ["player_name", "volume", "stormy", "shake", "best", "best_name"]

var player_name := "Sailor"
var volume := 80.0
var stormy := false
var shake := true
var best := 0
var best_name := ""


func _ready() -> void:
	var file := ConfigFile.new()
	if file.load(PATH) == OK:
		for field: String in FIELDS:
			set(field, file.get_value("starfall", field, get(field)))


func write() -> void:
	var file := ConfigFile.new()
	for field: String in FIELDS:
		file.set_value("starfall", field, get(field))
	file.save(PATH)
	AudioServer.set_bus_volume_db(0, linear_to_db(volume / 100.0))


## Returns whether the score is a new record.
func submit(score: int) -> bool:
	if score <= best:
		return false
	best = score
	best_name = player_name
	write()
	return true
