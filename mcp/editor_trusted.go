package mcp

import (
	"encoding/json"

	"github.com/godot-stagehand/godot-stagehand/stagehand/editor"
)

type editorCallArgs struct {
	editorTarget
	Property string            `json:"property" doc:"Call it on the resource in this property, such as tile_set."`
	Method   string            `json:"method" need:""`
	Args     []json.RawMessage `json:"args" doc:"In Godot's syntax, as properties are."`
}

type editorScriptArgs struct {
	inEditedScene
	Source string `json:"source" need:"" doc:"GDScript with a func run(scene), which gets the edited scene's root and may await."`
}

type editorDeleteArgs struct {
	inEditor
	Path string `json:"file_path" need:""`
}

type editorRunArgs struct {
	inEditor
	Scene string `json:"scene_path" doc:"The default is the main scene."`
}

type editorFillArgs struct {
	editorControlArgs
	Text string `json:"text" need:""`
}

type editorKeyArgs struct {
	inEditor
	Key string `json:"key" need:"" doc:"Such as Escape or Ctrl+D."`
}

const runsCodeInEditor = "it runs code in the editor"

var editorTrustedOperations = []Operation{
	editorWrite(Operation{Tool: "editor_call_method", Tier: NeedsTrust, Confirms: true, Doc: "Call a method of a node or a resource. What it does to that object and its resources is one undo step."}, runsCodeInEditor,
		func(e *editor.Editor, a editorCallArgs) editor.Result {
			call := editor.Call(a.Node, a.Method, anyOf(a.Args)...)
			call.Property = a.Property
			return e.Apply(call)
		}),

	editorWrite(Operation{Tool: "editor_run_script", Tier: NeedsTrust, Confirms: true, Doc: "Run GDScript in the editor. It cannot be undone."}, runsCodeInEditor,
		func(e *editor.Editor, a editorScriptArgs) editor.Result { return e.RunScript(a.Source) }),

	editorWrite(Operation{Tool: "editor_delete_file", Tier: NeedsTrust, Confirms: true, Doc: "Delete a file that no saved scene or resource uses."}, "",
		func(e *editor.Editor, a editorDeleteArgs) editor.Result { return e.DeleteFile(a.Path) }),

	onEditor(Operation{Tool: "editor_run_scene", Tier: NeedsTrust, Doc: "Play a scene from the editor, as it is on disk. editor_get_logs has what it prints."},
		func(_ *Call, e *editor.Editor, a editorRunArgs) any {
			playing := e.Play(a.Scene)
			return Fields{"playing": playing, "unsaved": e.Status().Unsaved}
		}),

	onEditor(Operation{Tool: "editor_stop", Doc: "Stop the game that the editor is playing."},
		func(_ *Call, e *editor.Editor, _ inEditor) any { return Fields{"stopped": e.Stop()} }),

	onEditor(Operation{Tool: "editor_click", Tier: NeedsTrust, Doc: "Click in the editor's own interface."},
		func(_ *Call, e *editor.Editor, a editorControlArgs) any {
			e.Find(string(a.Selector)).Click()
			return Fields{"clicked": true}
		}),

	onEditor(Operation{Tool: "editor_fill", Tier: NeedsTrust, Doc: "Replace the text of a field in the editor's own interface."},
		func(_ *Call, e *editor.Editor, a editorFillArgs) any {
			e.Find(string(a.Selector)).Fill(a.Text)
			return Fields{"filled": true}
		}),

	onEditor(Operation{Tool: "editor_press_key", Tier: NeedsTrust, Doc: "Press a key in the editor."},
		func(_ *Call, e *editor.Editor, a editorKeyArgs) any {
			e.PressKey(a.Key)
			return Fields{"pressed": true}
		}),
}
