extends RefCounted
## The port of an attached game. It lets in only those who know the token.
##
## A peer first sends "GET /stagehand HTTP/1.1" with "Authorization: Bearer <token>", and gets 200
## or 401. After a 200, the WebSocket handshake follows on the same connection. Until then nothing
## that a peer sends reaches one of the engine's parsers, which would log errors in the game.

const Loader := preload("loader.gd")
const Link := preload("link.gd")

## An export leaves plugin.cfg out, so its version is repeated here.
const VERSION := "0.6.0"
## This matches Go's wire.Protocol.
const PROTOCOL := 1
const DEFAULT_PORT := 26700
const LOOPBACK := "127.0.0.1"
const MAX_CLIENTS := 16
## The limits for peers that have yet to show the token.
const MAX_STRANGERS := 32
const MAX_BYTES := 4096
const MAX_USEC := 5_000_000
const CREDENTIALS := "authorization: bearer "

var _server := TCPServer.new()
var _token := PackedByteArray()
var _strangers: Array[Peer] = []
var _admitted: Array[Peer] = []


class Peer:
	var stream: StreamPeerTCP
	var waited := 0
	var _polled_at := Time.get_ticks_usec()
	var request := PackedByteArray()
	var link: Link

	## A long frame of the game's, such as its first, does not count against the peer.
	func is_connected_in_time() -> bool:
		const LONGEST_FRAME_USEC := 500_000
		waited += mini(Time.get_ticks_usec() - _polled_at, LONGEST_FRAME_USEC)
		_polled_at = Time.get_ticks_usec()
		stream.poll()
		return stream.get_status() == StreamPeerTCP.STATUS_CONNECTED and waited < MAX_USEC


func open() -> bool:
	var port := _port()
	var address := _address()
	if not port.is_valid_int() or port.length() > 5 or int(port) < 0 or int(port) > 65535:
		printerr("Stagehand: Failed to listen: the port \"%s\" is not a number from 0 to 65535" % port)
		return false
	var error := _server.listen(int(port), address) if address == "*" or address.is_valid_ip_address() else ERR_INVALID_PARAMETER
	if error != OK:
		printerr("Stagehand: Failed to listen on port %s (%s): %s" % [port, address, error_string(error)])
		return false
	var token := OS.get_environment("STAGEHAND_AUTH_TOKEN").strip_edges()
	if token.is_empty():
		token = Crypto.new().generate_random_bytes(32).hex_encode()
		_announce("Stagehand: Authentication token: " + token)
	_token = token.to_utf8_buffer()
	_announce("Stagehand: Server listening on port %d (%s)" % [_server.get_local_port(), address])
	return true


## An editor takes a free loopback port and a new token, and prints neither: the variables are for
## the games that it runs.
func open_privately() -> bool:
	if _server.listen(0, LOOPBACK) != OK:
		return false
	var token := Crypto.new().generate_random_bytes(32).hex_encode()
	_token = token.to_utf8_buffer()
	Loader.config.door = { "port": _server.get_local_port(), "token": token }
	return true


func close() -> void:
	_server.stop()
	_strangers.clear()
	_admitted.clear()


## Whether a client is on its way in.
func is_admitting() -> bool:
	return not _admitted.is_empty()


## Returns the links that have just been made. It never waits.
func poll(clients: int) -> Array[Link]:
	for i: int in MAX_STRANGERS:
		if not _server.is_connection_available():
			break
		var peer := Peer.new()
		peer.stream = _server.take_connection()
		if peer.stream:
			_strangers.append(peer)
	var links: Array[Link] = []
	if _strangers or _admitted:
		# A real client speaks at once, so the peers that have been silent longest make room.
		_strangers = _strangers.filter(_hear.bind(clients)).slice(-MAX_STRANGERS)
		_admitted = _admitted.filter(_shake_hands.bind(links))
	return links


## Returns whether there is more to wait for.
func _hear(peer: Peer, clients: int) -> bool:
	if not peer.is_connected_in_time():
		return false
	var size := mini(peer.stream.get_available_bytes(), MAX_BYTES - peer.request.size())
	if size <= 0:
		return true
	peer.request.append_array(peer.stream.get_partial_data(size)[1])
	var lines := _lines_of(peer.request)
	if lines.is_empty() and peer.request.size() < MAX_BYTES:
		return true
	if lines.is_empty() or lines[0] != "GET /stagehand HTTP/1.1".to_ascii_buffer() or not lines.any(_has_token):
		_answer(peer, "401 Unauthorized", "WWW-Authenticate: Bearer\r\nConnection: close")
	elif clients + _admitted.size() >= MAX_CLIENTS:
		_answer(peer, "503 Service Unavailable", "Connection: close")
	else:
		_answer(peer, "200 OK", "Stagehand-Version: %s\r\nStagehand-Protocol: %d" % [VERSION, PROTOCOL])
		peer.waited = 0
		_admitted.append(peer)
	return false


## Returns whether there is more to wait for.
func _shake_hands(peer: Peer, links: Array[Link]) -> bool:
	if not peer.is_connected_in_time():
		return false
	if peer.link == null and peer.stream.get_available_bytes() > 0:
		peer.link = Link.new()
		peer.link.accept(peer.stream)
	if peer.link and peer.link.is_open():
		peer.stream.set_no_delay(true)
		links.append(peer.link)
		return false
	return true


## Returns the lines of a request, or none if it has not ended yet.
func _lines_of(request: PackedByteArray) -> Array[PackedByteArray]:
	const CR := 13
	const LF := 10
	var lines: Array[PackedByteArray] = []
	var from := 0
	var end := request.find(LF)
	while end >= 0:
		lines.append(request.slice(from, end - int(end > from and request[end - 1] == CR)))
		if lines[-1].is_empty():
			return lines
		from = end + 1
		end = request.find(LF, from)
	return []


func _has_token(line: PackedByteArray) -> bool:
	if line.size() <= CREDENTIALS.length():
		return false
	for i: int in CREDENTIALS.length():
		if line[i] != CREDENTIALS.unicode_at(i) and line[i] != CREDENTIALS.to_upper().unicode_at(i):
			return false
	return Crypto.new().constant_time_compare(_token, line.slice(CREDENTIALS.length()))


func _answer(peer: Peer, status: String, headers: String) -> void:
	peer.stream.put_partial_data(("HTTP/1.1 %s\r\nServer: stagehand\r\n%s\r\nContent-Length: 0\r\n\r\n" % [status, headers]).to_ascii_buffer())


func _port() -> String:
	var port := OS.get_environment("STAGEHAND_PORT").strip_edges()
	for argument: String in OS.get_cmdline_args() + OS.get_cmdline_user_args():
		if port.is_empty() and argument.begins_with("--stagehand-port="):
			port = argument.get_slice("=", 1)
	return port if port else str(DEFAULT_PORT)


func _address() -> String:
	var address := OS.get_environment("STAGEHAND_BIND_ADDRESS").strip_edges()
	if address in ["", "localhost"]:
		return LOOPBACK
	var is_loopback := address == "::1" or address.begins_with("127.") and address.is_valid_ip_address()
	if is_loopback or OS.get_environment("STAGEHAND_ALLOW_REMOTE") == "1":
		return address
	printerr("Stagehand: Ignoring STAGEHAND_BIND_ADDRESS=%s, which also needs STAGEHAND_ALLOW_REMOTE=1" % address)
	return LOOPBACK


## A release export holds its standard output back, and scripts wait for these lines.
func _announce(line: String) -> void:
	print(line)
	if not ProjectSettings.get_setting_with_override("application/run/flush_stdout_on_print"):
		printerr(line)
