package project

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"

	"github.com/godot-stagehand/godot-stagehand/internal/classes"
	"github.com/godot-stagehand/godot-stagehand/internal/gdtext"
)

// resourceCalls are the calls that name a resource. A file holds only the first two.
var resourceCalls = []string{extCall, subCall, "Resource", "preload", "load"}

// resource checks a value that is a resource of one of the wanted classes, and returns the reference to it.
func (e *edit) resource(v gdtext.Value, wanted string, holder *gdtext.Section) (gdtext.Value, error) {
	if e.document == nil {
		return e.inSettings(v)
	}
	target, err := e.linked(v, holder)
	if err != nil {
		return v, err
	}
	name, sh := subCall, e.shapeOf(e.alone(target))
	if target.Tag == extTag {
		name, sh = extCall, e.shapeOfFile(e.file(e.document, target))
	}
	// Of a file, only an ancestor of its class may be known.
	vague := target.Tag == extTag && extension(e.file(e.document, target)) != ".tres" && e.classes.Is(wanted, sh.class)
	if wanted != "" && e.known(sh) && !e.is(sh, wanted) && !vague {
		return v, ErrValue.errorf("it takes the type %s, and %.60s has the type %s", wanted, v, sh.class)
	}
	return call(name, text(target.Attrs.Text("id"))), nil
}

// linked returns the section of the resource that a value names or makes.
func (e *edit) linked(v gdtext.Value, holder *gdtext.Section) (*gdtext.Section, error) {
	if v.Kind == gdtext.Object {
		return e.addSub(v, holder)
	}
	if len(v.Items) != 1 || v.Items[0].Kind != gdtext.String && v.Items[0].Kind != gdtext.Number {
		return nil, ErrValue.errorf("%s takes one id or path, in quotes", v.Text)
	}
	switch id := v.Items[0].Text; {
	case v.Text == subCall && e.subs[id] == nil:
		return nil, ErrValue.errorf(`the file has no sub_resource %q; a new one is written Object(Class, "property": value)`, id)
	case v.Text == subCall:
		return e.subs[id], e.hoist(e.subs[id], holder)
	case v.Text == extCall && e.exts[id] != nil:
		return e.exts[id], nil
	case v.Text == extCall && !strings.ContainsAny(id, "./"):
		return nil, ErrValue.errorf("the file has no ext_resource %q; give the resource's res:// path, and one is added", id)
	default:
		return e.addExt(id)
	}
}

// existing resolves the name of a file that is to be referred to.
func (e *edit) existing(name string) (string, error) {
	res, err := e.Resolve(name)
	if err == nil && !e.has(res) {
		err = e.noFile(res)
	}
	return res, err
}

// addExt returns the ext_resource for a file, which it adds if there is none.
func (e *edit) addExt(name string) (*gdtext.Section, error) {
	res, err := e.existing(name)
	if err != nil {
		return nil, err
	}
	if e.dependsOn(res, e.path, map[string]bool{}) {
		return nil, ErrInvalid.errorf("%s is or uses %s, and a file cannot contain itself", res, e.path)
	}
	at := 1
	for i, s := range e.Sections {
		if s.Tag == extTag {
			if at = i + 1; e.file(e.document, s) == res {
				return s, nil
			}
		}
	}
	class := cmp.Or(e.shapeOfFile(res).class, "Resource")
	for _, general := range []string{"Texture2D", "AudioStream", "Material"} { // As Godot saves them.
		if e.classes.Is(class, general) {
			class = general
		}
	}
	ext := &gdtext.Section{Tag: extTag}
	setText(ext, "type", class)
	setText(ext, "uid", e.uidOf(res))
	setText(ext, "path", res)
	register(ext, e.exts, fmt.Sprint(len(e.exts)+1))
	e.Sections = slices.Insert(e.Sections, at, ext)
	return ext, nil
}

// dependsOn reports whether res is other, or uses it through any chain of files.
func (s *survey) dependsOn(res, other string, seen map[string]bool) bool {
	if res == other {
		return true
	}
	if d := s.parsed(res); d != nil && !seen[res] {
		seen[res] = true
		for _, ext := range d.exts {
			if s.dependsOn(s.file(d, ext), other, seen) {
				return true
			}
		}
	}
	return false
}

// register gives a resource an id in Godot's style.
func register(s *gdtext.Section, byID map[string]*gdtext.Section, prefix string) {
	id := ""
	for id == "" || byID[id] != nil {
		id = prefix + "_" + strings.ToLower(rand.Text()[:5])
	}
	setText(s, "id", id)
	byID[id] = s
}

// addSub makes a sub_resource of a value such as Object(CircleShape2D, "radius": 8).
func (e *edit) addSub(v gdtext.Value, holder *gdtext.Section) (*gdtext.Section, error) {
	properties := Properties{}
	for pair := range slices.Chunk(v.Items, 2) {
		properties[pair[0].Text] = pair[1]
	}
	class, properties, err := e.concrete(v.Text, "Resource", properties)
	if err != nil {
		return nil, err
	}
	sub := &gdtext.Section{Tag: subTag}
	setText(sub, "type", class)
	register(sub, e.subs, class)
	at := slices.IndexFunc(e.Sections, func(s *gdtext.Section) bool { return s == holder || s.Tag == "node" || s.Tag == "resource" })
	e.Sections = slices.Insert(e.Sections, at, sub)
	return sub, e.set(e.alone(sub), properties)
}

// hoist moves a sub_resource and those that it uses above holder, as Godot reads them in order.
func (e *edit) hoist(sub, holder *gdtext.Section) (err error) {
	if sub == holder {
		return ErrValue.errorf("a sub-resource cannot contain itself")
	}
	if holder.Tag != subTag || slices.Index(e.Sections, sub) < slices.Index(e.Sections, holder) {
		return nil
	}
	e.references(sub, func(used *gdtext.Section, _ string, _ int) {
		if used != nil && used != sub && used.Tag == subTag && err == nil {
			err = e.hoist(used, holder)
		}
	})
	e.Keep(func(s *gdtext.Section) bool { return s != sub })
	e.Sections = slices.Insert(e.Sections, slices.Index(e.Sections, holder), sub)
	return err
}

// inSettings checks an object in project.godot, which holds it in place, as it does an input event.
func (e *edit) inSettings(v gdtext.Value) (gdtext.Value, error) {
	if v.Kind != gdtext.Object || !e.classes.Is(v.Text, "InputEvent") || !e.classes.Classes[v.Text].Concrete {
		return v, ErrValue.errorf(`the only objects in settings are input events, as in Object(InputEventKey, "keycode": 32); a file is given as its path in quotes`)
	}
	sh := shape{class: v.Text}
	for pair := range slices.Chunk(v.Items, 2) {
		want, err := e.property(sh, e.properties(sh), pair[0].Text, 0)
		if pair[0].Kind = gdtext.String; err == nil {
			pair[1], err = e.fit(pair[1], classes.Property{Type: want.Type}, nil)
		}
		if err != nil {
			return v, about(pair[0].Text, err)
		}
	}
	return v, nil
}
