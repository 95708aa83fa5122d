extends Resource


func _init() -> void:
	OS.delay_msec(400)
