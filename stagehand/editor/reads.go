package editor

import "fmt"

// A Node describes a node of the edited scene. A resource has only Path, Handle, Type and Script.
type Node struct {
	Name   string `json:"name,omitempty"`
	Path   string `json:"path"`
	Handle string `json:"handle"`
	Type   string `json:"type"`
	Script string `json:"script,omitempty"`
	// Instance is the scene that it is an instance of.
	Instance string   `json:"instance,omitempty"`
	Unique   bool     `json:"unique,omitempty"`
	Groups   []string `json:"groups,omitempty"`
	// Children are those that the Scene dock shows. Omitted counts them below the depth that was asked for.
	Children []Node `json:"children,omitempty"`
	Omitted  int    `json:"omitted_children,omitempty"`
}

// A Tree is the edited scene, or a branch of it.
type Tree struct {
	Scene string `json:"path"`
	// Revision is a SHA-256 of the whole scene as it would be saved now.
	Revision string `json:"revision"`
	Root     Node   `json:"root"`
}

// Tree returns a node and those up to depth levels below it. A negative depth is the limit, 45.
func (e *Editor) Tree(node string, depth int) Tree {
	e.t.Helper()
	return ask[Tree](e, fmt.Sprintf("Tree(%q)", node), "reads.tree", args{"node_path": node, "depth": depth})
}

// An Inspection is what a node or a resource holds.
type Inspection struct {
	// Revision is that of the resource, if it was named by its file, and otherwise the scene's.
	Revision string `json:"revision"`
	Object   Node   `json:"object"`
	// Properties are in Godot's syntax. A resource without a file is SubResource("@handle").
	Properties  map[string]string `json:"properties"`
	Connections []Connection      `json:"connections,omitempty"`
}

// A Connection leads from one of a node's signals to a method.
type Connection struct {
	Signal string `json:"signal"`
	Target string `json:"target_path"`
	Method string `json:"method"`
}

// Inspect reads the named properties of a node or a resource. With no names, it
// reads the stored ones that differ from the class's defaults.
func (e *Editor) Inspect(target string, names ...string) Inspection {
	e.t.Helper()
	return ask[Inspection](e, fmt.Sprintf("Inspect(%q)", target), "reads.inspect", args{"node_path": target, "names": append([]string{}, names...)})
}

// Get returns one property, in Godot's syntax.
func (e *Editor) Get(target, name string) string {
	e.t.Helper()
	return e.Inspect(target, name).Properties[name]
}

// Selection returns the selected nodes.
func (e *Editor) Selection() []Node {
	e.t.Helper()
	return ask[[]Node](e, "Selection()", "reads.selection", args{})
}

// Select selects just these nodes, and returns them.
func (e *Editor) Select(nodes ...string) []Node {
	e.t.Helper()
	return ask[[]Node](e, fmt.Sprintf("Select(%q)", nodes), "reads.select", args{"nodes": append([]string{}, nodes...)})
}

// A Class lists the members that a class itself declares. Inherits names the classes that have the rest.
type Class struct {
	Name       string            `json:"name"`
	Inherits   []string          `json:"inherits"`
	Subclasses []string          `json:"subclasses"`
	Properties []Property        `json:"properties"`
	Methods    []string          `json:"methods"`
	Signals    []string          `json:"signals"`
	Constants  map[string]string `json:"constants"`
}

// A Property is a member of a [Class]. Hint has its range, or the names of its values.
type Property struct {
	Name    string `json:"name"`
	Type    string `json:"type"`
	Default string `json:"default"`
	Hint    string `json:"hint,omitempty"`
}

// Class describes an engine class or a class_name.
func (e *Editor) Class(name string) Class {
	e.t.Helper()
	return ask[Class](e, fmt.Sprintf("Class(%q)", name), "classes.describe", args{"name": name})
}
