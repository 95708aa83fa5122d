package project

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/godot-stagehand/godot-stagehand/godotproc"
	"github.com/godot-stagehand/godot-stagehand/internal/classes"
	"github.com/godot-stagehand/godot-stagehand/internal/gdscript"
	"github.com/godot-stagehand/godot-stagehand/internal/gdtext"
)

// maxNesting bounds a chain of instances or of scripts, which may be a circle.
const maxNesting = 64

// A survey is what one call has learned of a project, so that it reads no file twice.
type survey struct {
	*Project
	engine    *godotproc.Engine
	classes   *classes.List
	documents map[string]*document
	outlines  map[string]*gdscript.Outline
	// files gives the file that an ext_resource leads to.
	files map[*gdtext.Section]string
	// globals and uids give files by class_name and by UID. They are filled when first needed.
	globals, uids map[string]string
}

func (p *Project) survey() *survey {
	return &survey{Project: p, documents: map[string]*document{}, outlines: map[string]*gdscript.Outline{}, files: map[*gdtext.Section]string{}}
}

// askEngine gives the survey the engine's classes.
func (s *survey) askEngine(ctx context.Context) (err error) {
	if s.engine, err = godotproc.FindEngine(ctx, ""); err == nil {
		s.classes, err = classes.Load(ctx, s.engine)
	}
	return err
}

// parsed returns nil for a file that is missing, binary or malformed.
func (s *survey) parsed(res string) *document {
	d, known := s.documents[res]
	if !known && slices.Contains(textResources, extension(res)) {
		if parsed, err := parseDocument(s.consult(res)); err == nil {
			d = parsed
		}
		s.documents[res] = d
	}
	return d
}

// outline returns nil for a file that is missing, or is not GDScript.
func (s *survey) outline(res string) *gdscript.Outline {
	o, known := s.outlines[res]
	if !known && extension(res) == ".gd" {
		if script := s.consult(res); script.exists {
			o = new(gdscript.ReadOutline(script.text))
		}
		s.outlines[res] = o
	}
	return o
}

// global returns the script that has a class_name, or "".
func (s *survey) global(class string) string { return s.globalClasses()[class] }

func (s *survey) globalClasses() map[string]string {
	if s.globals == nil {
		s.globals = map[string]string{}
		for _, res := range s.paths(".gd") {
			if o := s.outline(res); o != nil && o.ClassName != "" {
				s.globals[o.ClassName] = res
			}
		}
	}
	return s.globals
}

// located returns the file that a path or a UID in the file from stands for.
func (s *survey) located(from, name string) string {
	if !strings.HasPrefix(name, "uid://") {
		return beside(from, name)
	}
	if s.uids == nil {
		s.uids = map[string]string{}
		for _, res := range s.paths() {
			s.uids[s.uidOf(res)] = res
		}
	}
	if res, ok := s.uids[name]; ok {
		return res
	}
	return name
}

// file returns the file of an ext_resource. As in Godot, a UID that is known comes before the path.
func (s *survey) file(d *document, ext *gdtext.Section) string {
	if ext == nil || ext.Tag != extTag {
		return ""
	}
	res, known := s.files[ext]
	if !known {
		res = s.located(d.path, ext.Attrs.Text("path"))
		if uid := ext.Attrs.Text("uid"); uid != "" && s.uidOf(res) != uid {
			if moved := s.located(d.path, uid); moved != uid {
				res = moved
			}
		}
		s.files[ext] = res
	}
	return res
}

// instanced returns the scene that a node is an instance of, or "".
func (s *survey) instanced(d *document, n *gdtext.Section) string {
	if name := n.Attrs.Text("instance_placeholder"); name != "" {
		return s.located(d.path, name)
	}
	if value := n.Attrs.Get("instance"); value != "" {
		return s.file(d, d.target(value))
	}
	return ""
}

// A layer is a section with the file that it is in.
type layer struct {
	in *document
	*gdtext.Section
}

// A stack is the sections that make one node or resource: the outermost
// override first, and last the one that gives the type.
type stack struct {
	layers []layer
	// hidden names a scene that may make the node and cannot be read, such as a model.
	hidden string
}

// alone returns the stack of a resource, which has just its one section.
func (d *document) alone(s *gdtext.Section) stack { return stack{layers: []layer{{d, s}}} }

func (k stack) class() string {
	if len(k.layers) == 0 {
		return ""
	}
	last := k.layers[len(k.layers)-1]
	if last.Tag == "resource" {
		return last.in.Sections[0].Attrs.Text("type")
	}
	return last.Attrs.Text("type")
}

func (k stack) exists() bool { return k.hidden != "" || k.class() != "" }

// origin returns the file that makes a node which exists.
func (k stack) origin() string {
	if k.class() == "" {
		return k.hidden
	}
	return k.layers[len(k.layers)-1].in.path
}

// get returns the value that a property ends up with, and the file that says so.
func (k stack) get(key string) (*document, string) {
	for _, l := range k.layers {
		if value := l.Props.Get(key); value != "" {
			return l.in, value
		}
	}
	return nil, ""
}

// stack follows a node through the scenes that d instances or inherits.
func (s *survey) stack(d *document, at string) (k stack) {
	for range maxNesting {
		if own := d.byPath[at]; own != nil {
			k.layers = append(k.layers, layer{d, own})
		}
		top := d.maker(at)
		if !isInstance(d.byPath[top]) {
			break
		}
		scene := s.instanced(d, d.byPath[top])
		if d, at = s.parsed(scene), relative(top, at); d == nil || !d.isScene() {
			k.hidden = scene
			break
		}
	}
	return k
}

// nodePaths lists the nodes of a scene, and those that its instances have.
func (s *survey) nodePaths(d *document, depth int) (list []string) {
	for _, n := range d.nodes {
		list = append(list, n.path)
		if inner := s.parsed(s.instanced(d, n.Section)); inner != nil && depth > 0 && len(list) < 10000 {
			for _, at := range s.nodePaths(inner, depth-1) {
				list = append(list, path.Join(n.path, at))
			}
		}
	}
	return list
}
