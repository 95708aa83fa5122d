extends RefCounted
## The choices of a widget. A route is the items that lead to one, and its path reads "File > Open".

const Items := preload("items.gd")
const Query := preload("../tree/query.gd")
const Shown := preload("../tree/shown.gd")


## Returns the node or item whose children are the widget's choices, or null.
static func host_of(widget: Object) -> Object:
	if widget is OptionButton or widget is MenuButton:
		return widget.get_popup()
	if widget is TabContainer:
		return widget.get_tab_bar()
	return widget if not widget is Node or Query.item_kind(widget) else null


## Lists each item below a host, as the items that lead to it.
static func below(host: Object, above: Array) -> Array:
	var routes := []
	for item: Object in Items.top(host) if host is Node else host.children():
		if item.is_visible() or not Shown.is_visible(item.node()) or above and not above[-1].expanded:
			routes.append(above + [item])
			routes.append_array(below(item, routes[-1]))
	return routes


static func path_of(route: Array) -> String:
	return " > ".join(route.map(func(item: Object) -> String: return item.text.strip_edges()))


## A name is a whole path, or else the end of one.
static func fitting(routes: Array, name: String) -> Array:
	var whole := routes.filter(func(route: Array) -> bool: return path_of(route) == name)
	return whole if whole else routes.filter(func(route: Array) -> bool: return path_of(route).ends_with(" > " + name))


## Returns the longest route with which a path starts.
static func partial(routes: Array, name: String) -> Array:
	var starts := routes.filter(func(route: Array) -> bool: return name.begins_with(path_of(route) + " > "))
	return starts[-1] if starts else []
