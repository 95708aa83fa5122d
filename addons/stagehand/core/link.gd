extends RefCounted
## One WebSocket to the test process.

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


func is_open() -> bool:
	_peer.poll()
	return _peer.get_ready_state() == WebSocketPeer.STATE_OPEN


## Sends a message, and returns when all of it has left.
func send(message: PackedByteArray) -> void:
	if _peer.get_ready_state() == WebSocketPeer.STATE_OPEN and _peer.send(message) == OK:
		while _peer.get_current_outbound_buffered_amount() > 0 and is_open():
			OS.delay_usec(20)


## Waits for a message. It returns nothing if the link closes, or once the wall clock
## has passed [param deadline], unless that is negative.
func receive(deadline: int) -> PackedByteArray:
	var since := Time.get_ticks_usec()
	while is_open():
		if _peer.get_available_packet_count() > 0:
			return _peer.get_packet()
		var now := Time.get_ticks_usec()
		if deadline >= 0 and now >= deadline:
			break
		if now - since > SPIN_USEC:
			var nap := mini((now - since) >> 4, LONGEST_NAP_USEC)
			OS.delay_usec(nap if deadline < 0 else mini(nap, deadline - now))
	return PackedByteArray()
