package mcp

import (
	"fmt"

	"github.com/godot-stagehand/godot-stagehand/stagehand"
	"github.com/godot-stagehand/godot-stagehand/stagehand/editor"
)

type editorTreeArgs struct {
	inEditedScene
	Node  string `json:"node_path" default:"."`
	Depth int    `json:"max_depth" default:"10" range:"0..45"`
}

type editorTarget struct {
	inEditedScene
	Node string `json:"node_path" need:"" doc:"A path from the scene's root, which is \".\", or a handle such as @123. For a resource, its handle or res:// path."`
}

type editorPropertiesArgs struct {
	editorTarget
	Names []string `json:"names" doc:"Such as position or shape:size. The default is all that are not at their defaults."`
}

type editorSceneArgs struct {
	inEditor
	Scene string `json:"scene_path" need:""`
}

type editorSelectArgs struct {
	inEditedScene
	Nodes []string `json:"node_paths" need:""`
}

type editorClassArgs struct {
	inEditor
	Type string `json:"type" need:"" doc:"An engine class or a class_name."`
}

type editorAssetsArgs struct {
	inEditor
	Folder string `json:"folder" default:"res://"`
	Type   string `json:"type" doc:"Only files of this class, such as Texture2D."`
	Limit  int    `json:"limit" default:"500" range:"1.."`
}

type editorLogArgs struct {
	inEditor
	After int `json:"after_frame" range:"0.." doc:"The frame that an earlier call gave."`
	Lines int `json:"lines" default:"100" range:"0..10000"`
}

type editorControlArgs struct {
	inEditor
	Selector Selector `json:"selector" need:"" doc:"In the editor's own interface, such as name:MyDock >> text:Bake."`
}

type editorPictureArgs struct {
	inEditor
	Selector Selector `json:"selector" doc:"Take only this part of the editor's interface."`
}

var editorReadOperations = []Operation{
	onEditor(Operation{Tool: "editor_get_scene_tree", Tier: Reads, Doc: "Read the edited scene's nodes, with their handles and the scene's revision."},
		func(_ *Call, e *editor.Editor, a editorTreeArgs) any {
			tree := e.Tree(a.Node, a.Depth)
			return Fields{"path": tree.Scene, "revision": tree.Revision, "root": tree.Root}
		}),

	onEditor(Operation{Tool: "editor_get_properties", Tier: Reads, Doc: "Read the properties and connections of a node or a resource, in Godot's syntax."},
		func(_ *Call, e *editor.Editor, a editorPropertiesArgs) any { return e.Inspect(a.Node, a.Names...) }),

	onEditor(Operation{Tool: "editor_open_scene", Tier: Opens, Doc: "Open a scene, or go to its tab. Other scenes stay open."},
		func(_ *Call, e *editor.Editor, a editorSceneArgs) any {
			revision := e.OpenScene(a.Scene)
			return Fields{"path": e.Status().Scene, "revision": revision}
		}),

	onEditor(Operation{Tool: "editor_get_selection", Tier: Reads, Doc: "List the selected nodes."},
		func(_ *Call, e *editor.Editor, _ inEditor) any { return Fields{"nodes": e.Selection()} }),

	onEditor(Operation{Tool: "editor_select", Doc: "Select just these nodes."},
		func(_ *Call, e *editor.Editor, a editorSelectArgs) any { return Fields{"nodes": e.Select(a.Nodes...)} }),

	onEditor(Operation{Tool: "editor_describe_class", Tier: Reads, Doc: "List a class's own properties, methods, signals and constants, and its relatives."},
		func(_ *Call, e *editor.Editor, a editorClassArgs) any { return e.Class(a.Type) }),

	onEditor(Operation{Tool: "editor_list_assets", Tier: Reads, Doc: "List the files that the editor knows, with their classes."},
		func(_ *Call, e *editor.Editor, a editorAssetsArgs) any {
			all := e.Assets(a.Folder, a.Type)
			return Fields{"assets": all[:min(len(all), a.Limit)], "total": len(all)}
		}),

	onEditor(Operation{Tool: "editor_rescan", Doc: "Have the editor find and import what has changed on disk."},
		func(c *Call, e *editor.Editor, _ inEditor) any {
			c.Allow(editorStart)
			return Fields{"total": len(e.Rescan().Assets(".", ""))}
		}),

	onEditor(Operation{Tool: "editor_get_logs", Tier: Reads, Doc: "Read the editor's errors and printed lines, with those of plugins, @tool scripts and the game that it runs."},
		func(_ *Call, e *editor.Editor, a editorLogArgs) any { return e.Logs(a.After, a.Lines) }),

	onEditor(Operation{Tool: "editor_screenshot", Tier: Reads, codes: pictureCodes, Doc: "Take a picture of the editor."},
		func(_ *Call, e *editor.Editor, a editorPictureArgs) any {
			take := e.Screenshot
			if a.Selector != "" {
				take = e.Find(string(a.Selector)).Screenshot
			}
			picture := take()
			return Reply{Images: [][]byte{PNG(picture)}, Prose: fmt.Sprintf("%dx%d", picture.Bounds().Dx(), picture.Bounds().Dy())}
		}),

	onEditor(Operation{Tool: "editor_find", Tier: Reads, Doc: "Find controls in the editor's own interface, such as in a plugin's dock."},
		func(_ *Call, e *editor.Editor, a editorControlArgs) any {
			nodes, count := e.Find(string(a.Selector)).Nodes().Inspect(stagehand.Inspection{Limit: 20, Properties: []string{"text", "visible", "disabled"}})
			return Fields{"nodes": nodes, "count": count}
		}),
}
