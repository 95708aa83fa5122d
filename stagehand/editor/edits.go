package editor

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/godot-stagehand/godot-stagehand/internal/bridge"
	"github.com/godot-stagehand/godot-stagehand/internal/suggest"
	"github.com/godot-stagehand/godot-stagehand/stagehand"
)

// Props are values by property name. A colon in a name leads into a resource or a
// vector, as in "shape:size:x".
//
// A string is read in Godot's syntax, such as "Vector2(1, 2)" or `Resource("res://a.png")`.
// Text needs no quotes where the property is text, nor does a file or a handle where it is
// an object. Other Go values stand for themselves, and [New] makes a resource.
type Props map[string]any

// New stands for a new resource, as a value in [Props] or an argument of [Call].
func New(class string, properties Props) any {
	value := Props{"$new": class}
	maps.Copy(value, properties)
	return value
}

// An Edit is one change for [Editor.Apply]. The function that is named after its Op
// makes one, and says which other fields it can have.
type Edit struct {
	Op         string `json:"op"`
	Node       string `json:"node_path"`
	Parent     string `json:"parent_path"`
	Name       string `json:"name"`
	Type       string `json:"type"`
	Scene      string `json:"instance_path"`
	Script     string `json:"script_path"`
	Properties Props  `json:"properties"`
	// Index is the place among the siblings. Nil is the last, or for a copy the next.
	Index    *int   `json:"index"`
	Group    string `json:"group"`
	Signal   string `json:"signal"`
	Target   string `json:"target_path"`
	Method   string `json:"method"`
	Property string `json:"property"`
	Args     []any  `json:"args"`
	Deferred bool   `json:"deferred"`
	OneShot  bool   `json:"one_shot"`
}

// AddNode adds a node of an engine class or a class_name. Without a name, it gets a free
// one. The edit can also have Script and Index.
func AddNode(parent, name, class string, properties Props) Edit {
	return Edit{Op: "add_node", Parent: parent, Name: name, Type: class, Properties: properties}
}

// InstanceScene is [AddNode] for an instance of a scene.
func InstanceScene(parent, name, scene string, properties Props) Edit {
	return Edit{Op: "instance_scene", Parent: parent, Name: name, Scene: scene, Properties: properties}
}

// SetProperties changes a node or a resource. The edit can also have Script.
func SetProperties(target string, properties Props) Edit {
	return Edit{Op: "set_properties", Node: target, Properties: properties}
}

// RemoveNode removes a node, all below it, and the connections and exported references to them.
func RemoveNode(node string) Edit { return Edit{Op: "remove_node", Node: node} }

// RenameNode renames a node. The scene's node paths and animation tracks follow it.
func RenameNode(node, name string) Edit { return Edit{Op: "rename_node", Node: node, Name: name} }

// MoveNode gives a node another parent, or with Index another place. It keeps its local
// transform, and the scene's node paths and animation tracks follow it.
func MoveNode(node, parent string) Edit { return Edit{Op: "move_node", Node: node, Parent: parent} }

// CopyNode copies a node and all below it. The copy shares their resources, and has no unique
// names. Without a name, it gets a free one. The edit can also have Parent, Index and Properties.
func CopyNode(node, name string) Edit { return Edit{Op: "copy_node", Node: node, Name: name} }

// ConnectSignal connects a signal to a method of target, with binds as further arguments.
// The edit can also have Deferred and OneShot.
func ConnectSignal(node, signal, target, method string, binds ...any) Edit {
	return Edit{Op: "connect_signal", Node: node, Signal: signal, Target: target, Method: method, Args: binds}
}

// DisconnectSignal removes a connection.
func DisconnectSignal(node, signal, target, method string) Edit {
	return Edit{Op: "disconnect_signal", Node: node, Signal: signal, Target: target, Method: method}
}

// AddToGroup puts a node in a group.
func AddToGroup(node, group string) Edit { return Edit{Op: "add_to_group", Node: node, Group: group} }

// RemoveFromGroup takes a node out of a group.
func RemoveFromGroup(node, group string) Edit {
	return Edit{Op: "remove_from_group", Node: node, Group: group}
}

// Call calls a method of a node or a resource, or with Property, of the resource that it has
// there. The arguments are read as [Props] are, and a coroutine is not awaited. Undoing takes
// back what the call did to the stored properties of that object and of its resources, and nothing else.
func Call(target, method string, arguments ...any) Edit {
	return Edit{Op: "call", Node: target, Method: method, Args: arguments}
}

// fields gives the fields that each kind of edit needs, and after "|" those that it may have.
var fields = map[string]string{
	"add_node":          "parent_path type | name script_path properties index",
	"instance_scene":    "parent_path instance_path | name script_path properties index",
	"set_properties":    "node_path | script_path properties",
	"remove_node":       "node_path |",
	"rename_node":       "node_path name |",
	"move_node":         "node_path | parent_path index",
	"copy_node":         "node_path | parent_path name index properties",
	"connect_signal":    "node_path signal target_path method | args deferred one_shot",
	"disconnect_signal": "node_path signal target_path method |",
	"add_to_group":      "node_path group |",
	"remove_from_group": "node_path group |",
	"call":              "node_path method | property args",
}

func (e Edit) check() error {
	list, known := fields[e.Op]
	if !known {
		return fmt.Errorf("there is no edit %q; %s", e.Op, suggest.Hint(e.Op, slices.Sorted(maps.Keys(fields))))
	}
	given := map[string]bool{
		"node_path": e.Node != "", "parent_path": e.Parent != "", "name": e.Name != "", "type": e.Type != "", "instance_path": e.Scene != "",
		"script_path": e.Script != "", "properties": len(e.Properties) > 0, "index": e.Index != nil, "group": e.Group != "",
		"signal": e.Signal != "", "target_path": e.Target != "", "method": e.Method != "", "property": e.Property != "",
		"args": len(e.Args) > 0, "deferred": e.Deferred, "one_shot": e.OneShot,
	}
	needed, _, _ := strings.Cut(list, "|")
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if !given[name] && slices.Contains(strings.Fields(needed), name) {
			return fmt.Errorf("%s needs %s", e.Op, name)
		} else if given[name] && !slices.Contains(strings.Fields(list), name) {
			return fmt.Errorf("%s takes no %s", e.Op, name)
		}
	}
	return nil
}

// Apply makes the edits in order, as one step of the editor's undo history, and saves
// nothing. If one is refused, none is made.
func (e *Editor) Apply(edits ...Edit) (result Result) {
	e.t.Helper()
	name := fmt.Sprintf("Apply(%d edits)", len(edits))
	if len(edits) == 1 {
		name = fmt.Sprintf("Apply(%s %q)", edits[0].Op, cmp.Or(edits[0].Node, edits[0].Name, edits[0].Parent))
	}
	bridge.Do(e.game, name, func(o bridge.Op) {
		if len(edits) == 0 {
			o.Fail(&stagehand.Error{Kind: stagehand.ErrInvalid, Reason: "there are no edits"})
		}
		edits := slices.Clone(edits)
		for i := range edits {
			if err := edits[i].check(); err != nil {
				o.Fail(&stagehand.Error{Kind: stagehand.ErrInvalid, Reason: position(i+1, len(edits)) + err.Error()})
			}
			edits[i].Properties, edits[i].Args = orEmpty(edits[i].Properties), append([]any{}, edits[i].Args...)
		}
		result = run[Result](o, "edits.apply", args{"edits": edits, "check": e.checks, "revision": e.revision})
	})
	return result
}

func orEmpty(properties Props) Props {
	if properties == nil {
		return Props{}
	}
	return properties
}

func position(nth, count int) string {
	if count < 2 || nth == 0 {
		return ""
	}
	return fmt.Sprintf("edit %d of %d: ", nth, count)
}

// Undo takes back the last step, as the Scene menu does, whoever made it.
func (e *Editor) Undo() Result {
	e.t.Helper()
	return e.write("Undo()", "history.step", args{"which": "undo"})
}

// Redo makes the step again that was last undone.
func (e *Editor) Redo() Result {
	e.t.Helper()
	return e.write("Redo()", "history.step", args{"which": "redo"})
}

// RunScript compiles GDScript that has a func run(scene), calls that with the root of the edited
// scene, and waits for it. Its one outcome has the value. What it changes cannot be undone.
func (e *Editor) RunScript(source string) Result {
	e.t.Helper()
	return e.write("RunScript()", "code.run_script", args{"source": source})
}
