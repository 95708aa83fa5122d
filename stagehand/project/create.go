package project

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/godot-stagehand/godot-stagehand/internal/gdtext"
	"github.com/godot-stagehand/godot-stagehand/internal/suggest"
)

// create works out a new file, whose text has a %q for its UID. A file that is
// replaced keeps its UID, so that what refers to it still does.
func (p *Project) create(ctx context.Context, name, ext, text string, overwrite bool, fill func(*edit) error) (*Change, error) {
	old, err := p.look(name, ext)
	if err != nil {
		return nil, err
	}
	if old.exists && !overwrite {
		return nil, ErrExists.at(old.path, 0, "the file exists already; ask to overwrite it")
	}
	uid := p.uidOf(old.path)
	if uid == "" {
		uid = newUID()
	}
	c, err := p.editText(ctx, old, fmt.Sprintf(text, uid), func(e *edit) error {
		for _, s := range e.Sections {
			s.Line = 0 // No file has these lines.
		}
		return fill(e)
	})
	if err == nil {
		c.Destroys = old.exists
	}
	return c, err
}

// CreateScene works out a new .tscn file. If root is an instance, the scene inherits from that one.
func (p *Project) CreateScene(ctx context.Context, scene string, root NewNode, overwrite bool) (*Change, error) {
	return p.create(ctx, scene, ".tscn", "[gd_scene format=3 uid=%q]\n\n[node name=\"Root\"]\n", overwrite, func(e *edit) error {
		if e.node = "."; e.engine.Minor >= firstWithIDs {
			setAttr(e.nodes[0].Section, "unique_id", e.newIDs(1)[0])
		}
		return e.fill(e.nodes[0], root)
	})
}

// CreateResource works out a new .tres file. class may be a script's class_name.
func (p *Project) CreateResource(ctx context.Context, name, class string, properties Properties, overwrite bool) (*Change, error) {
	return p.create(ctx, name, ".tres", "[gd_resource format=3 uid=%q]\n\n[resource]\n", overwrite, func(e *edit) error {
		class, properties, err := e.concrete(class, "Resource", properties)
		if err != nil {
			return err
		}
		setText(e.Sections[0], "type", class)
		return e.setResource(e.first("resource"), properties)
	})
}

// SetResourceProperties works out a change to the resource of a .tres file or, if
// subID is not empty, to that sub-resource of a .tres or .tscn file.
func (p *Project) SetResourceProperties(ctx context.Context, name, subID string, properties Properties) (*Change, error) {
	return p.edit(ctx, name, textResources, func(e *edit) error {
		target := e.subs[subID]
		if subID == "" {
			target = e.first("resource")
		}
		if target == nil {
			return ErrInvalid.errorf("it has no sub-resource with the id %q%s", subID, suggest.Suffix(subID, slices.Sorted(maps.Keys(e.subs))))
		}
		return e.setResource(target, properties)
	})
}

func (e *edit) setResource(target *gdtext.Section, properties Properties) error {
	k := e.alone(target)
	err := e.set(k, properties)
	if _, changed := properties["script"]; changed && target.Tag == "resource" {
		class := ""
		if scripts := e.shapeOf(k).scripts; len(scripts) > 0 {
			class = scripts[0].ClassName
		}
		setText(e.Sections[0], "script_class", class)
	}
	return err
}
