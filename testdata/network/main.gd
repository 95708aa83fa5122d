extends Node

var heard: Array[String] = []


func _ready() -> void:
	multiplayer.peer_disconnected.connect(func(_id: int) -> void: heard.append("left"))


func host() -> int:
	var peer := ENetMultiplayerPeer.new()
	peer.set_bind_ip("127.0.0.1")
	peer.create_server(0)
	multiplayer.multiplayer_peer = peer
	return peer.host.get_local_port()


func join(port: int) -> void:
	var peer := ENetMultiplayerPeer.new()
	peer.set_bind_ip("127.0.0.1")
	peer.create_client("127.0.0.1", port)
	multiplayer.multiplayer_peer = peer


@rpc("any_peer", "reliable")
func say(words: String) -> void:
	heard.append(words)
