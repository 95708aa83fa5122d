// Package demos tests and times Stagehand on games that it was not written for:
// Godot's official demo projects, at commit 52f6a4fa of
// godotengine/godot-demo-projects.
//
// The games are not part of this repository. The tests run when STAGEHAND_DEMOS
// names a checkout, and keep their goldens in it; write those first with -update.
package demos
