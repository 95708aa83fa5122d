extends Node
## Reaches around the clock in every way that a game can.

static var early := Time.get_ticks_msec()

var rng := RandomNumberGenerator.new()
var done := ""
var finished_on: Array[int] = []
var thread: Thread
var semaphore := Semaphore.new()
var socket: StreamPeerTCP
var loading := ""


class Dice:
	func randomize() -> int:
		return 6


func _ready() -> void:
	randomize()
	var file := FileAccess.open("user://runs.txt", FileAccess.READ_WRITE if FileAccess.file_exists("user://runs.txt") else FileAccess.WRITE)
	file.seek_end()
	file.store_string("start ")


func _process(_delta: float) -> void:
	if socket and socket.poll() == OK and socket.get_status() == StreamPeerTCP.STATUS_CONNECTED and socket.get_available_bytes() > 0:
		done = "socket"
	if loading and ResourceLoader.load_threaded_get_status(loading) == ResourceLoader.THREAD_LOAD_LOADED:
		done = "load"


func _notification(what: int) -> void:
	if what == NOTIFICATION_WM_CLOSE_REQUEST:
		var file := FileAccess.open("user://runs.txt", FileAccess.READ_WRITE)
		file.seek_end()
		file.store_string("close ")


func _exit_tree() -> void:
	if thread:
		semaphore.post()
		thread.wait_to_finish()


func numbers() -> Array:
	var other := RandomNumberGenerator.new()
	other.randomize()
	var six := Dice.new().randomize()
	return [randi(), rng.randi(), other.randi(), [1, 2, 3, 4, 5, 6, 7].pick_random(), six, early, Time.get_ticks_usec(), Engine.get_frames_per_second()]


func spin(msec: int) -> int:
	var start := Time.get_ticks_msec()
	while Time.get_ticks_msec() - start < msec:
		pass
	return Time.get_ticks_msec() - start


func sound(type: String, seconds: float, properties: Dictionary) -> void:
	var player: Node = ClassDB.instantiate(type)
	player.name = "Sound"
	player.stream = AudioStreamWAV.new()
	var silence := PackedByteArray()
	silence.resize(int(seconds * 44100))
	player.stream.data = silence
	for key: String in properties:
		player.set_indexed(key, properties[key])
	player.finished.connect(func() -> void: finished_on.append(Engine.get_process_frames() + 1))
	add_child(player)
	player.play()


func _sleep(label: String) -> void:
	OS.delay_msec(400)
	set_deferred("done", label)


func work(kind: String, port: int) -> void:
	match kind:
		"thread":
			thread = Thread.new()
			thread.start(_sleep.bind(kind))
		"task":
			WorkerThreadPool.add_task(_sleep.bind(kind))
		"http":
			var request := HTTPRequest.new()
			add_child(request)
			request.request_completed.connect(set.bind("done", kind).unbind(4))
			request.request("http://127.0.0.1:%d/" % port)
		"socket":
			socket = StreamPeerTCP.new()
			socket.connect_to_host("127.0.0.1", port)
			while socket.poll() == OK and socket.get_status() == StreamPeerTCP.STATUS_CONNECTING:
				pass
			socket.put_data("GET / HTTP/1.0\r\n\r\n".to_ascii_buffer())
		"load":
			loading = "res://slow.tres"
			ResourceLoader.load_threaded_request(loading)
		"bake":
			var region := NavigationRegion2D.new()
			region.navigation_polygon = NavigationPolygon.new()
			region.navigation_polygon.add_outline([Vector2(0, 0), Vector2(500, 0), Vector2(0, 500)])
			add_child(region)
			region.bake_finished.connect(set.bind("done", kind))
			region.bake_navigation_polygon(true)
		"idle":
			thread = Thread.new()
			thread.start(func() -> void: semaphore.wait())


func reach_out() -> void:
	OS.shell_open("https://example.com/help")
	OS.alert("No disk")
	DisplayServer.clipboard_set(DisplayServer.clipboard_get() + " and more")
	var link := LinkButton.new()
	link.text = "Credits"
	link.uri = "https://example.com/credits"
	add_child(link)
