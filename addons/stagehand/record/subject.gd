extends RefCounted
## One node whose state is followed. Its reader finds what has changed.

const Texts := preload("texts.gd")

## How many changes of one property are noted between two checkpoints. Further ones count
## only towards the digest. Fractions and vectors, which tend to glide, get one.
const NOTED_CHANGES := 6
const EXACT_TYPES := 1 << TYPE_NIL | 1 << TYPE_BOOL | 1 << TYPE_INT | 1 << TYPE_STRING | 1 << TYPE_STRING_NAME | 1 << TYPE_NODE_PATH

## What has been noted on this frame: for each node's key, its properties as text.
static var notes := {}
## The sum of this frame's changes, and whether a subject has become active with them.
static var digest := 0
static var has_woken := false
static var frame := 0

## Null once the node has left the tree.
var node: Node
## See readers.gd.
var reader: RefCounted
var key := ""
var names: Array
## For each property: its value, the text last noted, and the text before that.
var values := []
var noted: PackedStringArray = []
var before: PackedStringArray = []
## The notes that each property has left, and the frame of its latest change.
var allowance: PackedInt32Array = []
var changed_on: PackedInt32Array = []
var is_active := false
## How many children with a made-up name it has had, by class.
var unnamed := {}
var _salt := 0


func begin(followed: Node, path: String, properties: Array) -> void:
	node = followed
	key = path
	names = properties
	_salt = path.hash()
	for list: Variant in [values, noted, before, allowance, changed_on]:
		list.resize(names.size())
	allowance.fill(NOTED_CHANGES)


func leave() -> void:
	node = null
	reader.it = null


func changed(i: int, value: Variant) -> void:
	values[i] = value
	var is_exact := EXACT_TYPES >> typeof(value) & 1
	if is_exact:
		var text := Texts.of(value)
		if allowance[i] > 0 and text == noted[i] and changed_on[i] > 0:
			return
		value = text
	digest += hash(value) * (_salt + i * 2 | 1)
	changed_on[i] = frame + 1
	if not is_active:
		is_active = true
		has_woken = true
	if allowance[i] > 0:
		allowance[i] = allowance[i] - 1 if is_exact else 0
		note(i, values[i])


func note(i: int, value: Variant) -> void:
	var text := Texts.of(value)
	if text != noted[i]:
		before[i] = noted[i]
		noted[i] = text
		notes.get_or_add(key, {})[names[i]] = text


## Notes all that has not been.
func checkpoint() -> void:
	reader.look(self)
	for i: int in allowance.size() if is_active else 0:
		if allowance[i] == 0:
			note(i, values[i])
		# What is changing now will go on doing so.
		if allowance[i] > 0 or changed_on[i] <= frame:
			allowance[i] = NOTED_CHANGES
	reader.look_deep(self)
