extends Node
## Code that looks like what is rewritten, or that the overlay could disturb.

signal is_on_screen()

var voices: AudioStreamPlaybackPolyphonic


class Card:
	func get_image() -> String:
		return "ace"

	func get_playback_position() -> int:
		return 7

	func randomize() -> int:
		return 6


class Dice extends RandomNumberGenerator:
	func _init() -> void:
		pass


func check() -> int:
	var card := Card.new()
	var image: String = card.get_image()
	var all := [
		card.randomize()
	]
	assert(image == "ace" and all == [6] and typeof(card.get_playback_position()) == TYPE_INT)
	assert(Time.get_date_dict_from_system().keys() == ["year", "month", "day", "weekday"])

	assert(Array(DirAccess.get_files_at("res://levels")) == ["one.txt"])
	assert(DirAccess.make_dir_recursive_absolute("res://out") == OK)
	for file: String in ["kept.txt", "gone.txt"]:
		FileAccess.open("res://out/" + file, FileAccess.WRITE)
	var dirs := [DirAccess.open("res://out"), DirAccess.open("res://levels")]
	assert(dirs[0].get_current_dir() == "res://out" and dirs[0].remove("res://out/gone.txt") == OK)
	assert(Array(dirs[0].get_files()) == ["kept.txt"] and Array(dirs[1].get_files()) == ["one.txt"])
	assert(DirAccess.open("res://none") == null and FileAccess.get_modified_time("res://main.gd") > 0)
	return Dice.new().randi()


func play_voice() -> int:
	var player := AudioStreamPlayer.new()
	player.stream = AudioStreamPolyphonic.new()
	add_child(player)
	player.play()
	voices = player.get_stream_playback()
	var half_second := AudioStreamWAV.new()
	var silence := PackedByteArray()
	silence.resize(22050)
	half_second.data = silence
	return voices.play_stream(half_second)
