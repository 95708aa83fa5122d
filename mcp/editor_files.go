package mcp

import "github.com/godot-stagehand/godot-stagehand/stagehand/editor"

type editorOverwrite struct {
	Overwrite bool `json:"overwrite" doc:"Replace a file that is there, or has changed on disk. That also needs confirm."`
}

type editorCreateSceneArgs struct {
	editorSceneArgs
	Name string `json:"root_name" need:""`
	Type string `json:"root_type" need:""`
	editorOverwrite
}

type editorSaveArgs struct {
	inEditedScene
	As string `json:"save_as" doc:"Save it to this file, and not to its own."`
	editorOverwrite
}

type editorCloseSceneArgs struct {
	inEditedScene
	Discard bool `json:"discard" doc:"Drop its unsaved changes. That also needs confirm."`
}

type editorResourceArgs struct {
	inEditor
	Path string `json:"resource_path" need:"" doc:"A .tres, .res or .gdshader file."`
}

type editorCreateResourceArgs struct {
	editorResourceArgs
	Type string `json:"type" need:""`
	editorValues
	editorOverwrite
}

var editorFileOperations = []Operation{
	editorWrite(Operation{Tool: "editor_create_scene", Confirms: true, Doc: "Write a scene that has only a root, and open it."}, "",
		func(e *editor.Editor, a editorCreateSceneArgs) editor.Result {
			return e.CreateScene(a.Scene, a.Name, a.Type, a.Overwrite)
		}),

	editorWrite(Operation{Tool: "editor_save_scene", Confirms: true, Doc: "Save the edited scene, and as Ctrl+S does, the resources and scripts that have changed."}, "",
		func(e *editor.Editor, a editorSaveArgs) editor.Result {
			if a.As != "" || a.Overwrite {
				return e.SaveSceneAs(a.As, a.Overwrite)
			}
			return e.SaveScene()
		}),

	editorWrite(Operation{Tool: "editor_close_scene", Confirms: true, Doc: "Close the edited scene, after which the project tools can write its file."}, "",
		func(e *editor.Editor, a editorCloseSceneArgs) editor.Result { return e.CloseScene(a.Discard) }),

	editorWrite(Operation{Tool: "editor_create_resource", Confirms: true, Doc: "Write a new resource to a file."}, "",
		func(e *editor.Editor, a editorCreateResourceArgs) editor.Result {
			return e.CreateResource(a.Path, a.Type, a.props(), a.Overwrite)
		}),

	editorWrite(Operation{Tool: "editor_save_resource", Doc: "Write the edits of a resource to its file."}, "",
		func(e *editor.Editor, a editorResourceArgs) editor.Result { return e.SaveResource(a.Path) }),
}
