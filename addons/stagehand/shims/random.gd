extends RefCounted
## Replaces the calls that would seed a generator from the wall clock.

static var _seeds := RandomNumberGenerator.new()
static var _mutex := Mutex.new()


static func start(first: int) -> void:
	seed(first)
	_seeds.seed = hash(first)


static func randomize_global() -> void:
	seed(_next_seed())


static func new_generator() -> RandomNumberGenerator:
	var generator := RandomNumberGenerator.new()
	seed_generator(generator)
	return generator


static func seed_generator(generator: RandomNumberGenerator) -> bool:
	generator.seed = _next_seed()
	return true


## Stands in for receiver.randomize(), whatever the receiver is.
static func randomize_on(receiver: Variant) -> void:
	if receiver is RandomNumberGenerator:
		seed_generator(receiver)
	else:
		receiver.randomize()


static func _next_seed() -> int:
	_mutex.lock()
	var next := _seeds.randi() << 32 | _seeds.randi()
	_mutex.unlock()
	return next
