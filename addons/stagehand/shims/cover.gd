extends RefCounted
## Holds the counters of an instrumented game.

static var hits: Array[int] = []
static var _file := ""


static func start(counters: int, file: String) -> void:
	hits.resize(counters)
	_file = file


## Counts where only an expression can stand.
static func hit(counter: int) -> bool:
	hits[counter] += 1
	return false


static func save() -> void:
	var file := FileAccess.open(_file, FileAccess.WRITE)
	if file:
		file.store_buffer(PackedInt64Array(hits).to_byte_array())
