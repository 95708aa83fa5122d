package stagehand

import "github.com/godot-stagehand/godot-stagehand/godotproc"

// Show plays the game in a window on the desktop, at real speed, for a person to watch.
func Show() Option { return func(c *config) { c.show, c.display = true, godotproc.Desktop } }
