extends RefCounted
## Rules out the labels and buttons that lack a word, at a fraction of the cost of a full
## comparison. On a later frame it searches only the texts that have changed.

var _nodes: Array
var _word: String
## The labels and buttons, the text that each had, and those that lack the word.
var _plain: Array[Node] = []
var _texts := PackedStringArray()
var _lacking := {}
var _left := []


## Returns those of [param nodes] that may show [param word], in their order.
func sift(nodes: Array, word: String) -> Array:
	var changed := not is_same(nodes, _nodes) or word != _word
	if changed:
		_start(nodes, word)
	var texts := _texts
	var i := 0
	for node: Node in _plain:
		if node.atr(node.text) != texts[i]:
			texts[i] = node.atr(node.text)
			if texts[i].containsn(word) == _lacking.has(node):
				changed = true
				if not _lacking.erase(node):
					_lacking[node] = true
		i += 1
	if changed:
		_left = []
		for node: Node in nodes:
			if not _lacking.has(node):
				_left.append(node)
	return _left


func _start(nodes: Array, word: String) -> void:
	_nodes = nodes
	_word = word
	_plain.clear()
	_lacking.clear()
	for node: Node in nodes:
		if node is Label or node is Button:
			_plain.append(node)
			_lacking[node] = true
	_texts.resize(_plain.size())
	_texts.fill("")
