package project

import (
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"

	"github.com/godot-stagehand/godot-stagehand/internal/gdtext"
	"github.com/godot-stagehand/godot-stagehand/internal/suggest"
)

// maxNotes bounds the notes of a change.
const maxNotes = 50

// An edit is a document on its way to a [Change]. Without a document, it can
// still check values, as for project.godot.
type edit struct {
	*survey
	*document
	// used holds the resources that something referred to before the edit.
	used  map[*gdtext.Section]bool
	notes []Problem
	// node becomes [Change.Node].
	node string
}

// edit reads a file, and lets change work on it.
func (p *Project) edit(ctx context.Context, name string, extensions []string, change func(*edit) error) (*Change, error) {
	old, err := p.read(name, extensions...)
	if err != nil {
		return nil, err
	}
	return p.editText(ctx, old, old.text, change)
}

func (p *Project) editScene(ctx context.Context, name string, change func(*edit) error) (*Change, error) {
	return p.edit(ctx, name, []string{".tscn"}, change)
}

// editText works out the change from old to what change makes of text.
func (p *Project) editText(ctx context.Context, old source, text string, change func(*edit) error) (*Change, error) {
	d, err := parseDocument(source{old.path, text, true})
	if err != nil {
		return nil, err
	}
	e := &edit{survey: p.survey(), document: d, used: map[*gdtext.Section]bool{}}
	if err := e.askEngine(ctx); err != nil {
		return nil, err
	}
	e.documents[d.path] = d
	if d.hasBOM() {
		e.note(1, bomProblem)
	}
	for _, s := range d.Sections {
		d.references(s, func(resource *gdtext.Section, _ string, _ int) { e.used[resource] = true })
	}
	before := len(d.exts) + len(d.subs)
	if err := change(e); err != nil {
		return nil, placed(err, d.path, 0)
	}
	e.dropUnused()
	e.countLoadSteps(before)
	c, err := p.change(old, d.Bytes())
	if err == nil {
		c.Node, c.Notes = e.node, e.notes
	}
	return c, err
}

func (e *edit) note(line int, format string, args ...any) {
	file := settingsFile
	if e.document != nil {
		file = e.path
	}
	e.noteIn(file, line, format, args...)
}

func (e *edit) noteIn(file string, line int, format string, args ...any) {
	switch note := (Problem{file, line, fmt.Sprintf(format, args...)}); {
	case len(e.notes) == maxNotes:
		e.notes = append(e.notes, Problem{Message: "there are more notes, which are left out"})
	case len(e.notes) < maxNotes && !slices.Contains(e.notes, note):
		e.notes = append(e.notes, note)
	}
}

// dropUnused removes the resources that the edit has left unused. One pass from
// the end is enough, as a section refers only to those above it.
func (e *edit) dropUnused() {
	needed, dropped := make(map[*gdtext.Section]bool, len(e.used)), map[*gdtext.Section]bool{}
	for _, s := range slices.Backward(e.Sections) {
		if e.used[s] && !needed[s] {
			dropped[s] = true
		} else {
			e.references(s, func(resource *gdtext.Section, _ string, _ int) { needed[resource] = true })
		}
	}
	if len(dropped) > 0 {
		e.Keep(func(s *gdtext.Section) bool { return !dropped[s] || needed[s] })
	}
}

// countLoadSteps keeps the header's count, which Godot 4.6 no longer writes.
func (e *edit) countLoadSteps(before int) {
	header, now := e.Sections[0], 0
	for _, s := range e.Sections {
		if s.Tag == extTag || s.Tag == subTag {
			now++
		}
	}
	switch counted := header.Attrs.Find("load_steps") != nil; {
	case now == before:
	case now == 0:
		setAttr(header, "load_steps", "")
	case counted || before == 0 && !e.modern():
		setAttr(header, "load_steps", strconv.Itoa(now+1))
	}
}

// firstWithIDs is the Godot 4 release that gave nodes a unique_id.
const firstWithIDs = 6

// modern reports whether the file is written as Godot 4.6 writes it.
func (e *edit) modern() bool {
	if len(e.nodes) == 0 {
		return e.engine.Minor >= firstWithIDs
	}
	return e.nodes[0].Attrs.Find("unique_id") != nil
}

// attrOrder is the order of a header's attributes.
var attrOrder = []string{
	"name", "type", "script_class", "load_steps", "format", "uid", "path", "id", "parent", "parent_id_path", "owner", "index", "unique_id",
	"node_paths", "groups", "instance_placeholder", "instance", "signal", "from", "to", "method", "flags", "binds",
}

// setAttr sets an attribute of a header, or removes it if value is empty.
func setAttr(s *gdtext.Section, key, value string) {
	if value == "" {
		s.Attrs.Delete(key)
		return
	}
	s.Attrs.Set(key, value, func(other string) bool { return slices.Index(attrOrder, other) > slices.Index(attrOrder, key) })
}

func setText(s *gdtext.Section, key, text string) {
	if text == "" {
		s.Attrs.Delete(key)
	} else if s.Attrs.Text(key) != text {
		setAttr(s, key, gdtext.Quote(text))
	}
}

var identifier = regexp.MustCompile(`^[\pL_][\pL\d_]*$`)

// concrete checks that an object of a class can be made, and that it is a base.
// For a script's class_name it returns the engine's class, and adds the script to the properties.
func (e *edit) concrete(name, base string, properties Properties) (string, Properties, error) {
	switch sh := e.named(name); {
	case sh.class == "" && identifier.MatchString(name) && len(e.paths(".gdextension")) > 0:
		e.note(0, "the class %s was not checked: the engine does not have it, and an extension may", name)
		return name, properties, nil
	case sh.class == "":
		return "", nil, ErrInvalid.errorf("there is no class %q%s", name, suggest.Suffix(name, e.classNames(base)))
	case !e.classes.Is(sh.class, base):
		return "", nil, ErrInvalid.errorf("%s is not a %s", name, base)
	case !e.classes.Classes[sh.class].Concrete:
		return "", nil, ErrInvalid.errorf("%s is abstract%s", name, suggest.Suffix(name, e.classNames(sh.class)))
	case len(sh.scripts) > 0 && properties["script"] == nil:
		return sh.class, withScript(properties, sh.scripts[0].file), nil
	default:
		return sh.class, properties, nil
	}
}

func withScript(properties Properties, name string) Properties {
	if name == "" {
		return properties
	}
	all := Properties{}
	maps.Copy(all, properties)
	all["script"] = call("Resource", text(name))
	return all
}
