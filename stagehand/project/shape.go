package project

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/godot-stagehand/godot-stagehand/internal/classes"
	"github.com/godot-stagehand/godot-stagehand/internal/gdscript"
	"github.com/godot-stagehand/godot-stagehand/internal/gdtext"
)

// A script is one of a chain of scripts that extend each other.
type script struct {
	*gdscript.Outline
	// file holds it, below the line offset if it is built in.
	file   string
	offset int
}

// A shape is what is known of an object's members.
type shape struct {
	// class is the engine's class, or "" if that is not known.
	class string
	// scripts has the object's own first.
	scripts []script
	// unread names a file that may add members, and cannot be read.
	unread string
}

// shapeOf needs no classes from the engine.
func (s *survey) shapeOf(k stack) shape {
	sh := shape{class: k.class(), unread: k.hidden}
	if d, value := k.get("script"); d != nil {
		if target := d.target(value); target != nil && target.Tag == extTag {
			res := s.file(d, target)
			s.extend(&sh, script{s.outline(res), res, 0})
		} else if target != nil && target.Props.Find("script/source") != nil {
			source := target.Props.Find("script/source")
			key := d.path + "::" + target.Attrs.Text("id")
			if s.outlines[key] == nil {
				s.outlines[key] = new(gdscript.ReadOutline(gdtext.Unquote(source.Value)))
			}
			s.extend(&sh, script{s.outlines[key], d.path, source.Line - 1})
		}
	}
	return sh
}

// extend adds a script to a shape, and those that it extends.
func (s *survey) extend(sh *shape, next script) {
	for next.Outline != nil && len(sh.scripts) < maxNesting {
		sh.scripts = append(sh.scripts, next)
		res := ""
		if next.ExtendsFile {
			res = s.located(next.file, next.Extends)
		} else if next.Extends != "" && (s.classes == nil || s.classes.Classes[next.Extends] == nil) {
			res = cmp.Or(s.global(next.Extends), next.Extends)
		} else {
			return
		}
		next = script{s.outline(res), res, 0}
	}
	sh.unread = next.file
}

// base returns the engine's class that the scripts extend, or "".
func (sh shape) base() string {
	if len(sh.scripts) == 0 || sh.unread != "" {
		return ""
	}
	return cmp.Or(sh.scripts[len(sh.scripts)-1].Extends, "RefCounted")
}

// misfit says if an object's script is known to extend a class that the object is not.
func (s *survey) misfit(sh shape) string {
	if !s.known(sh) || sh.base() == "" || s.classes.Is(sh.class, sh.base()) {
		return ""
	}
	return fmt.Sprintf("%s extends %s, so it cannot be the script of a %s", sh.scripts[0].file, sh.base(), sh.class)
}

// declarer returns the script that has a variable, or "".
func (sh shape) declarer(name string) string {
	for _, c := range sh.scripts {
		if slices.ContainsFunc(c.Vars, func(v gdscript.Var) bool { return v.Name == name }) {
			return c.file
		}
	}
	return ""
}

// named returns the shape of a class of the engine's, or of one that a script names.
func (s *survey) named(class string) (sh shape) {
	if s.classes.Classes[class] != nil {
		return shape{class: class}
	}
	if res := s.global(class); res != "" {
		s.extend(&sh, script{s.outline(res), res, 0})
		sh.class = sh.base()
	}
	return sh
}

// is reports whether an object of this shape is one of a list such as "A,B,-C".
func (s *survey) is(sh shape, wanted string) bool {
	for name := range strings.SplitSeq(wanted, ",") {
		if s.classes.Is(sh.class, name) || slices.ContainsFunc(sh.scripts, func(c script) bool { return c.ClassName == name }) {
			return true
		}
	}
	return false
}

// classNames lists the classes that extend base and can be made.
func (s *survey) classNames(base string) []string {
	names := slices.Concat(slices.Sorted(maps.Keys(s.classes.Classes)), slices.Sorted(maps.Keys(s.globalClasses())))
	return slices.DeleteFunc(names, func(name string) bool {
		class := s.named(name).class
		return !s.classes.Is(class, base) || !s.classes.Classes[class].Concrete
	})
}

var (
	scriptProperty  = classes.Property{Name: "script", Type: "Object", Of: "Script"}
	vector2Property = classes.Property{Type: "Vector2"}
)

// properties lists what a file can set, in the order in which Godot saves it.
func (s *survey) properties(sh shape) (list []classes.Property) {
	for _, class := range slices.Backward(s.classes.Lineage(sh.class)) {
		list = append(list, s.classes.Classes[class].Properties...)
	}
	list = append(list, scriptProperty)
	for _, c := range slices.Backward(sh.scripts) {
		for _, v := range c.Vars {
			if v.Exported {
				property := s.typed(v.Type)
				if property.Name = v.Name; slices.Contains(c.Enums, v.Type) {
					property.Type = "int"
				}
				list = append(list, property)
			}
		}
	}
	return list
}

// typed describes a type as a script spells it.
func (s *survey) typed(name string) classes.Property {
	if container, of, generic := strings.Cut(strings.TrimSuffix(name, "]"), "["); generic {
		return classes.Property{Type: container, Of: of}
	}
	if _, built := constructors[name]; built || slices.Contains(plainTypes, name) {
		return classes.Property{Type: name}
	}
	if first, _, _ := strings.Cut(name, ","); first != "" && s.named(first).class != "" {
		return classes.Property{Type: "Object", Of: name}
	}
	return classes.Property{}
}

// holdsNodes reports whether a property's value is nodes, which a file gives as paths.
func (s *survey) holdsNodes(property classes.Property) bool {
	return slices.ContainsFunc(strings.Split(property.Of, ","), func(name string) bool {
		return name != "" && s.typed(name).Type == "Object" && s.is(s.named(name), "Node")
	})
}

// members lists an object's signals and methods.
func (s *survey) members(sh shape) (signals, methods []string) {
	for _, c := range sh.scripts {
		signals, methods = append(signals, c.Signals...), append(methods, c.Funcs...)
	}
	for _, class := range s.classes.Lineage(sh.class) {
		signals, methods = append(signals, s.classes.Classes[class].Signals...), append(methods, s.classes.Classes[class].Methods...)
	}
	return signals, methods
}

// arity returns the least and the most arguments of a method or a signal, with -1 for no limit.
func (s *survey) arity(sh shape, name string, isSignal bool) [2]int {
	for _, c := range sh.scripts {
		if count, ok := c.Takes[name]; ok {
			return count
		}
	}
	for _, class := range s.classes.Lineage(sh.class) {
		if count, ok := s.classes.Classes[class].Emits[name]; ok && isSignal {
			return [2]int{count, count}
		} else if count, ok := s.classes.Classes[class].Takes[name]; ok && !isSignal {
			return count
		}
	}
	return [2]int{0, -1}
}

// known reports whether every member of the shape is.
func (s *survey) known(sh shape) bool { return sh.unread == "" && s.classes.Classes[sh.class] != nil }

// fileTypes are the classes of the files whose extension tells it.
var fileTypes = map[string]string{
	".gd": "Script", ".cs": "Script", ".gdshader": "Shader", ".gdshaderinc": "ShaderInclude", ".json": "JSON",
	".tscn": "PackedScene", ".scn": "PackedScene", ".glb": "PackedScene", ".gltf": "PackedScene", ".fbx": "PackedScene", ".blend": "PackedScene", ".dae": "PackedScene",
	".png": "Texture2D", ".jpg": "Texture2D", ".jpeg": "Texture2D", ".webp": "Texture2D", ".svg": "Texture2D", ".hdr": "Texture2D", ".exr": "Texture2D",
	".wav": "AudioStreamWAV", ".ogg": "AudioStreamOggVorbis", ".mp3": "AudioStreamMP3", ".ttf": "FontFile", ".otf": "FontFile", ".woff2": "FontFile",
}

// shapeOfFile returns the shape of the resource that a file holds.
func (s *survey) shapeOfFile(res string) shape {
	if extension(res) == ".tres" {
		if d := s.parsed(res); d != nil {
			return s.shapeOf(d.alone(d.first("resource")))
		}
	}
	if extension(res) == ".tscn" {
		return shape{class: "PackedScene"}
	}
	return shape{class: cmp.Or(s.fact(res, ownType), fileTypes[extension(res)])}
}
