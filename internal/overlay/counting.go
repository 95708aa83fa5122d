package overlay

import (
	"fmt"
	"strings"

	"github.com/godot-stagehand/godot-stagehand/internal/cover"
	"github.com/godot-stagehand/godot-stagehand/internal/files"
	"github.com/godot-stagehand/godot-stagehand/internal/gdscript"
	"github.com/godot-stagehand/godot-stagehand/internal/projectfs"
)

const coverShim = "cover"

// counting says which scripts get counters, and the number of each one's first.
type counting struct {
	shim    string
	scripts []cover.Script
	first   map[string]int
	total   int
}

func planCounting(dir string, list []projectfs.File, agent string) (counting, error) {
	c := counting{shim: preload(agent, coverShim), first: map[string]int{}}
	learned, err := projectfs.Memo(dir, fmt.Sprint("counters-", format), list, func(file projectfs.File, data []byte) cover.Script {
		_, counters := instrument(file, string(data), "", 0)
		return cover.Script{Path: file.Path, Digest: files.Digest(data), Counters: counters}
	})
	for i, script := range learned {
		if len(script.Counters) > 0 && !list[i].Ignored && !strings.HasPrefix(script.Path, addonFolder) {
			c.scripts, c.first[script.Path] = append(c.scripts, script), c.total
			c.total += len(script.Counters)
		}
	}
	return c, err
}

func (c counting) apply(file projectfs.File, source string) string {
	if first, counted := c.first[file.Path]; counted {
		source, _ = instrument(file, source, c.shim, first)
	}
	return source
}

func instrument(file projectfs.File, source, shim string, first int) (string, []gdscript.Counter) {
	if file.Ext() == ".gd" {
		return gdscript.Instrument(source, shim, first)
	}
	return gdscript.InstrumentScene(source, shim, first)
}
