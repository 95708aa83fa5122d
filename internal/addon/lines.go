package addon

import (
	"errors"
	"fmt"
	"slices"
)

const (
	autoloadName   = "StagehandServer"
	autoloadScript = "autoload/stagehand_server.gd"
	autoloadPath   = "res://" + Folder + "/" + autoloadScript
	autoloadValue  = `"*` + autoloadPath + `"`
	pluginItem     = `"res://` + Folder + "/" + manifest + `"`
)

// An addition says how much setup had to add to project.godot for one setting. Zero is nothing.
type addition int

const (
	addedItem addition = iota + 1
	addedKey
	addedSection
)

// lines records setup's changes to project.godot.
type lines struct {
	Autoload addition `json:"autoload"`
	Plugin   addition `json:"plugin"`
	// FormerAutoload is the value that force replaced.
	FormerAutoload string `json:"former_autoload,omitempty"`
}

// autoload finds our autoload, under any name. The editor may have rewritten its path as a UID.
func (c config) autoload(uid string) (line, bool) {
	return c.last(func(l line) bool {
		return l.section == "autoload" && len(l.value) == 1 && slices.ContainsFunc([]string{autoloadPath, uid}, func(target string) bool {
			return target != "" && (c.at(l.value[0]) == `"*`+target+`"` || c.at(l.value[0]) == `"`+target+`"`)
		})
	})
}

// plugins returns the list of enabled plugins, and the index of ours among its tokens or -1.
func (c config) plugins() (list line, ours int, ok bool) {
	list, ok = c.find("editor_plugins", "enabled")
	return list, slices.IndexFunc(list.value, func(t span) bool { return c.at(t) == pluginItem }), ok
}

func (c config) hasPlugin() bool {
	_, ours, _ := c.plugins()
	return ours >= 0
}

// register adds the autoload and the plugin where they are missing, and notes that in done.
func (c config) register(done *lines, uid string, force bool) (config, error) {
	var added addition
	if _, ok := c.autoload(uid); !ok {
		if other, taken := c.find("autoload", autoloadName); taken && len(other.value) > 0 {
			value := span{other.value[0].start, other.value[len(other.value)-1].end}
			if !force {
				return c, fmt.Errorf("the project has another autoload named %s (%s): rename it, or use --force to replace it", autoloadName, c.at(value))
			}
			done.FormerAutoload, c = c.at(value), c.replace(value, autoloadValue)
		} else {
			c, added = c.add("autoload", autoloadName+"="+autoloadValue)
			done.Autoload = max(done.Autoload, added)
		}
	}
	switch list, ours, ok := c.plugins(); {
	case ours >= 0:
		return c.checked(uid)
	case !ok:
		c, added = c.add("editor_plugins", "enabled=PackedStringArray("+pluginItem+")")
	case len(list.value) < 2 || !slices.Contains([]string{")", "]"}, c.at(list.value[len(list.value)-1])):
		return c, errors.New("editor_plugins/enabled in project.godot is not a list: repair that line")
	default:
		last, item := list.value[len(list.value)-2], pluginItem
		switch c[last.start] {
		case '"':
			item = ", " + item
		case ',':
			last.end, item = last.start, ", "+item
		}
		c, added = c.replace(span{last.end, last.end}, item), addedItem
	}
	done.Plugin = max(done.Plugin, added)
	return c.checked(uid)
}

// checked fails if our lines would not be read, as inside a bracket that is never closed.
func (c config) checked(uid string) (config, error) {
	if _, ok := c.autoload(uid); !ok || !c.hasPlugin() {
		return c, errors.New("project.godot has a bracket or a quote that is never closed: repair it")
	}
	return c, nil
}

// unregister is the inverse of register.
func (c config) unregister(done lines, uid string) config {
	if list, i, _ := c.plugins(); i > 0 && i+1 < len(list.value) && done.Plugin != 0 {
		switch tokens := list.value; {
		case c.at(tokens[i-1]) == "," && i > 1:
			c = c.replace(span{tokens[i-1].start, tokens[i].end}, "")
		case c.at(tokens[i+1]) == "," && i+2 < len(tokens):
			c = c.replace(span{tokens[i].start, tokens[i+2].start}, "")
		case done.Plugin == addedItem:
			c = c.replace(tokens[i], "")
		default:
			c = c.drop(list, done.Plugin)
		}
	}
	if l, ok := c.autoload(uid); ok && done.FormerAutoload != "" {
		c = c.replace(l.value[0], done.FormerAutoload)
	} else if ok && done.Autoload != 0 {
		c = c.drop(l, done.Autoload)
	}
	return c
}
