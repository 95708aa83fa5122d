extends Node
## A comment that is only a number says how often its line runs in one call of play().

signal never

var noted := []
var health := 5:
	get:
		return health # 2
	set(value):
		health = clampi(value, 0, 10) # 1
var doubled: int:
	get: return health * 2 # 1
var named: int: get = _get_named, set = _set_named
var stored := func(x: int) -> int: return x + 1 # 1
var table := {
	"a": func() -> String:
		return "a", # 1
	"b": func() -> String: return "b", # 0
}


class Inner extends RefCounted:
	static func twice(x: int) -> int: return 2 * x # 1

	class Deeper:
		func unused() -> void:
			pass # 0


func _get_named() -> int:
	return 3 # 1


func _set_named(_value: int) -> void:
	pass # 0


func play() -> Array:
	health = 99 # 1
	noted.append([health, doubled, named, stored.call(1), Inner.twice( # 1
		4,
	), (table["a"] as Callable).call()])
	for i: int in 4: # 1
		branch(i) # 4
	"""A string
	that is: a comment"""
	for value: Variant in [1, "x", [1, 2], { "k": 3 }, 9]: # 1
		noted.append(matched(value)) # 5
	lambdas() # 1
	@warning_ignore("unused_variable")
	var unused := 1 # 1
	@warning_ignore("return_value_discarded") waits.call_deferred() # 1
	var n := 0; var m := 1 # 1
	while n < 3: n += m # 1
	await get_tree().process_frame # 1
	if (n == 3 # 1
			and m == 1):
		return noted + [n if n > 0 else -n, randi()] # 1
	return [] # 0


func branch(i: int) -> void:
	if i == 0: # 4
		noted.append("zero") # 1
	elif i == 1 and [i].any(func(x: int) -> bool: return x > 0): noted.append("one") # 3
	elif( # 2
		i == 7
	):
		noted.append("seven") # 0
	else:
		if i == 2: return # 2
		else: noted.append("three") # 1
	noted.append(i) # 3


func matched(value: Variant) -> String:
	match value: # 5
		1, 2: return "small" # 1
		"x":
			return "text" # 1
		[1, ..]:
			match value[1]: # 1
				2: return "pair" # 1
		{ "k": var k } when k > 5:
			return "large" # 0
		{ "k": _ }:
			pass # 1
		_:
			return "other" # 1
	return "none" # 1


func lambdas() -> void:
	var list := [3, 1, 2].map(func(x: int) -> int: # 1
		if x == 1: # 3
			return 10 # 1
		return x) # 2
	var reduced: int = list.reduce( # 1
		func(sum: int, x: int) -> int:
			var add := func() -> int: return sum + x # 3
			return add.call() # 3
			,
		0
	)
	var later := func() -> void: # 1
		noted.append("never") # 0
	noted.append([list, reduced, later.is_valid()]) # 1


func waits() -> void:
	noted.append("waiting") # 1
	await never # 1
	noted.append("woken") # 0


func _exit_tree() -> void:
	noted.clear() # 1
