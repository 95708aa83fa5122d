package project

import (
	"cmp"
	"context"
	"math/rand/v2"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/godot-stagehand/godot-stagehand/internal/classes"
	"github.com/godot-stagehand/godot-stagehand/internal/gdtext"
	"github.com/godot-stagehand/godot-stagehand/internal/suggest"
)

// A NewNode describes a node to add. It has either a Type or an Instance.
type NewNode struct {
	Name string
	// Type is a class of the engine's, or a script's class_name.
	Type string
	// Instance is the path of a scene, and Script that of a script to attach.
	Instance, Script string
	Properties       Properties
}

// AddNode works out the adding of a node as the last child of parent, which may
// be inside an instance.
func (p *Project) AddNode(ctx context.Context, scene, parent string, n NewNode) (*Change, error) {
	return p.editScene(ctx, scene, func(e *edit) error {
		parent, err := e.find(parent)
		if err != nil {
			return err
		}
		if e.node, err = e.vacancy(parent, n.Name); err != nil {
			return err
		}
		added := node{&gdtext.Section{Tag: "node"}, e.node}
		if e.modern() {
			setAttr(added.Section, "unique_id", e.newIDs(1)[0])
		}
		e.attach([]node{added}, parent, -1)
		e.byPath[added.path] = added.Section
		return placed(e.fill(added, n), e.path, e.lineOf(parent))
	})
}

// fill makes an empty section the node that n describes.
func (e *edit) fill(target node, n NewNode) error {
	if err := checkName(n.Name); err != nil {
		return err
	}
	setText(target.Section, "name", n.Name)
	properties := withScript(n.Properties, n.Script)
	if (n.Type == "") == (n.Instance == "") {
		return ErrInvalid.errorf("a node needs either a type or a scene to instance")
	} else if n.Type != "" {
		class, all, err := e.concrete(n.Type, "Node", properties)
		if err != nil {
			return err
		}
		setText(target.Section, "type", class)
		properties = all
	} else {
		scene, err := e.resource(call("Resource", text(n.Instance)), "PackedScene", target.Section)
		if err != nil {
			return about("the scene to instance", err)
		}
		setAttr(target.Section, "instance", scene.String())
		if res := e.instanced(e.document, target.Section); extension(res) == ".tscn" && e.parsed(res) == nil {
			_, err := parseDocument(e.consult(res))
			return err
		}
	}
	return e.setNode(target.path, properties)
}

// SetNodeProperties works out a change to a node's properties. For a node of an
// instanced or inherited scene, it writes an override.
func (p *Project) SetNodeProperties(ctx context.Context, scene, nodePath string, properties Properties) (*Change, error) {
	return p.editNode(ctx, scene, nodePath, func(e *edit) error { return e.setNode(e.node, properties) })
}

// SetNodeGroups works out the replacing of the groups that a scene puts a node in.
func (p *Project) SetNodeGroups(ctx context.Context, scene, nodePath string, groups []string) (*Change, error) {
	return p.editNode(ctx, scene, nodePath, func(e *edit) error {
		if slices.Contains(groups, "") {
			return ErrInvalid.errorf("a group needs a name")
		}
		setAttr(e.byPath[e.node], "groups", textList(gdtext.Value{Kind: gdtext.Array}, slices.Compact(slices.Sorted(slices.Values(groups)))))
		return nil
	})
}

// editNode is editScene for a change to the section of e.node, which it adds if an override is needed.
func (p *Project) editNode(ctx context.Context, scene, nodePath string, change func(*edit) error) (*Change, error) {
	return p.editScene(ctx, scene, func(e *edit) (err error) {
		if e.node, err = e.find(nodePath); err != nil {
			return err
		}
		if e.byPath[e.node] != nil {
			return placed(change(e), e.path, e.lineOf(e.node))
		}
		override := &gdtext.Section{Tag: "node"}
		setText(override, "name", path.Base(e.node))
		setAttr(override, "unique_id", e.idOf(e.node))
		e.setParent(override, path.Dir(e.node))
		at := e.endOf(path.Dir(e.node))
		if i := slices.IndexFunc(e.nodes, func(n node) bool { return within(n.path, e.node) }); i >= 0 {
			at = slices.Index(e.Sections, e.nodes[i].Section)
		}
		line := e.lineOf(e.node)
		e.Sections, e.byPath[e.node] = slices.Insert(e.Sections, at, override), override
		if err := change(e); err != nil {
			return placed(err, e.path, line)
		}
		if len(override.Props) == 0 && override.Attrs.Find("groups") == nil {
			e.Keep(func(s *gdtext.Section) bool { return s != override })
		} else {
			e.makeEditable(e.node)
		}
		return nil
	})
}

func (e *edit) setNode(at string, properties Properties) error {
	if err := e.set(e.stack(e.document, at), properties); err != nil {
		return err
	}
	e.noteLooseEnds(at, properties)
	if _, set := properties[uniqueName]; set {
		return e.checkUnique(at, path.Base(at))
	}
	return nil
}

// noteLooseEnds notes a new path that leads to no node, and a property that was an earlier script's.
func (e *edit) noteLooseEnds(at string, properties Properties) {
	n, sh := e.byPath[at], e.shapeOf(e.stack(e.document, at))
	_, scripted := properties["script"]
	for _, entry := range n.Props {
		if _, given := properties[entry.Key]; given {
			for _, written := range gdtext.Arguments(entry.Value, "NodePath") {
				names, _, _ := strings.Cut(written, ":")
				if target, _ := e.newMove(e.document, nil).resolve(names, at); target != "" && within(target, ".") && !e.stack(e.document, target).exists() {
					e.note(entry.Line, "%s points at %q, and the scene has no such node", entry.Key, target)
				}
			}
		} else if scripted && e.known(sh) && identifier.MatchString(entry.Key) &&
			!slices.ContainsFunc(e.properties(sh), func(p classes.Property) bool { return p.Name == entry.Key }) {
			e.note(entry.Line, "the file still sets %s, which the node does not have with this script", entry.Key)
		}
	}
}

const uniqueName = "unique_name_in_owner"

// uniques gives the nodes that %Name finds in a scene, by name.
func (s *survey) uniques(d *document) map[string]string {
	names := map[string]string{}
	for depth := 0; d != nil && d.isScene() && depth < maxNesting; depth++ {
		for _, n := range d.nodes[1:] {
			if n.Props.Get(uniqueName) == "true" && names[path.Base(n.path)] == "" {
				names[path.Base(n.path)] = n.path
			}
		}
		d = s.parsed(s.instanced(d, d.nodes[0].Section))
	}
	return names
}

// checkUnique refuses a name for a node if that would make two of %name.
func (e *edit) checkUnique(at, name string) error {
	if e.byPath[at].Props.Get(uniqueName) != "true" {
		return nil
	}
	others := []string{e.uniques(e.document)[name]}
	for _, n := range e.nodes {
		if n.Props.Get(uniqueName) == "true" && path.Base(n.path) == name && owned(n.Section) {
			others = append(others, n.path)
		}
	}
	for _, other := range others {
		if other != "" && other != at {
			return ErrExists.at(e.path, e.lineOf(other), "%s has the unique name %%%s already", other, name)
		}
	}
	return nil
}

// find returns the plain path of a node that exists.
func (e *edit) find(typed string) (string, error) {
	at := path.Clean(typed)
	if first, rest, _ := strings.Cut(at, "/"); strings.HasPrefix(first, "%") {
		at = path.Join(cmp.Or(e.uniques(e.document)[first[1:]], first), rest)
	}
	if typed != "" && !path.IsAbs(at) && within(at, ".") {
		if k := e.stack(e.document, at); e.byPath[at] != nil || k.class() != "" {
			return at, nil
		} else if k.hidden != "" && !slices.ContainsFunc(strings.Split(at, "/"), func(name string) bool { return checkName(name) != nil }) {
			e.note(e.lineOf(at), "whether %s exists was not checked, as the nodes of %s cannot be read", at, k.hidden)
			return at, nil
		}
	}
	root := e.nodes[0]
	advice := suggest.Suffix(typed, e.nodePaths(e.document, 2))
	if first, _, _ := strings.Cut(strings.TrimPrefix(typed, "/root/"), "/"); first == "" || first == root.Attrs.Text("name") {
		advice = `; a path starts below the root, which itself is "."`
	}
	return "", ErrNoNode.at(e.path, root.Line, "there is no node %q%s", typed, advice)
}

// lineOf returns the line of a node, or of the nearest ancestor that has one.
func (d *document) lineOf(at string) int {
	for at != "." && d.byPath[at] == nil {
		at = path.Dir(at)
	}
	return d.byPath[at].Line
}

func checkName(name string) error {
	if name == "" || name != strings.TrimSpace(name) || strings.ContainsFunc(name, func(r rune) bool { return r < ' ' || strings.ContainsRune(`.:@/"%`, r) }) {
		return ErrInvalid.errorf(`%q cannot be the name of a node, which is not empty, has no space at its ends, and has none of . : @ / " %% or a line break`, name)
	}
	return nil
}

// vacancy returns the path of a new child, if its name is good and free.
func (e *edit) vacancy(parent, name string) (string, error) {
	if err := checkName(name); err != nil {
		return "", placed(err, e.path, e.lineOf(parent))
	}
	at := path.Join(parent, name)
	if e.byPath[at] != nil || e.stack(e.document, at).class() != "" {
		return "", ErrExists.at(e.path, e.lineOf(at), "the node %q exists already", at)
	}
	return at, nil
}

// newIDs returns n values for unique_id that the scene does not have.
func (e *edit) newIDs(n int) (ids []string) {
	taken := make(map[string]bool, len(e.nodes))
	for _, other := range e.nodes {
		taken[other.Attrs.Get("unique_id")] = true
	}
	for len(ids) < n {
		if id := strconv.Itoa(1 + rand.IntN(1<<31-1)); !taken[id] {
			taken[id], ids = true, append(ids, id)
		}
	}
	return ids
}

// idOf returns a node's unique_id, or "".
func (e *edit) idOf(at string) string {
	for _, l := range e.stack(e.document, at).layers {
		if id := l.Attrs.Get("unique_id"); id != "" && e.modern() {
			return id
		}
	}
	return ""
}
