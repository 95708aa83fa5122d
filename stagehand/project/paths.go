package project

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/godot-stagehand/godot-stagehand/internal/gdtext"
)

// A mapping gives the path that a node has after an edit, or "" if it is removed.
type mapping func(at string) string

// moved maps the node from, and those below it, to the path to.
func moved(from, to string) mapping {
	return func(at string) string {
		switch {
		case from == "." || !within(at, from):
			return at
		case to == "":
			return ""
		}
		return to + at[len(from):]
	}
}

// A move works out what a mapping does to the paths in one scene. It changes nothing but headers.
type move struct {
	*survey
	scene  *document
	to     mapping
	unique map[string]string
	// copying is set if the nodes that are mapped lose their unique names.
	copying bool
}

func (s *survey) newMove(scene *document, to mapping) *move {
	return &move{survey: s, scene: scene, to: to, unique: s.uniques(scene)}
}

// pathAttrs are the attributes that hold a node's path, by the tag of their section.
var pathAttrs = map[string][]string{"node": {"parent", "owner"}, "connection": {"from", "to"}, "editable": {"path"}}

// header maps the paths in a header, and reports whether their nodes all remain.
func (m *move) header(s *gdtext.Section) bool {
	for _, key := range pathAttrs[s.Tag] {
		if at := path.Clean(s.Attrs.Text(key)); m.to(at) == "" {
			return false
		} else if m.to(at) != at {
			setText(s, key, m.to(at))
		}
	}
	return true
}

// resolve returns the node that a path leads to from base, and the one that it
// starts at if that is a unique name. The first is "" if it cannot be known.
func (m *move) resolve(names, base string) (target, anchor string) {
	if names == "" || path.IsAbs(names) || base == "" {
		return "", ""
	}
	target = base
	for i, name := range strings.Split(names, "/") {
		if unique, ok := strings.CutPrefix(name, "%"); ok && m.unique[unique] != "" && (i == 0 || !isInstance(m.scene.byPath[target])) {
			target, anchor = m.unique[unique], m.unique[unique]
		} else if ok && i == 0 {
			return "", ""
		} else {
			target = path.Join(target, name)
		}
	}
	return target, anchor
}

// respell returns what a NodePath that starts at base must become, or "" and true if its node is removed.
func (m *move) respell(written, base string) (_ string, gone bool) {
	names, _, _ := strings.Cut(written, ":")
	target, anchor := m.resolve(names, base)
	if target == "" {
		return written, false
	}
	if m.to(target) == "" || m.to(base) == "" {
		return "", true
	}
	spell := func(base, anchor, target string) string {
		if anchor != "" && within(target, anchor) {
			return path.Join("%"+path.Base(anchor), relative(anchor, target))
		}
		if !within(base, ".") { // The names above the root are not known.
			return target
		}
		return relative(base, target)
	}
	newAnchor := ""
	if anchor != "" && (!m.copying || m.to(anchor) == anchor) {
		newAnchor = m.to(anchor)
	}
	if now := spell(m.to(base), newAnchor, m.to(target)); now != spell(base, anchor, target) && within(base, ".") {
		return now + written[len(names):], false
	}
	return written, false
}

// A rewrite is a property whose paths must change.
type rewrite struct {
	section          *gdtext.Section
	file, key, value string
	line             int
	// gone is true if it names a node that is removed.
	gone bool
	// problem says why it cannot be rewritten, if it cannot.
	problem string
}

// entry returns the rewrite of a property whose paths start at base. Its value may be the old one.
func (m *move) entry(in *document, s *gdtext.Section, e gdtext.Entry, base string) rewrite {
	r := rewrite{section: s, file: in.path, key: e.Key, line: cmp.Or(e.Line, s.Line)}
	respell := func(written string) string {
		now, gone := m.respell(written, base)
		r.gone = r.gone || gone
		return now
	}
	r.value = gdtext.ReplaceCalls(e.Value, "NodePath", respell)
	if isFilters(s, e) && !strings.Contains(e.Value, "NodePath") {
		old, now := texts(e.Value), []string{}
		for _, filter := range old {
			if filter = respell(filter); filter != "" {
				now = append(now, filter)
			}
		}
		if !slices.Equal(old, now) {
			r.value = cmp.Or(textList(gdtext.Value{Kind: gdtext.Array}, now), "[]")
		}
	}
	return r
}

// isFilters reports whether a property lists animation tracks, which it may do as plain text.
func isFilters(s *gdtext.Section, e gdtext.Entry) bool { return e.Key == "filters" && s.Tag != "node" }

// rootKey returns the property that says where the paths in a node's resources start, if it has one.
func rootKey(k stack) string {
	if k.hidden != "" && len(k.layers) > 0 && slices.ContainsFunc(k.layers[0].Props, func(e gdtext.Entry) bool { return strings.HasPrefix(e.Key, "libraries") }) {
		return "root_node" // It is the player of a model, whose class cannot be read.
	}
	return map[string]string{"AnimationPlayer": "root_node", "AnimationTree": "root_node", "MultiplayerSynchronizer": "root_path"}[k.class()]
}

// rewrites lists what must change in some nodes of the scene, and in the resources that they use.
func (m *move) rewrites(nodes []node) (list []rewrite) {
	w := &resourceWalk{move: m, seen: map[visit]bool{}, at: map[visit]int{}}
	for _, n := range nodes {
		if m.to(n.path) == "" {
			continue
		}
		entries, root := n.Props, ""
		if k := m.stack(m.scene, n.path); rootKey(k) != "" {
			_, value := k.get(rootKey(k))
			if value = cmp.Or(value, `NodePath("..")`); n.Props.Find(rootKey(k)) == nil && (owned(n.Section) || m.to(n.path) == n.path) {
				entries = append(slices.Clip(entries), gdtext.Entry{Key: rootKey(k), Value: value})
			}
			root, _ = m.resolve(strings.Join(gdtext.Arguments(value, "NodePath"), ""), n.path)
		}
		for _, e := range entries {
			if r := m.entry(m.scene, n.Section, e, n.path); r.value != e.Value {
				list = append(list, r)
			}
		}
		w.walk(m.scene, n.Section, n.path, root)
	}
	for _, r := range w.list {
		if r.problem != "" || r.value != r.section.Props.Get(r.key) {
			list = append(list, r)
		}
	}
	return list
}

// A resourceWalk finds the paths in resources, which start at a node that depends on who uses them.
type resourceWalk struct {
	*move
	seen map[visit]bool
	// list also has the rewrites that change nothing, and at gives their places by section and key.
	list []rewrite
	at   map[visit]int
}

type visit struct {
	section *gdtext.Section
	name    string
}

// walk visits the resources that a section uses, for the node holder. root is where its animations start, if it has any.
func (w *resourceWalk) walk(in *document, user *gdtext.Section, holder, root string) {
	in.references(user, func(s *gdtext.Section, _ string, line int) {
		d := in
		if s != nil && s.Tag == extTag {
			res := w.file(in, s)
			if ext := extension(res); root == "" || ext == ".gd" || ext == ".cs" || ext == ".tscn" || !w.changesBelow(root) {
				return
			}
			if d = w.parsed(res); d == nil {
				if strings.HasPrefix(s.Attrs.Text("type"), "Animation") {
					w.list = append(w.list, rewrite{section: s, file: in.path, key: "tracks", line: line, problem: fmt.Sprintf("the tracks in %s cannot be read, and may name the node", res)})
				}
				return
			}
			s = d.first("resource")
		}
		if s == nil || w.seen[visit{s, holder}] {
			return
		}
		w.seen[visit{s, holder}] = true
		w.resource(d, s, holder, root)
		w.walk(d, s, holder, root)
	})
}

// changesBelow reports whether the path from root to any node below it changes.
func (w *resourceWalk) changesBelow(root string) bool {
	return slices.ContainsFunc(w.scene.nodes, func(n node) bool {
		now, _ := w.respell(relative(root, n.path), root)
		return within(n.path, root) && now != relative(root, n.path)
	})
}

// resource adds the rewrites of one resource, which is in the file d.
func (w *resourceWalk) resource(d *document, s *gdtext.Section, holder, root string) {
	class, base := d.alone(s).class(), holder
	if class == "ViewportTexture" {
		base = "."
	} else if strings.HasPrefix(class, "Animation") || class == "SceneReplicationConfig" {
		base = root
	}
	for _, e := range s.Props {
		// The values that an animation gives to a property are not paths from its root.
		if !strings.Contains(e.Value, "NodePath") && !isFilters(s, e) || class == "Animation" && !strings.HasSuffix(e.Key, "/path") {
			continue
		}
		r := w.entry(d, s, e, base)
		if d != w.scene && r.value != e.Value {
			r.problem = fmt.Sprintf("%s names the node, and was not changed, as it is in another file", e.Key)
		}
		if i, shared := w.at[visit{s, e.Key}]; !shared {
			w.at[visit{s, e.Key}], w.list = len(w.list), append(w.list, r)
		} else if w.list[i].value != r.value {
			w.list[i].problem = fmt.Sprintf("%s was not changed, as the nodes that share this resource now need different paths", e.Key)
		}
	}
}
