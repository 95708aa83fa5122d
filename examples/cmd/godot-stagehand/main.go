// Command godot-stagehand is Stagehand's MCP server and command line.
package main

import (
	"os"

	"github.com/godot-stagehand/godot-stagehand/internal/cli"
)

func main() { os.Exit(cli.Main()) }
