package project

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/godot-stagehand/godot-stagehand/internal/gdtext"
)

// need reports a file that is named and missing, and then returns false.
func (c *checker) need(file string, line int, res string) bool {
	if strings.HasPrefix(res, "uid://") && len(c.paths(".scn", ".res")) == 0 { // A binary file's UID is not known.
		c.add(file, line, "no file has the UID %s", res)
	} else if strings.HasPrefix(res, scheme) && !c.has(res) && !c.has(res+".remap") {
		c.add(file, line, "%s is missing", res)
	} else {
		return true
	}
	return false
}

// settings checks the files that the engine loads for project.godot.
func (c *checker) settings(file *gdtext.File) {
	loaded := []string{"application/run/main_scene", "application/config/icon", "application/boot_splash/image", "gui/theme/custom", "gui/theme/custom_font",
		"display/mouse_cursor/custom_image", "rendering/environment/defaults/default_environment", "internationalization/locale/translations", "editor_plugins/enabled"}
	for name, e := range file.Settings() {
		if slices.Contains(loaded, name) || strings.HasPrefix(name, "autoload/") {
			for _, res := range append(texts(e.Value), gdtext.Unquote(e.Value)) {
				if res = strings.TrimPrefix(res, "*"); strings.HasPrefix(res, scheme) || strings.HasPrefix(res, "uid://") {
					c.need(settingsFile, e.Line, c.located(settingsFile, res))
				}
			}
		}
	}
}

// text finds what the engine would stop at the first of, or would not notice until the game runs.
func (c *checker) text(res string) {
	if o := c.outline(res); o != nil {
		for _, mention := range o.Loads {
			if strings.Contains(mention.Path, "://") {
				c.need(res, mention.Line, c.located(res, mention.Path))
			}
		}
	}
	if !slices.Contains(textResources, extension(res)) {
		return
	}
	d := c.parsed(res)
	if d == nil {
		_, err := parseDocument(c.consult(res))
		c.addError(res, cmp.Or(err, ErrChanged.at(res, 0, "it changed during the check")))
		return
	}
	if d.hasBOM() {
		c.addError(res, ErrSyntax.at(res, 1, bomProblem))
	}
	for _, s := range d.Sections {
		d.references(s, func(resource *gdtext.Section, id string, line int) {
			if resource == nil {
				c.addError(res, ErrSyntax.at(res, line, "the file has no resource with the id %q", id))
			}
		})
		switch class := s.Attrs.Text("type"); {
		case s.Tag == extTag:
			c.flawed[res] = !c.need(res, s.Line, c.file(d, s)) || c.flawed[res]
		case s.Tag == subTag || s.Tag == "resource":
			c.values(d.alone(s))
		case s.Tag == "connection":
			c.connection(d, s)
		case s.Tag == "node" && class != "" && !c.classes.Is(class, "Node") && len(c.paths(".gdextension")) == 0:
			c.add(res, s.Line, "there is no node class %s", class)
		}
	}
	for _, n := range d.nodes {
		c.node(d, n)
	}
}

// node checks a node's values and script, and that its parent, or the node that it overrides, exists.
func (c *checker) node(d *document, n node) {
	k := c.stack(d, n.path)
	c.values(k)
	if parent := path.Dir(n.path); n.path != "." && !c.stack(d, parent).exists() {
		if n.Attrs.Find("parent_id_path") == nil { // With that, Godot may still find it.
			c.add(d.path, n.Line, "the parent %q of %s does not exist", parent, path.Base(n.path))
		}
	} else if !k.exists() && (isInstance(n.Section) || n.Attrs.Find("unique_id") == nil || !c.hasID(d, n)) {
		c.add(d.path, n.Line, "%s overrides a node that does not exist, or instances itself", n.path)
	}
	if script := n.Props.Find("script"); script != nil {
		if problem := c.misfit(c.shapeOf(k)); problem != "" {
			c.add(d.path, script.Line, "%s", problem)
		}
	}
}

// hasID reports whether the scene that an override is for has a node with its unique_id, by which Godot finds that.
func (c *checker) hasID(d *document, n node) bool {
	inner := c.parsed(c.instanced(d, d.byPath[d.maker(n.path)]))
	return inner != nil && slices.ContainsFunc(inner.nodes, func(other node) bool { return other.Attrs.Get("unique_id") == n.Attrs.Get("unique_id") })
}

func (c *checker) connection(d *document, s *gdtext.Section) {
	link := readConnection(s)
	for _, end := range []string{link.From, link.To} {
		if end = path.Clean(end); within(end, ".") && !path.IsAbs(end) && !c.stack(d, end).exists() {
			c.add(d.path, s.Line, "the connection's node %q does not exist", end)
		}
	}
	noSignal, noMethod := c.judge(d, link)
	if problem := cmp.Or(noSignal, noMethod, c.miscount(d, s)); problem != "" {
		c.add(d.path, s.Line, "%s", problem)
	}
}

// family is the same for the types that the engine converts between as it loads a file.
func family(typ string) string {
	switch {
	case typ == "bool" || typ == "int" || typ == "float":
		return "number"
	case isText(typ) || typ == "NodePath":
		return "text"
	case strings.HasSuffix(typ, "Array"):
		return "array"
	case slices.Contains(resourceCalls, typ):
		return "Object"
	case strings.HasPrefix(typ, "Vector"):
		return "vector"
	case strings.HasPrefix(typ, "Transform") || typ == "Basis" || typ == "Quaternion" || typ == "Projection":
		return "transform"
	}
	return strings.TrimSuffix(typ, "i")
}

// values reports the lines of a node or a resource that the engine passes over, or refuses as it makes the object.
func (c *checker) values(k stack) {
	own, sh := k.layers[0], c.shapeOf(k)
	if len(own.Props) == 0 || !c.known(sh) {
		return
	}
	e, list := &edit{survey: c.survey}, c.properties(sh)
	for _, entry := range own.Props {
		want, err := e.property(sh, list, entry.Key, entry.Line)
		// Resources take many names that they do not list, and a variable is set without @export too.
		if err != nil && own.Tag == "node" && sh.declarer(entry.Key) == "" && !strings.HasPrefix(entry.Key, "metadata/") {
			c.add(own.in.path, entry.Line, "%s", err)
		}
		const longest = 1000 // Of a value that is worth parsing again.
		if err != nil || want.Type == "" || len(entry.Value) > longest {
			continue
		}
		v, _ := gdtext.ParseValue(entry.Value) // Its file has been parsed.
		switch got := typeOf(v); {
		case got == "null", want.Type == "Object" && got == "NodePath", want.Type == "Color" && (got == "String" || got == "int"):
		case family(got) != family(want.Type):
			c.add(own.in.path, entry.Line, "%s takes the type %s, and %.40s has the type %s", entry.Key, want.Type, v, got)
		case entry.Key == "draw_order": // Some releases of Godot saved any number for this, to no harm.
		default:
			if err := checkLimits(v, want); err != nil {
				c.add(own.in.path, entry.Line, "%s: %s", entry.Key, err)
			}
		}
	}
}
