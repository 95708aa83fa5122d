package mcp

import (
	"encoding/json"
	"errors"

	"github.com/godot-stagehand/godot-stagehand/stagehand/editor"
)

type editorValues struct {
	Properties map[string]json.RawMessage `json:"properties" doc:"In Godot's syntax: {\"position\": \"Vector2(1, 2)\", \"texture\": \"res://a.png\", \"shape:radius\": 4}. A new resource is {\"$new\": \"CircleShape2D\", \"radius\": 4}."`
}

func (v editorValues) props() editor.Props {
	props := editor.Props{}
	for name, value := range v.Properties {
		props[name] = value
	}
	return props
}

func anyOf(values []json.RawMessage) (list []any) {
	for _, value := range values {
		list = append(list, value)
	}
	return list
}

type editorPlace struct {
	Index *int `json:"index" range:"0.." doc:"The place among its siblings."`
}

type editorAddArgs struct {
	inEditedScene
	Parent string `json:"parent_path" default:"."`
	Name   string `json:"name"`
	Script string `json:"script_path"`
	editorValues
	editorPlace
}

type editorAddNodeArgs struct {
	editorAddArgs
	Type string `json:"type" need:"" doc:"An engine class or a class_name."`
}

type editorInstanceArgs struct {
	editorAddArgs
	Instance string `json:"instance_path" need:"" doc:"The scene to make an instance of."`
}

type editorSetArgs struct {
	editorTarget
	editorValues
	Script string `json:"script_path" doc:"Attach this script."`
}

func (a editorSetArgs) Check() error {
	return needOne(a.Properties != nil || a.Script != "", "properties or script_path")
}

type editorRenameArgs struct {
	editorTarget
	Name string `json:"name" need:""`
}

type editorMoveArgs struct {
	editorTarget
	Parent string `json:"parent_path" doc:"The default is its own parent."`
	editorPlace
}

type editorCopyArgs struct {
	editorMoveArgs
	Name string `json:"name"`
	editorValues
}

type editorSignalArgs struct {
	editorTarget
	Signal string `json:"signal" need:""`
	Target string `json:"target_path" need:""`
	Method string `json:"method" need:""`
}

type editorConnectArgs struct {
	editorSignalArgs
	Args     []json.RawMessage `json:"args" doc:"Further arguments to bind."`
	Deferred bool              `json:"deferred"`
	OneShot  bool              `json:"one_shot"`
}

type editorGroupArgs struct {
	editorTarget
	Group string `json:"group" need:""`
}

// An editorStep has the arguments of all the edits.
type editorStep struct {
	Op       string            `json:"op" need:"" enum:"add_node,instance_scene,set_properties,remove_node,rename_node,move_node,copy_node,connect_signal,disconnect_signal,add_to_group,remove_from_group"`
	Node     string            `json:"node_path"`
	Parent   string            `json:"parent_path"`
	Name     string            `json:"name"`
	Type     string            `json:"type"`
	Instance string            `json:"instance_path"`
	Script   string            `json:"script_path"`
	Group    string            `json:"group"`
	Signal   string            `json:"signal"`
	Target   string            `json:"target_path"`
	Method   string            `json:"method"`
	Args     []json.RawMessage `json:"args"`
	Deferred bool              `json:"deferred"`
	OneShot  bool              `json:"one_shot"`
	editorValues
	editorPlace
}

func (s editorStep) edit() editor.Edit {
	if s.Parent == "" && (s.Op == "add_node" || s.Op == "instance_scene") {
		s.Parent = "."
	}
	return editor.Edit{
		Op: s.Op, Node: s.Node, Parent: s.Parent, Name: s.Name, Type: s.Type, Scene: s.Instance, Script: s.Script, Properties: s.props(), Index: s.Index,
		Group: s.Group, Signal: s.Signal, Target: s.Target, Method: s.Method, Args: anyOf(s.Args), Deferred: s.Deferred, OneShot: s.OneShot,
	}
}

type editorBatchArgs struct {
	inEditedScene
	Edits []editorStep `json:"edits" need:"" doc:"Each has the arguments of the tool editor_<op>."`
}

func (a editorBatchArgs) Check() error {
	if len(a.Edits) == 0 {
		return errors.New("edits is empty")
	}
	return nil
}

// editorEdit defines the tool for one kind of edit.
func editorEdit[A editorArgs](op, doc string, edit func(A) editor.Edit) Operation {
	return editorWrite(Operation{Tool: "editor_" + op, Doc: doc}, "", func(e *editor.Editor, a A) editor.Result {
		made := edit(a)
		made.Op = op
		return e.Apply(made)
	})
}

func (a editorGroupArgs) edit() editor.Edit { return editor.Edit{Node: a.Node, Group: a.Group} }

var editorEditOperations = []Operation{
	editorEdit("add_node", "Add a node to the edited scene. Like every edit, it is one undo step, and is not saved.", func(a editorAddNodeArgs) editor.Edit {
		return editor.Edit{Parent: a.Parent, Name: a.Name, Type: a.Type, Script: a.Script, Properties: a.props(), Index: a.Index}
	}),
	editorEdit("instance_scene", "Add an instance of another scene.", func(a editorInstanceArgs) editor.Edit {
		return editor.Edit{Parent: a.Parent, Name: a.Name, Scene: a.Instance, Script: a.Script, Properties: a.props(), Index: a.Index}
	}),
	editorEdit("set_properties", "Set properties of a node or a resource.", func(a editorSetArgs) editor.Edit {
		return editor.Edit{Node: a.Node, Script: a.Script, Properties: a.props()}
	}),
	editorEdit("remove_node", "Remove a node and all below it.", func(a editorTarget) editor.Edit { return editor.Edit{Node: a.Node} }),
	editorEdit("rename_node", "Rename a node. The scene's node paths and animation tracks follow it.", func(a editorRenameArgs) editor.Edit {
		return editor.Edit{Node: a.Node, Name: a.Name}
	}),
	editorEdit("move_node", "Give a node another parent or place. It keeps its local transform.", func(a editorMoveArgs) editor.Edit {
		return editor.Edit{Node: a.Node, Parent: a.Parent, Index: a.Index}
	}),
	editorEdit("copy_node", "Copy a node and all below it.", func(a editorCopyArgs) editor.Edit {
		return editor.Edit{Node: a.Node, Parent: a.Parent, Index: a.Index, Name: a.Name, Properties: a.props()}
	}),
	editorEdit("connect_signal", "Connect a node's signal to a method of another node.", func(a editorConnectArgs) editor.Edit {
		return editor.Edit{Node: a.Node, Signal: a.Signal, Target: a.Target, Method: a.Method, Args: anyOf(a.Args), Deferred: a.Deferred, OneShot: a.OneShot}
	}),
	editorEdit("disconnect_signal", "Remove a connection.", func(a editorSignalArgs) editor.Edit {
		return editor.Edit{Node: a.Node, Signal: a.Signal, Target: a.Target, Method: a.Method}
	}),
	editorEdit("add_to_group", "Put a node in a group.", editorGroupArgs.edit),
	editorEdit("remove_from_group", "Take a node out of a group.", editorGroupArgs.edit),

	editorWrite(Operation{Tool: "editor_batch", Doc: "Make several edits as one undo step, or none of them."}, "",
		func(e *editor.Editor, a editorBatchArgs) editor.Result {
			edits := make([]editor.Edit, len(a.Edits))
			for i, step := range a.Edits {
				edits[i] = step.edit()
			}
			return e.Apply(edits...)
		}),

	editorWrite(Operation{Tool: "editor_undo", Doc: "Undo the last step, whoever made it."}, "",
		func(e *editor.Editor, _ inEditedScene) editor.Result { return e.Undo() }),
	editorWrite(Operation{Tool: "editor_redo", Doc: "Redo the step that was last undone."}, "",
		func(e *editor.Editor, _ inEditedScene) editor.Result { return e.Redo() }),
}
