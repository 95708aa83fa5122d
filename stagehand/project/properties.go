package project

import (
	"cmp"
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
var dynamic = []struct {
	names   *regexp.Regexp
	classes string
}{
	{wholeName(`.*/.*`), `Animation AnimationMixer AnimationNode SceneReplicationConfig Theme TileSet TileSetSource TileMap TileMapPattern MeshLibrary
		Skeleton3D SkeletonModifier3D SkeletonModification2D SkeletonModificationStack2D SkeletonProfile Skin BoneMap PhysicalBone3D SoftBody3D
		ArrayMesh FontFile VisualShader VisualShaderNode AudioBusLayout AudioEffect AudioStream AudioStreamPlayer AudioStreamPlayer2D
		AudioStreamPlayer3D Curve Curve2D Curve3D GraphNode LabelSettings FileDialog AnimatedTexture`},
	{wholeName(`(popup/)?(item|tab)_\d+/\w+`), "ItemList PopupMenu OptionButton MenuButton TabBar TabContainer"},
	{wholeName(`surface_material_override/\d+|blend_shapes/.+`), "MeshInstance3D"},
	{wholeName(`instance_shader_parameters/.+`), "GeometryInstance3D CanvasItem"},
	{wholeName(`shader_parameter/.+`), "ShaderMaterial"},
	{wholeName(`libraries`), "AnimationMixer"},
	{wholeName(`length|blend_times|playback/play`), "AnimationPlayer"},
	{wholeName(`transitions|graph_offset|node_connections`), "AnimationNode"},
	{wholeName(`auto_calculate_length_and_angle|length|bone_angle`), "Bone2D"},
	{wholeName(`data|baked_meshes`), "GridMap"},
	{wholeName(`pattern_\d+`), "TileSet"},
	{wholeName(`format`), "TileMap"},
	{wholeName(`default_(base_scale|font|font_size)|mode|\w+_count`), "Theme VisualShader Skin SkeletonModificationStack2D"},
}

func wholeName(pattern string) *regexp.Regexp { return regexp.MustCompile(`^(?:` + pattern + `)$`) }

// mayList reports whether an object may have a property that it lists only when it runs.
func (s *survey) mayList(sh shape, name string) bool {
	for _, c := range sh.scripts {
		if slices.Contains(c.Funcs, "_set") || slices.Contains(c.Funcs, "_get_property_list") || strings.HasPrefix(name, "theme_override_") {
			return true
		}
	}
	for _, group := range dynamic {
		if group.names.MatchString(name) && s.classes.Is(sh.class, strings.Fields(group.classes)...) {
			return true
		}
	}
	return false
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
	case e.mayList(sh, name):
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
		if problem := e.misfit(e.shapeOf(k)); problem != "" {
			return ErrValue.at(e.path, target.Line, "%s", problem)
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
	e.dropReplaced(target, sh.class, name)
	if given == nil && old != nil {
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
	target.Props.Set(name, v.String(), func(key string) bool { return order(name, key) < 0 })
	if want.Type != "" && target.Tag == "node" {
		listNodePath(target, name, e.holdsNodes(want) && v.Kind != gdtext.Null)
	}
	e.putLast(target, sh.class, name)
	return nil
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
