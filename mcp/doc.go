// Package mcp offers Stagehand to AI agents, as a Model Context Protocol server.
//
//	err := mcp.Serve(ctx, os.Stdin, os.Stdout, mcp.Operations())
//
// Everything comes from one table of operations, each a few lines over package
// stagehand: the tools, the commands of godot-stagehand, the actions of a
// scenario, and their reference. Add tools of your own with [OnGame], and set
// what they may do with a [Session].
package mcp
