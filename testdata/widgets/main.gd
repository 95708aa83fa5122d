extends Node
## Builds one widget named W, and notes the signals by which a game would hear of it.

var heard: Array[String] = []
var w: Node


func build(what: String) -> void:
	for child: Node in get_children():
		child.free()
	w = call(what)
	w.name = "W"
	if not w.is_inside_tree():
		add_child(w)
	heard.clear()


func _make(node: Node, properties: Dictionary = {}, signals: Array = []) -> Node:
	if node is Control:
		node.position = Vector2(40, 40)
		node.size = Vector2(240, 120 if node is ItemList or node is Tree or node is TextEdit or node is TabContainer or node is RichTextLabel else 30)
	for key: String in properties:
		node.set(key, properties[key])
	for name: String in signals:
		node.connect(name, func(value: Variant = "") -> void: heard.append(("%s %s" % [name, value]).strip_edges()))
	return node


func line() -> Node:
	return _make(LineEdit.new(), { "text": "old", "max_length": 12 })


func text() -> Node:
	return _make(TextEdit.new(), { "text": "old\ntext" })


func code() -> Node:
	return _make(CodeEdit.new(), { "text": "old", "auto_brace_completion_enabled": true, "indent_automatic": true })


func spin() -> Node:
	return _make(SpinBox.new(), { "suffix": "kg", "step": 0.5 }, ["value_changed"])


func check() -> Node:
	return _make(CheckButton.new(), {}, ["toggled"])


func radio() -> Node:
	return _make(CheckBox.new(), { "button_group": ButtonGroup.new() }, ["toggled"])


func slider() -> Node:
	return _make(HSlider.new(), { "max_value": 10000 }, ["value_changed"])


func upright() -> Node:
	return _make(VSlider.new(), { "size": Vector2(20, 200), "min_value": -1, "max_value": 1, "step": 0.25 }, ["value_changed"])


func mirrored() -> Node:
	return _make(HSlider.new(), { "layout_direction": Control.LAYOUT_DIRECTION_RTL, "min_value": 1, "exp_edit": true }, ["value_changed"])


func option() -> Node:
	var button := _make(OptionButton.new(), {}, ["item_selected"])
	for i: int in 60:
		button.add_item("Level %d" % i)
		if i % 7 == 3:
			button.get_popup().set_item_as_separator(i, true)
	button.set_item_disabled(2, true)
	return button


func _fill_menu(menu: PopupMenu) -> PopupMenu:
	var recent := _make(PopupMenu.new(), {}, ["id_pressed"])
	recent.about_to_popup.connect(func() -> void:
		recent.clear()
		recent.add_item("a.txt", 10)
		recent.add_item("Open", 11))
	menu.add_item("Open", 1)
	menu.add_separator()
	menu.add_submenu_node_item("Recent", recent)
	menu.add_check_item("Autosave", 3)
	menu.add_item("Print", 4)
	menu.set_item_disabled(4, true)
	return _make(menu, {}, ["id_pressed"])


func menu_button() -> Node:
	var button := _make(MenuButton.new(), { "text": "File" })
	_fill_menu(button.get_popup())
	return button


func menu_bar() -> Node:
	var bar := _make(MenuBar.new())
	for title: String in ["A long first title", "File"]:
		var menu := _fill_menu(PopupMenu.new()) if title == "File" else PopupMenu.new()
		menu.name = title
		bar.add_child(menu)
	return bar


func context_menu() -> Node:
	var menu := _fill_menu(PopupMenu.new())
	add_child(menu)
	menu.popup(Rect2i(100, 100, 0, 0))
	return menu


func tabs() -> Node:
	var container := _make(TabContainer.new())
	for i: int in 20:
		container.add_child(_make(Control.new(), { "name": "Page %d" % i }))
	add_child(container)
	container.set_tab_disabled(1, true)
	return _make(container, {}, ["tab_changed"])


func list() -> Node:
	var items := _make(ItemList.new(), {}, ["item_selected", "item_activated"])
	for i: int in 100:
		items.add_item("Sword %d" % i)
	items.set_item_disabled(1, true)
	return items


func tree() -> Node:
	var rows: Tree = _make(Tree.new(), { "columns": 2, "column_titles_visible": true, "size": Vector2(400, 150) })
	rows.item_selected.connect(func() -> void: heard.append(rows.get_selected().get_text(0)))
	rows.create_item().set_text(0, "World")
	for i: int in 20:
		var row := rows.get_root()
		for label: String in ["Zone %d" % i, "Cave", "Bat %d" % i]:
			row.collapsed = row != rows.get_root()
			row = rows.create_item(row)
			row.set_text(0, label)
		row.set_cell_mode(1, TreeItem.CELL_MODE_CHECK)
		row.set_editable(1, true)
		row.set_text(1, "Tame %d" % i)
		row.set_selectable(0, i != 1)
	return rows


func rootless() -> Node:
	return _make(tree(), { "hide_root": true, "position": Vector2(10, 10), "size": Vector2(400, 150) })


func links() -> Node:
	var label := _make(RichTextLabel.new(), { "bbcode_enabled": true }, ["meta_clicked"])
	label.text = "No rules here. Read the [url=r]rules[/url] or [url=m][b]the map[/b][/url]." + "\nfiller".repeat(20) + "\n[center]So [url=e]end[/url][/center]"
	add_child(label)
	label.append_text("\nAdded [url=late]afterwards[/url], too")
	return label


func files() -> Node:
	DirAccess.make_dir_recursive_absolute("user://saves")
	FileAccess.open("user://saves/slot1.dat", FileAccess.WRITE)
	var dialog := _make(FileDialog.new(), { "access": FileDialog.ACCESS_USERDATA, "file_mode": FileDialog.FILE_MODE_OPEN_FILE }, ["file_selected"])
	add_child(dialog)
	dialog.popup(Rect2i(5, 40, 630, 430))
	return dialog


func dialog() -> Node:
	var box := _make(ConfirmationDialog.new(), { "title": "Sure?", "dialog_text": "Delete the save?" }, ["confirmed", "canceled"])
	add_child(box)
	box.popup_centered()
	return box


func windows() -> Node:
	var desk := Node.new()
	for i: int in 2:
		var window := _make(Window.new(), { "name": "Window%d" % i, "position": Vector2i(20 + 300 * i, 60), "size": Vector2i(280, 200) }, ["close_requested"])
		for j: int in 2:
			window.add_child(_make(LineEdit.new(), { "name": "Field%d%d" % [i, j], "position": Vector2(10, 10 + 40 * j) }))
		desk.add_child(window)
	return desk


func tip() -> Node:
	return _make(Button.new(), { "tooltip_text": "Saves the game", "disabled": true })


func form() -> Node:
	var rows := VBoxContainer.new()
	for node: Node in [
		_make(Label.new(), { "text": "Sign \"in\"" }), _make(LineEdit.new(), { "placeholder_text": "Password", "text": "abc", "secret": true }),
		_make(HSlider.new(), { "name": "Volume", "value": 80 }), _make(HSlider.new()), _make(CheckBox.new(), { "text": "Music", "button_pressed": true }),
		_make(Button.new(), { "text": "Hidden", "visible": false }), _make(Button.new(), { "accessibility_name": "Close", "disabled": true }),
		_make(TabBar.new(), { "tab_count": 2, "tab_0/title": "One", "tab_1/title": "Two" }), _make(Button.new(), { "name": "Go", "text": "Go" }),
	]:
		rows.add_child(node)
	rows.custom_minimum_size.x = 300
	return rows


func bad_text() -> Node:
	var screen := Control.new()
	var long := "A text that is much too long to fit"
	for node: Node in [
		_make(Label.new(), { "name": "Fine", "text": "OK", "size": Vector2(5000, 30) }),
		_make(Label.new(), { "name": "Key", "text": "MENU_START" }),
		_make(Label.new(), { "name": "Far", "text": long, "position": Vector2(600, 0) }),
		_make(Label.new(), { "name": "Clipped", "clip_text": true, "text": long, "size": Vector2(100, 30) }),
		_make(Label.new(), { "name": "Wrapped", "clip_text": true, "autowrap_mode": TextServer.AUTOWRAP_WORD, "text": long, "size": Vector2(100, 30) }),
		_make(Button.new(), { "name": "Trimmed", "clip_text": true, "text": long, "size": Vector2(100, 30) }),
		_make(Button.new(), { "name": "Roomy", "clip_text": true, "text": "Fits" }),
	]:
		screen.add_child(node)
	return screen
