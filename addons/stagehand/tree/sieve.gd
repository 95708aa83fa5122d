extends RefCounted
## Rules out the labels and buttons that lack a word, at a fraction of the cost of a full
## comparison. On a later frame it searches only the texts that have changed.

var _nodes: Array
var _word: String
var _locale: String
## The labels and the stored and shown text that each had, the buttons, and those of both that lack the word.
var _labels: Array[Label] = []
var _texts := PackedStringArray()
var _shown := PackedStringArray()
var _buttons: Array[Button] = []
var _lacking := {}
var _left := []
var _changed := false


## Returns those of [param nodes] that may show or store [param word], in their order.
func sift(nodes: Array, word: String) -> Array:
	if not is_same(nodes, _nodes) or word != _word or TranslationServer.get_locale() != _locale:
		return _start(nodes, word)
	if _labels.is_empty() and _buttons.is_empty():
		_sort_out()
	var texts := _texts
	var i := 0
	for label: Label in _labels:
		if label.get_text() != texts[i]: # The getter takes half the time of the property.
			_read(i)
		i += 1
	# Translating costs more than all the rest, and in most games changes nothing.
	if TranslationServer.pseudolocalization_enabled or not TranslationServer.get_loaded_locales().is_empty():
		for at: int in _labels.size():
			if _labels[at].atr(texts[at]) != _shown[at]:
				_read(at)
	for button: Button in _buttons:
		_judge(button)
	if _changed:
		_changed = false
		_left = nodes.filter(func(node: Node) -> bool: return not _lacking.has(node))
	return _left


## Most searches are made once, so the first remembers nothing.
func _start(nodes: Array, word: String) -> Array:
	_nodes = nodes
	_word = word
	_locale = TranslationServer.get_locale()
	_labels.clear()
	_buttons.clear()
	_lacking.clear()
	_left = []
	for node: Node in nodes:
		if not (node is Label or node is Button) or _has_word(node):
			_left.append(node)
	return _left


## Afterwards each is taken to have no text.
func _sort_out() -> void:
	for node: Node in _nodes:
		if node is Label:
			_labels.append(node)
		elif node is Button:
			_buttons.append(node)
		else:
			continue
		_lacking[node] = true
	_texts.resize(_labels.size())
	_texts.fill("")
	_shown = _texts.duplicate()
	_changed = true


func _read(i: int) -> void:
	_texts[i] = _labels[i].text
	_shown[i] = _labels[i].atr(_texts[i])
	_judge(_labels[i])


func _judge(node: Node) -> void:
	if _has_word(node) == _lacking.has(node):
		_changed = true
		if not _lacking.erase(node):
			_lacking[node] = true


func _has_word(node: Node) -> bool:
	var stored: String = node.text
	var shown := node.atr(stored)
	return shown.containsn(_word) or shown != stored and stored.containsn(_word)
