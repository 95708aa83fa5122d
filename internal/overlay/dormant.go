package overlay

import "regexp"

// An installed addon does not run in a launched game, so it needs no rewriting.
const (
	addonFolder   = "addons/stagehand/"
	addonAutoload = addonFolder + "autoload/stagehand_server.gd"
)

var readyFunction = regexp.MustCompile(`(?m)^func _ready\(\)`)

// lull keeps the addon of mrf/godot-stagehand dormant, which wakes in its _ready.
// Our own has no _ready, and sees for itself that an agent is there.
func lull(source string) string {
	return readyFunction.ReplaceAllLiteralString(source, "func _ready() -> void: set_process(false)\nfunc _never_ready()")
}
