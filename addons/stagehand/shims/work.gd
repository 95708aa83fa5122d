extends RefCounted
## Notices work that runs on the wall clock, so that frames slow to real time while it lasts.

const Clock := preload("../core/clock.gd")

## Set for a game whose peers share its clock, so that its sockets need no real time.
static var has_local_peers := false
static var _objects: Array[WeakRef] = []
static var _loads: Array[String] = []
static var _tasks := 0
## How many threads are asleep on a semaphore.
static var _asleep := 0
static var _mutex := Mutex.new()


static func _static_init() -> void:
	Clock.is_busy = _is_busy


static func track(object: Object) -> Object:
	_mutex.lock()
	_objects.append(weakref(object))
	Clock.is_networked = Clock.is_networked or not (object is Thread or object is Node2D or object is Node3D)
	_mutex.unlock()
	return object


static func new_thread() -> Thread:
	return track(Thread.new())


static func new_http_client() -> HTTPClient:
	return track(HTTPClient.new())


static func new_tcp() -> StreamPeerTCP:
	return track(StreamPeerTCP.new())


static func new_tcp_server() -> TCPServer:
	return track(TCPServer.new())


static func new_udp() -> PacketPeerUDP:
	return track(PacketPeerUDP.new())


static func new_web_socket() -> WebSocketPeer:
	return track(WebSocketPeer.new())


static func new_web_socket_peer() -> WebSocketMultiplayerPeer:
	return track(WebSocketMultiplayerPeer.new())


static func new_enet_peer() -> ENetMultiplayerPeer:
	return track(ENetMultiplayerPeer.new())


## Stands in for receiver.wait() in a script that uses semaphores.
static func wait(receiver: Variant) -> void:
	var sleeps := int(receiver is Semaphore and OS.get_thread_caller_id() != OS.get_main_thread_id())
	_count(0, sleeps)
	receiver.wait()
	_count(0, -sleeps)


static func add_task(action: Callable, high_priority: bool = false, description: String = "") -> int:
	_count(1, 0)
	return WorkerThreadPool.add_task(func() -> void:
		action.call()
		_count(-1, 0), high_priority, description)


static func add_group_task(
		action: Callable, elements: int, tasks_needed: int = -1, high_priority: bool = false, description: String = ""
) -> int:
	_count(maxi(elements, 0), 0)
	return WorkerThreadPool.add_group_task(func(element: int) -> void:
		action.call(element)
		_count(-1, 0), elements, tasks_needed, high_priority, description)


static func load_threaded_request(
		path: String, type_hint: String = "", use_sub_threads: bool = false,
		cache_mode: ResourceLoader.CacheMode = ResourceLoader.CACHE_MODE_REUSE
) -> Error:
	_mutex.lock()
	_loads.append(path)
	_mutex.unlock()
	return ResourceLoader.load_threaded_request(path, type_hint, use_sub_threads, cache_mode)


static func _count(tasks: int, asleep: int) -> void:
	_mutex.lock()
	_tasks += tasks
	_asleep += asleep
	_mutex.unlock()


static func _is_busy() -> bool:
	_mutex.lock()
	_objects = _objects.filter(func(held: WeakRef) -> bool: return held.get_ref() != null)
	_loads = _loads.filter(func(path: String) -> bool:
		return ResourceLoader.load_threaded_get_status(path) == ResourceLoader.THREAD_LOAD_IN_PROGRESS)
	var busy := _objects.filter(func(held: WeakRef) -> bool: return _is_working(held.get_ref())).size()
	busy += _tasks + _loads.size() - _asleep
	_mutex.unlock()
	return busy > 0


static func _is_working(object: Object) -> bool:
	if object is Thread:
		return object.is_alive()
	if object is HTTPRequest:
		return object.get_http_client_status() != HTTPClient.STATUS_DISCONNECTED
	if object is HTTPClient:
		return object.get_status() in [
			HTTPClient.STATUS_RESOLVING, HTTPClient.STATUS_CONNECTING, HTTPClient.STATUS_REQUESTING, HTTPClient.STATUS_BODY,
		]
	if object is Node:
		return object.is_baking()
	return not has_local_peers and _is_open(object)


static func _is_open(socket: Object) -> bool:
	if socket is MultiplayerPeer:
		return socket.get_connection_status() != MultiplayerPeer.CONNECTION_DISCONNECTED
	if socket is WebSocketPeer:
		return socket.get_ready_state() != WebSocketPeer.STATE_CLOSED
	if socket is StreamPeerTCP:
		return socket.get_status() in [StreamPeerTCP.STATUS_CONNECTING, StreamPeerTCP.STATUS_CONNECTED]
	return socket.is_listening() if socket is TCPServer else socket is PacketPeerUDP and socket.is_bound()
