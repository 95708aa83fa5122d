package project

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/godot-stagehand/godot-stagehand/internal/classes"
	"github.com/godot-stagehand/godot-stagehand/internal/gdtext"
	"github.com/godot-stagehand/godot-stagehand/internal/suggest"
)

// dynamic gives the properties that a class has only once others are set, so that no list has them.
var dynamic = map[string]*regexp.Regexp{}

func init() {
	for pattern, names := range map[string]string{
		`.*/.*`: `Animation AnimationMixer AnimationNode SceneReplicationConfig Theme TileSet TileSetSource TileMap TileMapPattern MeshLibrary
			Skeleton3D SkeletonModifier3D SkeletonModification2D SkeletonModificationStack2D SkeletonProfile Skin BoneMap PhysicalBone3D SoftBody3D
			ArrayMesh FontFile VisualShader VisualShaderNode AudioBusLayout AudioEffect AudioStream AudioStreamPlayer AudioStreamPlayer2D
			AudioStreamPlayer3D Curve Curve2D Curve3D GraphNode LabelSettings FileDialog AnimatedTexture`,
		`(popup/)?(item|tab)_\d+/\w+`:                        "ItemList PopupMenu OptionButton MenuButton TabBar TabContainer",
		`surface_material_override/\d+|blend_shapes/.+`:      "MeshInstance3D",
		`instance_shader_parameters/.+`:                      "GeometryInstance3D CanvasItem",
		`shader_parameter/.+`:                                "ShaderMaterial",
		`libraries`:                                          "AnimationMixer",
		`length|blend_times|playback/play`:                   "AnimationPlayer",
		`transitions|graph_offset|node_connections`:          "AnimationNode",
		`auto_calculate_length_and_angle|length|bone_angle`:  "Bone2D",
		`data|baked_meshes`:                                  "GridMap",
		`pattern_\d+`:                                        "TileSet",
		`format`:                                             "TileMap",
		`default_(base_scale|font|font_size)|mode|\w+_count`: "Theme VisualShader Skin SkeletonModificationStack2D",
	} {
		for name := range strings.FieldsSeq(names) {
			whole := pattern
			if other := dynamic[name]; other != nil {
				whole += "|" + other.String()
			}
			dynamic[name] = regexp.MustCompile(`^(?:` + whole + `)$`)
		}
	}
}

var metadata = regexp.MustCompile(`^metadata/[\pL_][\pL\d_]*$`)

// property finds what a name stands for in a shape whose properties are list.
func (e *edit) property(sh shape, list []classes.Property, name string, line int) (classes.Property, error) {
	if i := slices.IndexFunc(list, func(p classes.Property) bool { return p.Name == name }); i >= 0 {
		return list[i], nil
	}
	anything := classes.Property{Name: name}
	switch {
	case name == "" || strings.ContainsFunc(name, func(r rune) bool { return r < ' ' }):
		return anything, ErrNoProperty.errorf("%q cannot be the name of a property", name)
	case metadata.MatchString(name):
		return anything, nil
	case !e.known(sh):
		e.note(line, "%s was not checked, as the properties of %s cannot be known", name, cmp.Or(sh.unread, sh.class))
		return anything, nil
	case slices.ContainsFunc(sh.scripts, func(c script) bool {
		return slices.Contains(c.Funcs, "_set") || slices.Contains(c.Funcs, "_get_property_list")
	}),
		len(sh.scripts) > 0 && strings.HasPrefix(name, "theme_override_"),
		slices.ContainsFunc(e.classes.Lineage(sh.class), func(class string) bool { return dynamic[class] != nil && dynamic[class].MatchString(name) }):
		if strings.HasPrefix(name, "surface_material_override/") {
			return classes.Property{Name: name, Type: "Object", Of: "Material"}, nil
		}
		e.note(line, "%s was not checked, as it is a property that the object lists only when it runs", name)
		return anything, nil
	}
	if file := sh.declarer(name); file != "" {
		return anything, ErrNoProperty.errorf("%s is a variable of %s without @export, so a file does not keep it", name, file)
	}
	names := make([]string, len(list))
	for i, p := range list {
		names[i] = p.Name
	}
	return anything, ErrNoProperty.errorf("%s has no property %q%s", sh.class, name, suggest.Suffix(name, names))
}

var digits = regexp.MustCompile(`\d+`)

// saveOrder compares names as Godot orders them in a file, where the order
// matters: a range comes before its value, and a script before its variables.
func saveOrder(list []classes.Property) func(a, b string) int {
	ranks := map[string]int{}
	for i, p := range slices.Backward(list) {
		ranks[p.Name] = 2 * i
	}
	rank := func(name string) int {
		if rank, listed := ranks[name]; listed {
			return rank
		} else if strings.HasPrefix(name, "metadata/") {
			return 2 * len(list)
		}
		return ranks["script"] - 1
	}
	// Among the unlisted, an item's type comes first, and item 2 before item 10.
	natural := func(name string) string {
		return digits.ReplaceAllStringFunc(strings.TrimSuffix(name, "type"), func(n string) string { return fmt.Sprintf("%010s", n) })
	}
	return func(a, b string) int {
		if order := cmp.Compare(rank(a), rank(b)); order != 0 {
			return order
		}
		return cmp.Compare(natural(a), natural(b))
	}
}

// set checks properties, and writes them to the first layer of k.
func (e *edit) set(k stack, properties Properties) error {
	target := k.layers[0].Section
	if value, ok := properties["script"]; ok { // It decides which of the others exist.
		if err := e.setOne(target, e.shapeOf(k), e.properties(e.shapeOf(k)), "script", value); err != nil {
			return err
		}
		if sh := e.shapeOf(k); sh.base() != "" && e.known(sh) && !e.classes.Is(sh.class, sh.base()) {
			return ErrValue.at(e.path, target.Line, "%s extends %s, so it cannot be the script of a %s", sh.scripts[0].file, sh.base(), sh.class)
		}
	}
	sh := e.shapeOf(k)
	list := e.properties(sh)
	for _, name := range slices.SortedFunc(maps.Keys(properties), saveOrder(list)) {
		if name == "script" {
			continue
		}
		offsets, err := e.asOffsets(k, name, properties[name])
		if err != nil {
			return placed(about(name, err), e.path, target.Line)
		} else if offsets != nil {
			err = e.set(k, offsets)
		} else {
			err = e.setOne(target, sh, list, name, properties[name])
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (e *edit) setOne(target *gdtext.Section, sh shape, list []classes.Property, name string, given any) error {
	line, old := target.Line, target.Props.Find(name)
	if old != nil {
		line = old.Line
	}
	if given != nil && e.isGlobal(sh.class, name) {
		return ErrInvalid.at(e.path, line, "a file cannot hold %s, as a node has no parent while it is loaded; set %s", name, strings.TrimPrefix(name, "global_"))
	}
	if e.dropReplaced(target, sh.class, name); given == nil && old != nil {
		target.Props.Delete(name)
		listNodePath(target, name, false)
		return nil
	}
	if target.Tag == "node" && (name == "name" || name == "owner") {
		return ErrInvalid.at(e.path, line, "%s is not set as a property; rename or move the node", name)
	}
	want, err := e.property(sh, list, name, line)
	if err != nil && old != nil { // Another version of the engine may have saved it.
		e.note(line, "%s, though the file has it", err)
		err = nil
	}
	if err != nil || given == nil {
		return placed(err, e.path, line)
	}
	v, err := e.value(given, want, target)
	if err != nil {
		return placed(about(name, err), e.path, line)
	}
	order := saveOrder(list)
	if target.Props.Set(name, v.String(), func(key string) bool { return order(name, key) < 0 }); want.Type != "" && target.Tag == "node" {
		listNodePath(target, name, e.holdsNodes(want) && v.Kind != gdtext.Null)
	}
	e.putLast(target, sh.class, name)
	return nil
}

// value reads and checks what a caller gave.
func (e *edit) value(given any, want classes.Property, holder *gdtext.Section) (v gdtext.Value, err error) {
	v, parsed := given.(gdtext.Value)
	if !parsed {
		if v, err = readValue(given, want); err != nil {
			return v, err
		}
	}
	return e.fit(v, want, holder)
}

// about says which property an error is about.
func about(name string, err error) error {
	if own, ok := errors.AsType[*Error](err); ok {
		if own.File != "" && own.Line == 0 && own.Kind != ErrValue && own.Kind != ErrNoProperty {
			own.Message = own.Problem.String()
		}
		own.Problem = Problem{Message: name + ": " + own.Message}
	}
	return err
}

// listNodePath keeps node_paths, which names the properties whose paths Godot turns into nodes.
func listNodePath(n *gdtext.Section, name string, listed bool) {
	names := texts(n.Attrs.Get("node_paths"))
	if slices.Contains(names, name) == listed {
		return
	}
	if names = slices.DeleteFunc(names, func(other string) bool { return other == name }); listed {
		names = append(names, name)
	}
	setAttr(n, "node_paths", textList(call("PackedStringArray"), names))
}

// textList writes an array of texts, or nothing if there are none.
func textList(array gdtext.Value, list []string) string {
	if len(list) == 0 {
		return ""
	}
	for _, item := range list {
		array.Items = append(array.Items, text(item))
	}
	return array.String()
}

// fit checks a value, gives it the wanted type, and adds the resources that it needs before holder.
func (e *edit) fit(v gdtext.Value, want classes.Property, holder *gdtext.Section) (_ gdtext.Value, err error) {
	if want.Type == "Object" && e.holdsNodes(want) && v.Kind != gdtext.Null {
		want = classes.Property{Type: "NodePath"}
	}
	if v = converted(v, want.Type); want.Type == "Object" && v.Kind == gdtext.String {
		v = call(extCall, v)
	}
	got := typeOf(v)
	if v.Kind == gdtext.Object || slices.Contains(resourceCalls, got) {
		got = "Object"
	}
	if want.Type == "Array" && want.Of == "" && strings.HasPrefix(got, "Packed") { // The engine converts it.
		want.Type = got
	}
	if want.Type != "" && got != want.Type && (want.Type != "float" || got != "int") && (want.Type != "Object" || got != "null") {
		return v, ErrValue.errorf("it takes the type %s, and %.40s has the type %s%s", cmp.Or(map[bool]string{true: want.Of}[want.Type == "Object"], want.Type), v, got, example(want))
	}
	if err := checkLimits(v, want); err != nil {
		return v, err
	}
	switch {
	case got == "Object":
		return e.resource(v, want.Of, holder)
	case got == "int":
		if _, ok := whole(v); !ok {
			return v, ErrValue.errorf("%.40s does not fit in 64 bits", v)
		}
	case v.Kind == gdtext.Call && (got == "Array" || got == "Dictionary"):
		return e.typedContainer(v, want, holder)
	case v.Kind == gdtext.Call:
		return checkCall(v)
	}
	types := []string{want.Of}
	if v.Kind == gdtext.Dictionary {
		types = strings.Split(want.Of, ",")
	}
	for i := 0; i < len(v.Items) && err == nil; i++ {
		v.Items[i], err = e.fit(v.Items[i], e.typed(types[i%len(types)]), holder)
	}
	return v, err
}

// typedContainer checks a value such as Array[int]([1]).
func (e *edit) typedContainer(v gdtext.Value, want classes.Property, holder *gdtext.Section) (_ gdtext.Value, err error) {
	if len(v.Items) != 1 || v.Items[0].Kind == gdtext.Call || len(v.Types) != map[string]int{"Array": 1, "Dictionary": 2}[v.Text] {
		return v, ErrValue.errorf(`a typed container is written Array[int]([1]) or Dictionary[String, int]({"a": 1})`)
	}
	names := make([]string, len(v.Types))
	for i, t := range v.Types {
		if t.Kind == gdtext.Call {
			v.Types[i], err = e.fit(t, scriptProperty, holder)
		} else if names[i] = t.Text; t.Text != "Variant" && e.typed(t.Text).Type == "" {
			err = ErrValue.errorf("there is no type %s", t.Text)
		}
		if err != nil {
			return v, err
		}
	}
	v.Items[0], err = e.fit(v.Items[0], classes.Property{Type: v.Text, Of: cmp.Or(want.Of, strings.Join(names, ","))}, holder)
	return v, err
}
