extends "item.gd"
## A link in a RichTextLabel.
##
## The engine does not list links or say where they are. Those in the label's BBCode are read
## from it; any other is looked for by its words. The pointer's shape then gives its extent.

const STEP := 3.0

static var _url := RegEx.create_from_string("(?s)\\[url(?:=([^\\]]*)| [^\\]]*)?\\](.*?)\\[/url\\]")
static var _tag := RegEx.create_from_string("\\[/?[a-z_]+(?:[= ][^\\]]*)?\\]")

## What the link leads to, where the BBCode says.
var url := ""


static func list(label: RichTextLabel) -> Array:
	var source := label.atr(label.text)
	if not label.bbcode_enabled or not "[url" in source:
		return []
	var shown := label.get_parsed_text()
	var links := []
	var from := 0
	for found: RegExMatch in _url.search_all(source):
		var words := _tag.sub(found.get_string(2), "", true)
		# The same words may stand as plain text before the link.
		var earlier := _tag.sub(source.substr(from, found.get_start() - from), "", true).count(words)
		var at: int = links[-1].index + links[-1].text.length() if links else 0
		for i: int in earlier + 1:
			at = shown.find(words, at) + (words.length() if i < earlier else 0)
		from = found.get_end()
		if words and at >= 0:
			links.append(new(label, at, words))
			links[-1].url = found.get_string(1).trim_prefix('"').trim_suffix('"')
	return links


static func with_key(label: RichTextLabel, wanted: String) -> Array:
	return (list(label) + with_words(label, wanted.split(":", true, 1)[1])).filter(
			func(link: Object) -> bool: return link.key == wanted).slice(0, 1)


## Returns a possible link for each place at which the label shows these words.
static func with_words(label: RichTextLabel, words: String) -> Array:
	var links := []
	var at := label.get_parsed_text().find(words)
	while at >= 0:
		links.append(new(label, at, words))
		at = label.get_parsed_text().find(words, at + 1)
	return links


func _init(label: RichTextLabel, at: int, words: String) -> void:
	super(label, "link", at)
	text = words
	key = "%d:%s" % [at, words]


func is_visible() -> bool:
	return super() and (_host.visible_characters < 0 or _host.visible_characters > index)


func rect() -> Rect2:
	var label := _host as RichTextLabel
	var line := label.get_character_line(index)
	var band := _band(line)
	var shown := label.get_parsed_text()
	var first := index
	var last := index
	while first > 0 and shown[first - 1] != "\n" and label.get_character_line(first - 1) == line:
		first -= 1
	while last < shown.length() and shown[last] != "\n" and label.get_character_line(last) == line:
		last += 1
	var width := _width(text.left(last - index))
	var middle := band.position.x + _width(shown.substr(first, index - first)) + width / 2.0
	var spare := band.size.x - _width(shown.substr(first, last - first))
	var runs := _runs(band)
	# The line may be aligned to the left, the middle or the right.
	for shift: float in [0.0, spare / 2.0, spare]:
		for run: Rect2 in runs:
			if absf(run.get_center().x - middle - shift) < run.size.x / 2.0 and run.size.x > width * 0.6:
				return run if run.size.x < width * 1.5 else run.intersection(Rect2(middle + shift - width / 2.0, band.position.y, width, band.size.y))
	# With a known url, the click itself proves which link it was.
	var before := list(label).filter(func(link: Object) -> bool: return link.index >= first and link.index < index)
	return runs[before.size()] if url and before.size() < runs.size() else Rect2()


func reveal() -> bool:
	var band := _band(_host.get_character_line(index))
	return _scroll(_host.get_v_scroll_bar(), band.position.y, band.end.y, _host.size.y)


func proof() -> Array:
	return [_host.meta_clicked, url] if url else [_host.meta_clicked]


## Returns the strip of the label that shows a line.
func _band(line: int) -> Rect2:
	var label := _host as RichTextLabel
	var style := label.get_theme_stylebox(&"normal")
	var top := label.get_line_offset(line)
	var bottom: float = label.get_line_offset(line + 1) if line + 1 < label.get_line_count() else label.get_content_height()
	var bar := label.get_v_scroll_bar()
	var width := label.size.x - style.get_minimum_size().x - (bar.size.x if bar.visible else 0.0)
	var spare := maxf(0.0, label.size.y - style.get_minimum_size().y - label.get_content_height())
	var alignment: Variant = label.get(&"vertical_alignment")
	top += spare * (alignment / 2.0 if alignment in [VERTICAL_ALIGNMENT_CENTER, VERTICAL_ALIGNMENT_BOTTOM] else 0.0)
	return Rect2(style.get_offset() + Vector2(0, top - bar.value), Vector2(width, bottom - label.get_line_offset(line)))


## Returns the parts of a strip that are links.
func _runs(band: Rect2) -> Array[Rect2]:
	var runs: Array[Rect2] = []
	for i: int in int(band.size.x / STEP):
		var cell := Rect2(band.position + Vector2(i * STEP, 0), Vector2(STEP, band.size.y))
		if _host.get_cursor_shape(cell.get_center()) == Control.CURSOR_POINTING_HAND:
			if runs and runs[-1].end.x > cell.position.x - 1.0:
				runs[-1] = runs[-1].merge(cell)
			else:
				runs.append(cell)
	return runs


func _width(words: String) -> float:
	var size: int = _host.get_theme_font_size(&"normal_font_size")
	return _host.get_theme_font(&"normal_font").get_string_size(words, HORIZONTAL_ALIGNMENT_LEFT, -1, size).x
