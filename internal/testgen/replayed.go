package testgen

import (
	"fmt"
	"path"
	"path/filepath"

	"github.com/godot-stagehand/godot-stagehand/internal/gametime"
	"github.com/godot-stagehand/godot-stagehand/internal/recording"
	"github.com/godot-stagehand/godot-stagehand/stagehand"
)

// cut writes the events of a gesture to a recording of its own, and returns its path in the test's folder.
func (d *draft) cut(g *gesture) string {
	d.segments++
	part := &recording.File{Header: d.file.Header}
	part.Frames = recording.Int(min(g.to, int(d.file.Frames)) - g.from + 1)
	part.CutShort = d.file.CutShort && g.to >= int(d.file.Frames)
	part.Duration, part.NoState = recording.Int(gametime.Rounded(int(part.Frames)).Milliseconds()), "it has not been played yet"
	for _, e := range d.file.Events {
		if e.Frame -= recording.Int(g.from - 1); e.Frame >= 1 && e.Frame <= part.Frames {
			e.Time = recording.Int(gametime.Rounded(int(e.Frame) - 1).Milliseconds())
			part.Events = append(part.Events, e)
		}
	}
	name := path.Join(d.test.partsDir(), fmt.Sprintf("part-%d.json", d.segments))
	must(part.Save(filepath.Join(d.dir, name)))
	return name
}

// replay is the step that plays a gesture from a file, with its marks on their frames.
func (d *draft) replay(g *gesture, name string) step {
	code, stops := "game.Replay("+literal(name), map[int][]step{}
	for i, mark := range g.marks {
		frame := markFrame(mark) - g.from + 1
		stops[i] = d.checks(mark)
		code += fmt.Sprintf(",\nstagehand.At(%d, func() {\n%s})", frame, codeOf(stops[i]))
	}
	if len(g.marks) > 0 {
		code += ",\n"
	}
	return step{code + ")", func(game *stagehand.Game) {
		var opts []stagehand.ReplayOption
		if !d.isFinal && !d.isReplay {
			opts = append(opts, stagehand.AcceptChanges())
		}
		for i, mark := range g.marks {
			opts = append(opts, stagehand.At(markFrame(mark)-g.from+1, func() { runAll(game, stops[i]) }))
		}
		game.Replay(filepath.Join(d.dir, name), opts...)
	}}
}
