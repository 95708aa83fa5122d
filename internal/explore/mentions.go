package explore

import (
	"regexp"
	"slices"
	"strings"

	"github.com/godot-stagehand/godot-stagehand/internal/projectfs"
)

// Mentions is the input that scripts read without an action of the project's own.
type Mentions struct {
	// Actions are the engine's built-in ones, and Keys are as in KEY_PAGEUP, without the prefix.
	Actions, Keys []string
	Mouse         bool
}

var mention = regexp.MustCompile(`["'](ui_\w+)|\b(?:KEY_|Key\.)(\w+)|InputEventKey|InputEventMouse|InputEventScreenTouch|_mouse_position|MousePosition`)

// Mentioned reads a project's scripts, and the scenes that may hold some.
func Mentioned(dir string, list []projectfs.File) (all Mentions, _ error) {
	list = slices.DeleteFunc(slices.Clone(list), func(f projectfs.File) bool {
		return f.Ignored || strings.HasPrefix(f.Path, "addons/stagehand/") || !slices.Contains([]string{".gd", ".cs", ".tscn"}, f.Ext())
	})
	each, err := projectfs.Memo(dir, "mentions-2", list, func(_ projectfs.File, data []byte) (m Mentions) {
		for _, match := range mention.FindAllStringSubmatch(string(data), -1) {
			switch {
			case match[1] != "":
				m.Actions = append(m.Actions, match[1])
			case match[2] != "":
				m.Keys = append(m.Keys, match[2])
			case match[0] == "InputEventKey": // It may be waiting for any key.
				m.Keys = append(m.Keys, "K")
			default:
				m.Mouse = true
			}
		}
		return m
	})
	for _, m := range each {
		all = Mentions{append(all.Actions, m.Actions...), append(all.Keys, m.Keys...), all.Mouse || m.Mouse}
	}
	slices.Sort(all.Actions)
	slices.Sort(all.Keys)
	all.Actions, all.Keys = slices.Compact(all.Actions), slices.Compact(all.Keys)
	return all, err
}
