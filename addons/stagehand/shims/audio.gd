extends RefCounted
## Plays sounds on the game's clock.
##
## The mixer runs on the wall clock, so it is slowed until it stands still. This script
## counts each sound's time, and ends it when that is up.

const Census := preload("../core/census.gd")
const Clock := preload("../core/clock.gd")

const STANDSTILL := 1e-9

## What the game takes for the mixer's speed.
static var playback_speed_scale := 1.0:
	set(scale):
		playback_speed_scale = scale
		if not Clock.lockstep:
			AudioServer.playback_speed_scale = scale
## For each player that is playing, its voices, the newest last.
static var _voices := {}


class Voice:
	var playback_id: int
	## Where in the stream it began, and how long it has played, in seconds.
	var from := 0.0
	var played := 0.0
	var is_mixed := false


static func start() -> void:
	AudioServer.playback_speed_scale = STANDSTILL
	Clock.each_frame.append(_advance)


static func get_playback_position(receiver: Variant) -> float:
	var position: float = receiver.get_playback_position()
	if not _voices.has(receiver) or not receiver.has_stream_playback():
		return position
	var voice: Voice = _voices[receiver][-1]
	if voice.playback_id != receiver.get_stream_playback().get_instance_id():
		return position
	var loop := _loop_of(receiver.stream)
	position += voice.played
	return wrapf(position, loop.x, loop.y) if loop.y > loop.x and position >= loop.y else position


## The position is exact on every frame, so there is nothing to make up for.
static func get_time_since_last_mix() -> float:
	return 0.0 if Clock.lockstep else AudioServer.get_time_since_last_mix()


static func get_time_to_next_mix() -> float:
	return 0.0 if Clock.lockstep else AudioServer.get_time_to_next_mix()


static func _advance() -> void:
	var before := _voices
	_voices = {}
	var ended := []
	for player: Node in Census.sounds:
		if not player.has_stream_playback():
			continue
		var voices: Array = before.get(player, [])
		var id: int = player.get_stream_playback().get_instance_id()
		if voices.is_empty() or voices[-1].playback_id != id:
			voices.append(Voice.new())
			voices[-1].playback_id = id
			voices[-1].is_mixed = _is_mixed(player)
			voices = voices.slice(-player.max_polyphony)
		voices[-1].from = player.get_playback_position()
		if not player.stream_paused and player.can_process() and _play(player, voices):
			ended.append(player)
		_voices[player] = voices
	for player: Variant in ended:
		if not is_instance_valid(player):
			continue
		if _voices[player].is_empty():
			_voices.erase(player)
			player.stop()
		player.finished.emit()


## Lets a frame of each voice play, and returns whether one of them ended.
static func _play(player: Node, voices: Array) -> bool:
	var count := voices.size()
	if voices[-1].is_mixed:
		var playback: AudioStreamPlayback = player.get_stream_playback()
		AudioServer.lock()
		playback.call(&"mix_audio", player.pitch_scale * playback_speed_scale / STANDSTILL, roundi(AudioServer.get_mix_rate() / Clock.FRAME_RATE))
		AudioServer.unlock()
		if not playback.call(&"is_playing"):
			voices.clear()
		return voices.size() < count
	var length: float = player.stream.get_length()
	for voice: Voice in voices.duplicate():
		voice.played += player.pitch_scale * playback_speed_scale / Clock.FRAME_RATE
		if length > 0.0 and voice.from + voice.played >= length - 1e-6:
			var loop := _loop_of(player.stream)
			if loop.y <= loop.x:
				voices.erase(voice)
	return voices.size() < count


## A stream that is made of others, or made as it plays, has no length to count against. From
## Godot 4.4 on, a frame of it can be mixed by hand.
static func _is_mixed(player: Node) -> bool:
	var is_composite := ["Polyphonic", "Generator", "Interactive", "Playlist", "Synchronized"].any(
			func(kind: String) -> bool: return player.stream.is_class("AudioStream" + kind))
	return is_composite and player.get_stream_playback().has_method(&"mix_audio")


## Returns the start and the end of a stream's loop, which are equal if it has none.
static func _loop_of(stream: AudioStream) -> Vector2:
	if stream is AudioStreamWAV:
		var end: float = float(stream.loop_end) / stream.mix_rate if stream.loop_end > 0 else stream.get_length()
		return Vector2(float(stream.loop_begin) / stream.mix_rate, end) if stream.loop_mode else Vector2.ZERO
	if stream is AudioStreamRandomizer:
		return _loop_of(stream.get_stream(0)) if stream.streams_count > 0 and stream.get_stream(0) else Vector2.ZERO
	if stream.get(&"loop"):
		return Vector2(stream.get(&"loop_offset") if &"loop_offset" in stream else 0.0, stream.get_length())
	return Vector2.ZERO
