package mcp

import (
	"encoding/json"
	"strings"

	"github.com/godot-stagehand/godot-stagehand/stagehand/project"
)

type inSceneFile struct {
	inProject
	Scene string `json:"scene_path" need:"" doc:"A .tscn file: relative, res:// or absolute."`
}

type atSceneNode struct {
	inSceneFile
	Node string `json:"node_path" need:"" doc:"Relative to the scene's root, which is \".\"."`
}

type newChild struct {
	inSceneFile
	Parent string `json:"parent_path" need:"" doc:"Relative to the scene's root, which is \".\"."`
	Name   string `json:"name" need:""`
}

type firstValues struct {
	Properties fileValues `json:"properties" doc:"As for set_node_properties."`
}

type sceneConnection struct {
	inSceneFile
	From   string `json:"from_path" need:"" doc:"The node that has the signal."`
	Signal string `json:"signal" need:""`
	To     string `json:"to_path" need:"" doc:"The node that has the method."`
	Method string `json:"method" need:""`
}

type inResourceFile struct {
	inProject
	Resource string `json:"resource_path" need:"" doc:"A .tres file: relative, res:// or absolute."`
}

var projectSceneOperations = []Operation{
	onProject(Operation{Tool: "read_scene", Tier: Reads, Doc: "Read a scene file's nodes, connections and resources, and its revision. Values are in Godot's syntax."},
		func(_ *Call, p *project.Project, a inSceneFile) (any, error) { return p.ReadScene(a.Scene) }),
	editsProject(Operation{Tool: "create_scene", Confirms: true, Doc: "Make a scene file with one node."},
		func(c *Call, p *project.Project, a struct {
			inSceneFile
			Name      string `json:"root_name" need:""`
			Type      string `json:"root_type" need:"" doc:"A class, or the path of a scene to inherit from."`
			Overwrite bool   `json:"overwrite" doc:"Replace the file if it exists, which also needs confirm."`
		}) (*project.Change, error) {
			root := project.NewNode{Name: a.Name, Type: a.Type}
			if strings.Contains(a.Type, ".") {
				root.Type, root.Instance = "", a.Type
			}
			return p.CreateScene(c, a.Scene, root, a.Overwrite)
		}),
	editsProject(Operation{Tool: "add_node", Doc: "Add a node to a scene file, as its parent's last child."},
		func(c *Call, p *project.Project, a struct {
			newChild
			Type string `json:"type" need:"" doc:"A class, or a script's class_name."`
			firstValues
			Script string `json:"script_path" doc:"A script to attach."`
		}) (*project.Change, error) {
			return p.AddNode(c, a.Scene, a.Parent, project.NewNode{Name: a.Name, Type: a.Type, Script: a.Script, Properties: a.Properties.properties()})
		}),
	editsProject(Operation{Tool: "instance_scene", Doc: "Add an instance of another scene to a scene file."},
		func(c *Call, p *project.Project, a struct {
			newChild
			Instance string `json:"instance_path" need:"" doc:"The scene or the model to instance."`
			firstValues
		}) (*project.Change, error) {
			return p.AddNode(c, a.Scene, a.Parent, project.NewNode{Name: a.Name, Instance: a.Instance, Properties: a.Properties.properties()})
		}),
	editsProject(Operation{Tool: "remove_node", Doc: "Remove a node from a scene file, with its children, connections and animation tracks. The notes say what else used it."},
		func(c *Call, p *project.Project, a atSceneNode) (*project.Change, error) {
			return p.RemoveNode(c, a.Scene, a.Node)
		}),
	editsProject(Operation{Tool: "set_node_properties", Doc: "Set a node's properties in a scene file, its script too. Inside an instance, this writes an override."},
		func(c *Call, p *project.Project, a struct {
			atSceneNode
			Properties fileValues `json:"properties" need:"" doc:"Strings are in Godot's syntax, and text needs no quotes: {\"text\": \"Play\", \"position\": \"Vector2(1, 2)\", \"visible\": false, \"icon\": \"res://a.png\", \"shape\": \"Object(CircleShape2D, \\\"radius\\\": 8)\"}. null restores the default."`
		}) (*project.Change, error) {
			return p.SetNodeProperties(c, a.Scene, a.Node, a.Properties.properties())
		}),
	editsProject(Operation{Tool: "set_node_groups", Doc: "Replace the groups that a scene file puts a node in."},
		func(c *Call, p *project.Project, a struct {
			atSceneNode
			Groups []string `json:"groups" need:""`
		}) (*project.Change, error) {
			return p.SetNodeGroups(c, a.Scene, a.Node, a.Groups)
		}),
	editsProject(Operation{Tool: "rename_node", Doc: "Rename a node in a scene file, and the paths to it. The notes say which scripts and other scenes must follow."},
		func(c *Call, p *project.Project, a struct {
			atSceneNode
			Name string `json:"name" need:"" alias:"new_name"`
		}) (*project.Change, error) {
			return p.RenameNode(c, a.Scene, a.Node, a.Name)
		}),
	editsProject(Operation{Tool: "move_node", Doc: "Give a node in a scene file another parent or place, and keep the paths right. The notes say which scripts and other scenes must follow."},
		func(c *Call, p *project.Project, a struct {
			atSceneNode
			Parent string `json:"parent_path" need:""`
			Index  int    `json:"index" default:"-1" range:"-1.." doc:"Its place among the children; -1 is last."`
		}) (*project.Change, error) {
			return p.MoveNode(c, a.Scene, a.Node, a.Parent, a.Index)
		}),
	editsProject(Operation{Tool: "copy_node", Doc: "Copy a node in a scene file, with its children and their connections."},
		func(c *Call, p *project.Project, a struct {
			atSceneNode
			Name   string `json:"name" need:"" alias:"new_name"`
			Parent string `json:"parent_path" doc:"The default is the node's own."`
		}) (*project.Change, error) {
			return p.CopyNode(c, a.Scene, a.Node, a.Parent, a.Name)
		}),
	editsProject(Operation{Tool: "connect_signal", Doc: "Connect a signal to a method in a scene file."},
		func(c *Call, p *project.Project, a struct {
			sceneConnection
			Binds    json.RawMessage `json:"binds" doc:"An array of further arguments."`
			Deferred bool            `json:"deferred"`
			OneShot  bool            `json:"one_shot"`
		}) (*project.Change, error) {
			link := project.Connection{Signal: a.Signal, From: a.From, To: a.To, Method: a.Method, Deferred: a.Deferred, OneShot: a.OneShot}
			if json.Unmarshal(a.Binds, &link.Binds) != nil {
				link.Binds = string(a.Binds) // A JSON array is one in Godot's syntax too.
			}
			return p.Connect(c, a.Scene, link)
		}),
	editsProject(Operation{Tool: "disconnect_signal", Doc: "Remove a connection from a scene file."},
		func(c *Call, p *project.Project, a sceneConnection) (*project.Change, error) {
			return p.Disconnect(c, a.Scene, project.Connection{Signal: a.Signal, From: a.From, To: a.To, Method: a.Method})
		}),
	onProject(Operation{Tool: "read_resource", Tier: Reads, Doc: "Read a resource file's properties and sub-resources, and its revision."},
		func(_ *Call, p *project.Project, a inResourceFile) (any, error) { return p.ReadResource(a.Resource) }),
	editsProject(Operation{Tool: "create_resource", Confirms: true, Doc: "Make a resource file."},
		func(c *Call, p *project.Project, a struct {
			inResourceFile
			Type string `json:"type" need:"" doc:"A class, or a script's class_name."`
			firstValues
			Overwrite bool `json:"overwrite" doc:"Replace the file if it exists, which also needs confirm."`
		}) (*project.Change, error) {
			return p.CreateResource(c, a.Resource, a.Type, a.Properties.properties(), a.Overwrite)
		}),
	editsProject(Operation{Tool: "set_resource_properties", Doc: "Set the properties of a resource file, or of a sub-resource in a resource or scene file."},
		func(c *Call, p *project.Project, a struct {
			inProject
			Resource   string     `json:"resource_path" need:"" doc:"A .tres file or, with sub_resource_id, a .tscn file."`
			ID         string     `json:"sub_resource_id"`
			Properties fileValues `json:"properties" need:"" doc:"As for set_node_properties."`
		}) (*project.Change, error) {
			return p.SetResourceProperties(c, a.Resource, a.ID, a.Properties.properties())
		}),
}
