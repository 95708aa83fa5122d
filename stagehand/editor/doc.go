// Package editor drives the Godot editor, to test a plugin or to change a project.
//
//	ed := editor.Launch(t, "testdata/tools", stagehand.Scene("res://level.tscn"))
//	ed.Apply(editor.AddNode(".", "Lamp", "PointLight2D", editor.Props{"position": "Vector2(40, 8)"}))
//	ed.Find("name:LightDock >> text:Count").Click()
//	ed.Find("name:LightDock >> name:Total").Expect().ToHaveText("1")
//	ed.Undo()
//
// The editor runs on the wall clock, and every call lets it run a frame or more.
//
// A node is named by its path from the scene's root, which is ".", by "%Name",
// or by a handle such as "@1234", which survives renaming, moving and undoing.
// Where a resource will do as well, it is named by a handle or a res:// path.
//
// After [Launch], a failed operation ends the test through t.Fatal, as does an
// error in a plugin or a @tool script. Other programs call [Start] or [Attach],
// and use [Instance.Try] to receive the failure as a *[stagehand.Error].
package editor
