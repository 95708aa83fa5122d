extends RefCounted
## Operations that collect events from now on: a signal, the sounds, the animations, or the
## changes of a property.

const Loader := preload("../core/loader.gd")
const Census := preload("../core/census.gd")
const Clock := preload("../core/clock.gd")
const Journal := preload("../core/journal.gd")
const Values := preload("../core/values.gd")
const Query := preload("../tree/query.gd")

## The arguments of later events are counted but not kept.
const MAX_KEPT := 10000
## The most watches of properties at once, as each costs time on every frame.
const MAX_FOLLOWERS := 64

static var _watches := {}
static var _last_id := 0


class Watch:
	## Stands for an argument that was not passed.
	const NONE := &"stagehand: no argument"

	var count := 0
	var events: Array[Dictionary] = []
	var scope: Node
	## The name that its client goes by, which stays the same if the link drops.
	var client: String
	## Looks for what has no signal to announce it.
	var poll: Callable
	## What each node was playing at the end of the last frame.
	var playing := {}
	## What reads the nodes, in a watch of a property.
	var follower: RefCounted
	## An attached game has run frames that the agent did not count.
	var _first_frame := Clock.frame - Engine.get_process_frames()

	func hear(
			a: Variant = NONE, b: Variant = NONE, c: Variant = NONE, d: Variant = NONE,
			e: Variant = NONE, f: Variant = NONE, g: Variant = NONE, h: Variant = NONE,
			i: Variant = NONE, j: Variant = NONE, k: Variant = NONE, l: Variant = NONE
	) -> void:
		count += 1
		if events.size() < MAX_KEPT:
			var passed := [a, b, c, d, e, f, g, h, i, j, k, l].filter(func(v: Variant) -> bool: return not is_same(v, NONE))
			# Encoded now, as the game may go on to change or free them.
			events.append({ "frame": _first_frame + Engine.get_process_frames(), "encoded": var_to_bytes(Values.result(passed)) })

	func holds(node: Node) -> bool:
		return is_instance_valid(scope) and (scope == node or scope.is_ancestor_of(node))

	func poll_sounds() -> void:
		var now := {}
		for player: Node in Census.sounds:
			if player.has_stream_playback() and holds(player):
				# Each play() makes a new playback.
				now[player] = player.get_stream_playback().get_instance_id()
				if now[player] != playing.get(player):
					var files := files_of(player.stream)
					hear(files[0] if files.size() == 1 else str(player.name), player, files)
		playing = now

	## A randomizer does not say which of its streams it picked.
	func files_of(stream: AudioStream) -> Array:
		var files := []
		if stream is AudioStreamRandomizer:
			for i: int in stream.streams_count:
				files.append_array(files_of(stream.get_stream(i)))
		elif stream and stream.resource_path and not "::" in stream.resource_path:
			files.append(stream.resource_path)
		return files

	func poll_sprites() -> void:
		var now := {}
		for sprite: Node in Query.below(Query.root, "AnimatedSprite2D") + Query.below(Query.root, "AnimatedSprite3D"):
			if sprite.is_playing() and holds(sprite):
				now[sprite] = sprite.animation
				if now[sprite] != playing.get(sprite):
					hear(str(sprite.animation), sprite)
		playing = now

	func on_node_added(node: Node) -> void:
		if node is AnimationMixer and holds(node) and not node.animation_started.is_connected(on_animation.bind(node)):
			node.animation_started.connect(on_animation.bind(node))

	func on_animation(name: StringName, mixer: Node) -> void:
		hear(str(name), mixer)


static func start(args: Dictionary) -> Dictionary:
	if args.kind == "property":
		return _follow(args)
	var found := Query.one(args.query)
	if found.code != "ok":
		return found
	var target: Object = found.target
	var watch := Watch.new()
	watch.scope = target as Node
	match args.kind:
		"signal":
			if not target.has_signal(args.name):
				var names := target.get_signal_list().map(func(s: Dictionary) -> String: return s.name)
				return { "code": "no_signal", "detail": args.name, "names": names }
			target.connect(args.name, watch.hear)
		"sounds":
			_poll(watch, watch.poll_sounds)
		"animations":
			_poll(watch, watch.poll_sprites)
			Query.root.get_tree().node_added.connect(watch.on_node_added)
			for mixer: Node in Query.below(Query.root, "AnimationMixer"):
				watch.on_node_added(mixer)
	return _add(watch, args.client)


## Starts a watch of a property, or of a condition on one, in every node that matches.
static func _follow(args: Dictionary) -> Dictionary:
	if _watches.values().filter(func(other: Watch) -> bool: return other.follower != null).size() >= MAX_FOLLOWERS:
		return { "code": "too_many_watches" }
	var watch := Watch.new()
	watch.follower = Loader.module("world/follower").new(args, watch.hear)
	if watch.follower.problem.get("code", "not_found") != "not_found":
		return watch.follower.problem
	watch.poll = watch.follower.poll
	# Every frame is looked at now, so each must end with its layout done.
	Census.has_drawn = true
	Clock.each_frame.append(watch.poll)
	return _add(watch, args.client)


static func count(args: Dictionary) -> Dictionary:
	var watch: Watch = _watches.get(args.id)
	if watch == null:
		return { "code": "no_watch" }
	if watch.poll.is_valid():
		watch.poll.call()
	return watch.follower.problem if watch.follower and watch.follower.problem else { "code": "ok", "count": watch.count }


static func events(args: Dictionary) -> Dictionary:
	return { "code": "ok", "value": _watches[args.id].events.slice(args.from) if _watches.has(args.id) else [] }


## Stops one of a client's watches or, without "id", all of them. Ids are small, so it may name
## another's by mistake. Freeing a watch disconnects it.
static func stop(args: Dictionary) -> Dictionary:
	for id: int in [args.id] if args.has("id") else _watches.keys():
		if _watches.has(id) and _watches[id].client == args.client:
			_watches.erase(id)
	return { "code": "ok" }


## Reports how many lines the game has printed. Where they are not counted, the result changes
## on every frame instead.
static func printed(_args: Dictionary) -> Dictionary:
	return { "code": "ok", "count": Journal.line_count, "value": 0 if Journal.is_listening() else Clock.frame }


static func _add(watch: Watch, client: String) -> Dictionary:
	watch.client = client
	_last_id += 1
	_watches[_last_id] = watch
	return { "code": "ok", "value": _last_id }


## What is playing already did not start during the watch.
static func _poll(watch: Watch, poll: Callable) -> void:
	poll.call()
	watch.count = 0
	watch.events.clear()
	watch.poll = poll
	Clock.each_frame.append(poll)
