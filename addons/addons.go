// Package addons embeds the GDScript agent that runs inside a game.
package addons

import "embed"

// FS holds the agent's scripts, below "stagehand".
//
//go:embed stagehand
var FS embed.FS
