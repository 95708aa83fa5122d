package project

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/godot-stagehand/godot-stagehand/internal/gdtext"
)

// subtree lists the sections of a node and of those below it.
func (d *document) subtree(top string) (list []node) {
	for _, n := range d.nodes {
		if within(n.path, top) {
			list = append(list, n)
		}
	}
	return list
}

func (d *document) children(parent string) (list []node) {
	for _, n := range d.nodes[1:] {
		if within(n.path, parent) && n.path != parent && path.Dir(n.path) == parent {
			list = append(list, n)
		}
	}
	return list
}

// endOf returns the place among the sections for a last child of parent.
func (d *document) endOf(parent string) int {
	for ; ; parent = path.Dir(parent) {
		for _, n := range slices.Backward(d.nodes) {
			if within(n.path, parent) {
				return slices.Index(d.Sections, n.Section) + 1
			}
		}
	}
}

// indexOf returns a node's index=, which it has among children that another scene made, or -1.
func indexOf(s *gdtext.Section) int {
	if index, err := strconv.Atoi(s.Attrs.Text("index")); err == nil {
		return index
	}
	return -1
}

// shift adds by to each index= that is at least from, among a node's children.
func (d *document) shift(parent string, from, by int) {
	for _, n := range d.children(parent) {
		if index := indexOf(n.Section); from >= 0 && index >= from {
			setText(n.Section, "index", strconv.Itoa(index+by))
		}
	}
}

// detach takes a node and those below it out of the file, and returns them.
func (e *edit) detach(top string) []node {
	list, gone := e.subtree(top), map[*gdtext.Section]bool{}
	for _, n := range list {
		gone[n.Section] = true
		delete(e.byPath, n.path)
	}
	e.Keep(func(s *gdtext.Section) bool { return !gone[s] })
	e.nodes = slices.DeleteFunc(e.nodes, func(n node) bool { return gone[n.Section] })
	e.shift(path.Dir(top), indexOf(list[0].Section), -1)
	return list
}

// attach puts a node and those below it under parent, at an index or last if that is negative.
func (e *edit) attach(list []node, parent string, index int) {
	top, siblings, at := list[0].Section, e.children(parent), e.endOf(parent)
	e.setParent(top, parent)
	setAttr(top, "index", "")
	numbered := !owned(e.byPath[parent]) || isInstance(e.byPath[parent]) || slices.ContainsFunc(siblings, func(n node) bool { return indexOf(n.Section) >= 0 })
	switch {
	case index < 0:
	case numbered: // Godot moves each node to its index as it reads it.
		e.shift(parent, index, 1)
		setText(top, "index", strconv.Itoa(index))
		if i := slices.IndexFunc(siblings, func(n node) bool { return indexOf(n.Section) > index }); i >= 0 {
			at = slices.Index(e.Sections, siblings[i].Section)
		}
	case index < len(siblings):
		at = slices.Index(e.Sections, siblings[index].Section)
	}
	sections := make([]*gdtext.Section, len(list))
	for i, n := range list {
		sections[i] = n.Section
	}
	e.Sections = slices.Insert(e.Sections, at, sections...)
	e.makeEditable(parent)
}

// setParent also gives the ids by which Godot 4.6 finds a parent that another scene has since renamed.
func (e *edit) setParent(n *gdtext.Section, parent string) {
	if n.Attrs.Text("parent") == parent {
		return
	}
	setText(n, "parent", parent)
	setAttr(n, "parent_id_path", "")
	if e.byPath[parent] == nil {
		var ids []string
		for _, at := range append(e.instancesAbove(parent), parent) {
			ids = append(ids, e.idOf(at))
		}
		if !slices.Contains(ids, "") {
			setAttr(n, "parent_id_path", "PackedInt32Array("+strings.Join(ids, ", ")+")")
		}
	}
}

// instancesAbove lists the instances that a node is inside of, the outermost first.
func (e *edit) instancesAbove(at string) (list []string) {
	d, prefix := e.document, "."
	for depth := 0; d != nil && d.isScene() && at != "." && depth < maxNesting; depth++ {
		top := d.maker(at)
		if top == at || !isInstance(d.byPath[top]) {
			break
		}
		if prefix = path.Join(prefix, top); top != "." {
			list = append(list, prefix)
		}
		d, at = e.parsed(e.instanced(d, d.byPath[top])), relative(top, at)
	}
	return list
}

// makeEditable marks the instances that a node is inside of. Without that, the
// editor would drop what the scene says of the node when it next saves.
func (e *edit) makeEditable(at string) {
	for _, instance := range e.instancesAbove(at) {
		if !slices.ContainsFunc(e.Sections, func(s *gdtext.Section) bool { return s.Tag == "editable" && s.Attrs.Text("path") == instance }) {
			editable := &gdtext.Section{Tag: "editable"}
			setText(editable, "path", instance)
			e.Sections = append(e.Sections, editable)
		}
	}
}

// addConnection puts a connection after the others.
func (d *document) addConnection(connection *gdtext.Section) {
	at := len(d.Sections)
	for d.Sections[at-1].Tag == "editable" {
		at--
	}
	d.Sections = slices.Insert(d.Sections, at, connection)
}
