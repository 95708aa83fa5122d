extends RefCounted
## One WebSocket to Go.

const Loader := preload("loader.gd")

## These match the limits in Go's wire package.
const MAX_REQUEST := 16 << 20
const MAX_REPLY := 256 << 20
## An answer usually comes within this many microseconds, and sleeping would delay it.
const SPIN_USEC := 300
const LONGEST_NAP_USEC := 5000

var _peer := WebSocketPeer.new()


## Connects and waits for the handshake. [param inbound] is the largest message to receive.
func open(path: String, inbound: int) -> bool:
	_peer.inbound_buffer_size = inbound
	_peer.outbound_buffer_size = MAX_REPLY
	_peer.handshake_headers = ["Authorization: Bearer " + Loader.config.token]
	if _peer.connect_to_url("ws://127.0.0.1:%d/%s" % [Loader.config.port, path]) != OK:
		return false
	while _peer.get_ready_state() == WebSocketPeer.STATE_CONNECTING:
		OS.delay_usec(50)
		_peer.poll()
	if is_open():
		_peer.set_no_delay(true)
	return is_open()


## Begins the handshake with a client of an attached game. [method is_open] carries it on.
func accept(stream: StreamPeerTCP) -> void:
	_peer.inbound_buffer_size = MAX_REQUEST + (1 << 10)
	_peer.outbound_buffer_size = MAX_REPLY
	_peer.accept_stream(stream)


## Tells Go that the game quits.
func close() -> void:
	const GOING_AWAY := 1001
	_peer.close(GOING_AWAY)
	_peer.poll()


func was_closed_cleanly() -> bool:
	const NORMAL_CLOSURE := 1000
	return _peer.get_close_code() == NORMAL_CLOSURE


func has_message() -> bool:
	return _peer.get_available_packet_count() > 0


## Returns what [method has_message] has seen. It does not poll, which could find the link closed and drop that.
func next_message() -> PackedByteArray:
	return _peer.get_packet()


func is_open() -> bool:
	_peer.poll()
	return _peer.get_ready_state() == WebSocketPeer.STATE_OPEN


## Sends a message, and returns when all of it has left.
func send(message: PackedByteArray) -> void:
	if post(message) and _peer.get_current_outbound_buffered_amount() > 0:
		flush(-1)


## Sends as much as fits now. The rest leaves with later calls of [method is_open].
func post(message: PackedByteArray) -> bool:
	return _peer.get_ready_state() == WebSocketPeer.STATE_OPEN and _peer.send(message) == OK


## Waits until all has left, or for [param deadline] unless that is negative.
func flush(deadline: int) -> void:
	while is_sending() and is_open() and (deadline < 0 or Time.get_ticks_usec() < deadline):
		OS.delay_usec(20)


func is_sending() -> bool:
	return _peer.get_ready_state() == WebSocketPeer.STATE_OPEN and _peer.get_current_outbound_buffered_amount() > 0


## Waits for a message. It returns nothing if the link closes, or once the wall clock
## has passed [param deadline], unless that is negative.
func receive(deadline: int) -> PackedByteArray:
	var since := Time.get_ticks_usec()
	while is_open():
		if has_message():
			return next_message()
		if deadline >= 0 and Time.get_ticks_usec() >= deadline:
			break
		nap(since, deadline)
	return PackedByteArray()


## Sleeps the longer, the longer it has been quiet.
static func nap(quiet_since: int, deadline: int) -> void:
	var now := Time.get_ticks_usec()
	if now - quiet_since > SPIN_USEC:
		var length := mini((now - quiet_since) >> 4, LONGEST_NAP_USEC)
		OS.delay_usec(length if deadline < 0 else clampi(deadline - now, 0, length))
