package project

import (
	"strings"

	"github.com/godot-stagehand/godot-stagehand/internal/gdtext"
)

// A Document is what a .tscn or .tres file holds. Its values are in Godot's
// syntax, with LF line endings whatever the file has.
type Document struct {
	Path string `json:"path"`
	// Revision is the SHA-256 of the file's bytes, in hex.
	Revision string `json:"revision"`
	UID      string `json:"uid,omitempty"`
	// Type and Properties are those of a .tres file's own resource.
	Type       string            `json:"type,omitempty"`
	Properties map[string]string `json:"properties,omitempty"`
	// Nodes are those that the file has a section for, a parent before its children.
	Nodes        []Node       `json:"nodes,omitempty"`
	Connections  []Connection `json:"connections,omitempty"`
	ExtResources []Resource   `json:"ext_resources,omitempty"`
	SubResources []Resource   `json:"sub_resources,omitempty"`
}

// A Node is what a scene says of one node.
type Node struct {
	Path string `json:"path"`
	Name string `json:"name"`
	// Type is empty for an instance, and for an override of a node that another scene makes.
	Type string `json:"type,omitempty"`
	// Instance and Script are res:// paths.
	Instance   string            `json:"instance,omitempty"`
	Script     string            `json:"script,omitempty"`
	Groups     []string          `json:"groups,omitempty"`
	Properties map[string]string `json:"properties,omitempty"`
	Line       int               `json:"line"`
}

// A Resource is one that a file refers to, which has a Path, or one that it holds.
type Resource struct {
	ID         string            `json:"id"`
	Type       string            `json:"type"`
	Path       string            `json:"path,omitempty"`
	Properties map[string]string `json:"properties,omitempty"`
}

// ReadScene reads a .tscn file. It needs no engine.
func (p *Project) ReadScene(name string) (*Document, error) { return p.readDocument(name, ".tscn") }

// ReadResource reads a .tres file. It needs no engine.
func (p *Project) ReadResource(name string) (*Document, error) { return p.readDocument(name, ".tres") }

func (p *Project) readDocument(name, ext string) (*Document, error) {
	source, err := p.read(name, ext)
	if err != nil {
		return nil, err
	}
	d, err := parseDocument(source)
	if err != nil {
		return nil, err
	}
	s, header := p.survey(), d.Sections[0].Attrs
	out := &Document{Path: d.path, Revision: d.revision(), UID: header.Text("uid"), Type: header.Text("type")}
	for _, n := range d.nodes {
		out.Nodes = append(out.Nodes, Node{
			n.path, n.Attrs.Text("name"), n.Attrs.Text("type"), s.instanced(d, n.Section), s.file(d, d.target(n.Props.Get("script"))),
			texts(n.Attrs.Get("groups")), values(n.Props), n.Line,
		})
	}
	for _, section := range d.Sections {
		resource := Resource{ID: section.Attrs.Text("id"), Type: section.Attrs.Text("type")}
		switch section.Tag {
		case extTag:
			resource.Path = s.file(d, section)
			out.ExtResources = append(out.ExtResources, resource)
		case subTag:
			resource.Properties = values(section.Props)
			out.SubResources = append(out.SubResources, resource)
		case "resource":
			out.Properties = values(section.Props)
		case "connection":
			out.Connections = append(out.Connections, readConnection(section))
		}
	}
	return out, nil
}

func values(entries gdtext.Entries) map[string]string {
	byKey := make(map[string]string, len(entries))
	for _, e := range entries {
		byKey[e.Key] = valueOf(e)
	}
	return byKey
}

// valueOf returns a value as it is written, whatever the file's line endings.
func valueOf(e gdtext.Entry) string { return strings.ReplaceAll(e.Value, "\r\n", "\n") }
