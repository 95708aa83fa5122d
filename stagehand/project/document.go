package project

import (
	"path"
	"slices"
	"strings"

	"github.com/godot-stagehand/godot-stagehand/internal/gdtext"
)

const (
	extTag, extCall = "ext_resource", "ExtResource"
	subTag, subCall = "sub_resource", "SubResource"
)

// A document is a parsed scene or resource.
type document struct {
	source
	*gdtext.File
	// nodes are in the file's order, and byPath has the same ones.
	nodes  []node
	byPath map[string]*gdtext.Section
	// exts and subs are the resources, by id.
	exts, subs map[string]*gdtext.Section
}

// A node is a [node] section.
type node struct {
	*gdtext.Section
	path string
}

func parseDocument(s source) (*document, error) {
	file, err := gdtext.Parse(s.text)
	if err != nil {
		return nil, placed(err, s.path, 0)
	}
	d := &document{source: s, File: file}
	header, body := "gd_resource", "resource"
	if d.isScene() {
		header, body = "gd_scene", "node"
	}
	if len(file.Sections) == 0 || file.Sections[0].Tag != header {
		return nil, ErrSyntax.at(s.path, 1, "the file does not start with [%s]", header)
	}
	if d.first(body) == nil {
		return nil, ErrSyntax.at(s.path, file.Sections[len(file.Sections)-1].Line, "the file ends without a [%s]", body)
	}
	return d, d.index()
}

func (d *document) isScene() bool { return extension(d.path) == ".tscn" }

const bomProblem = "the file starts with a byte order mark (BOM), with which Godot cannot load it; save it as UTF-8 without one"

func (d *document) hasBOM() bool { return strings.HasPrefix(d.text, "\ufeff") }

func (d *document) first(tag string) *gdtext.Section {
	if i := slices.IndexFunc(d.Sections, func(s *gdtext.Section) bool { return s.Tag == tag }); i >= 0 {
		return d.Sections[i]
	}
	return nil
}

func (d *document) index() error {
	d.nodes, d.byPath = make([]node, 0, len(d.Sections)), make(map[string]*gdtext.Section, len(d.Sections))
	d.exts, d.subs = map[string]*gdtext.Section{}, map[string]*gdtext.Section{}
	for _, s := range d.Sections {
		switch s.Tag {
		case extTag:
			d.exts[s.Attrs.Text("id")] = s
		case subTag:
			d.subs[s.Attrs.Text("id")] = s
		case "node":
			name, parent, at := s.Attrs.Text("name"), s.Attrs.Text("parent"), "."
			if parent != "" {
				at = path.Join(parent, name)
			}
			switch {
			case name == "":
				return ErrSyntax.at(d.path, s.Line, "the node has no name")
			case (parent == "") != (len(d.nodes) == 0):
				return ErrSyntax.at(d.path, s.Line, "the first node must have no parent, and every other must have one")
			case path.IsAbs(at) || !within(at, "."):
				return ErrSyntax.at(d.path, s.Line, "the parent %q is not in the scene", parent)
			case d.byPath[at] != nil:
				return ErrSyntax.at(d.path, s.Line, "the node %q is on line %d already", at, d.byPath[at].Line)
			}
			d.nodes, d.byPath[at] = append(d.nodes, node{s, at}), s
		}
	}
	return nil
}

// beside returns the res:// path of a file that the file from names, perhaps relatively.
func beside(from, name string) string {
	if strings.Contains(name, "://") {
		return name
	}
	return scheme + path.Join(path.Dir(strings.TrimPrefix(from, scheme)), name)
}

// target returns the ext_resource or the sub_resource that a value is, or nil.
func (d *document) target(value string) *gdtext.Section {
	for call, byID := range map[string]map[string]*gdtext.Section{extCall: d.exts, subCall: d.subs} {
		if ids := gdtext.Arguments(value, call); len(ids) == 1 && strings.HasPrefix(value, call) {
			return byID[ids[0]]
		}
	}
	return nil
}

// references calls found with each resource that a section names. It is nil for an id that the file lacks.
func (d *document) references(s *gdtext.Section, found func(resource *gdtext.Section, id string, line int)) {
	for _, list := range []gdtext.Entries{s.Attrs, s.Props} {
		for i := range list {
			e := &list[i]
			if id, ok := gdtext.Only(e.Value, extCall); ok {
				found(d.exts[id], id, e.Line)
			} else if id, ok := gdtext.Only(e.Value, subCall); ok {
				found(d.subs[id], id, e.Line)
			} else if strings.Contains(e.Value, "Resource") {
				for _, id := range gdtext.Arguments(e.Value, extCall) {
					found(d.exts[id], id, e.Line)
				}
				for _, id := range gdtext.Arguments(e.Value, subCall) {
					found(d.subs[id], id, e.Line)
				}
			}
		}
	}
}

// owned reports whether a section makes its node, and does not just override one of another scene.
func owned(s *gdtext.Section) bool { return s != nil && (s.Attrs.Find("type") != nil || isInstance(s)) }

// maker returns the nearest of a node and its ancestors that this scene makes.
func (d *document) maker(at string) string {
	for at != "." && !owned(d.byPath[at]) {
		at = parentOf(at)
	}
	return at
}

// parentOf reaches "." in the end, whatever a file gives for a path.
func parentOf(at string) string { return path.Dir(strings.TrimPrefix(at, "/")) }

func isInstance(s *gdtext.Section) bool {
	return s != nil && (s.Attrs.Find("instance") != nil || s.Attrs.Find("instance_placeholder") != nil)
}

// within reports whether a node's path is top, or below it.
func within(at, top string) bool {
	if top == "." {
		return at != ".." && !strings.HasPrefix(at, "../")
	}
	return strings.HasPrefix(at, top) && (len(at) == len(top) || at[len(top)] == '/')
}

// relative returns the path that leads from one node to another.
func relative(from, to string) string {
	up := ""
	for ; !within(to, from) && from != "."; from = parentOf(from) {
		up += "../"
	}
	if from != "." {
		to = "." + to[len(from):]
	}
	return path.Clean(up + to)
}
