package project

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/godot-stagehand/godot-stagehand/internal/gdtext"
)

// own finds a node that this scene makes, and that is not its root. done is what
// is to happen to it, as in "removed".
func (e *edit) own(typed, done string) (string, error) {
	at, err := e.find(typed)
	switch {
	case err != nil:
		return "", err
	case at == ".":
		return "", ErrInvalid.at(e.path, e.lineOf(at), "the root of a scene cannot be %s", done)
	case !owned(e.byPath[at]):
		// An override of a node that is gone can go too.
		if k := e.stack(e.document, at); k.exists() {
			return "", ErrInvalid.at(e.path, e.lineOf(at), "%s comes from %s, and can only be %s there", at, k.origin(), done)
		}
	}
	return at, nil
}

// RemoveNode works out the removing of a node with those below it, their
// connections and animation tracks, and the resources that only they use.
// Properties that point at them are emptied.
func (p *Project) RemoveNode(ctx context.Context, scene, nodePath string) (*Change, error) {
	return p.editScene(ctx, scene, func(e *edit) error {
		at, err := e.own(nodePath, "removed")
		if err == nil {
			e.follow(at, "")
			e.detach(at)
		}
		return err
	})
}

// RenameNode works out the renaming of a node, and of the paths to it in its scene.
func (p *Project) RenameNode(ctx context.Context, scene, nodePath, name string) (*Change, error) {
	return p.editScene(ctx, scene, func(e *edit) error {
		at, err := e.find(nodePath)
		if e.node = at; err != nil || e.byPath[at] != nil && name == e.byPath[at].Attrs.Text("name") {
			return err
		}
		if at == "." {
			err = placed(checkName(name), e.path, e.lineOf(at))
		} else if _, err = e.own(at, "renamed"); err == nil {
			if e.node, err = e.vacancy(path.Dir(at), name); err == nil {
				err = e.checkUnique(at, name)
			}
		}
		if err == nil {
			e.follow(at, e.node)
			setText(e.byPath[at], "name", name)
		}
		return err
	})
}

// MoveNode works out the moving of a node to an index among the children of
// parent, or to the end if index is negative. Its own transform stays as it is.
func (p *Project) MoveNode(ctx context.Context, scene, nodePath, parent string, index int) (*Change, error) {
	return p.editScene(ctx, scene, func(e *edit) error {
		at, err := e.own(nodePath, "moved")
		if err != nil {
			return err
		}
		if parent, err = e.find(parent); err != nil {
			return err
		}
		if within(parent, at) {
			return ErrInvalid.at(e.path, e.lineOf(at), "%s cannot be moved into itself", at)
		}
		if e.node = at; parent != path.Dir(at) {
			if e.node, err = e.vacancy(parent, path.Base(at)); err != nil {
				return err
			}
			e.follow(at, e.node)
		}
		e.attach(e.detach(at), parent, index)
		return nil
	})
}

// CopyNode works out the copying of a node with those below it and the signals
// that they send. The copy is the last child of parent, or of the node's own
// parent if that is empty. It shares the original's resources, as in the editor.
func (p *Project) CopyNode(ctx context.Context, scene, nodePath, parent, name string) (*Change, error) {
	return p.editScene(ctx, scene, func(e *edit) error {
		at, err := e.own(nodePath, "copied")
		if err != nil {
			return err
		}
		if parent, err = e.find(cmp.Or(parent, path.Dir(at))); err != nil {
			return err
		}
		if e.node, err = e.vacancy(parent, name); err == nil {
			e.attach(e.copies(at, e.node), parent, -1)
		}
		return err
	})
}

// copies returns the sections of a copy, and adds its connections.
func (e *edit) copies(from, to string) (list []node) {
	originals, clones := e.subtree(from), map[*gdtext.Section]*gdtext.Section{}
	fresh, ids := e.newIDs(len(originals)), map[string]string{}
	m := e.newMove(e.document, moved(from, to))
	m.copying = true
	for i, n := range originals {
		clone := n.Clone()
		clones[n.Section], list = clone, append(list, node{clone, m.to(n.path)})
		if id := clone.Attrs.Get("unique_id"); id != "" && owned(clone) {
			ids[id] = fresh[i]
			setAttr(clone, "unique_id", fresh[i])
		}
		if owned(clone) && clone.Props.Get(uniqueName) == "true" {
			clone.Props.Delete(uniqueName)
			e.note(n.Line, "the copy of %s has no unique name", n.path)
		}
		if i > 0 {
			m.header(clone)
			replaceIDs(clone, ids)
		}
	}
	setText(list[0].Section, "name", path.Base(to))
	for _, r := range m.rewrites(originals) {
		if clone := clones[r.section]; clone != nil && r.problem == "" {
			clone.Props.Set(r.key, r.value, nil)
		} else {
			e.noteIn(r.file, r.line, "the copy shares this resource, and its %s is still right only for the original", r.key)
		}
	}
	for _, s := range slices.Clone(e.Sections) {
		if s.Tag == "connection" && within(s.Attrs.Text("from"), from) || s.Tag == "editable" && within(s.Attrs.Text("path"), from) {
			clone := s.Clone()
			m.header(clone)
			if replaceIDs(clone, ids); s.Tag == "connection" {
				e.addConnection(clone)
			} else {
				e.Sections = append(e.Sections, clone)
			}
		}
	}
	e.noteScripts(m, originals)
	return list
}

// replaceIDs changes the first of each path of ids in a header, which is the one of this scene's.
func replaceIDs(s *gdtext.Section, ids map[string]string) {
	for i, attr := range s.Attrs {
		if strings.HasSuffix(attr.Key, "id_path") {
			if list := texts(attr.Value); len(list) > 0 && ids[list[0]] != "" {
				s.Attrs[i].Value = strings.Replace(attr.Value, list[0], ids[list[0]], 1)
			}
		}
	}
}
