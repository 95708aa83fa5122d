//go:build !linux

package project

// editorRunsIn cannot tell on this system, where only an editor with the plugin is known.
func editorRunsIn(string, func(string) bool) bool { return false }
