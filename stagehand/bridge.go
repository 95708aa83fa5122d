package stagehand

import (
	"cmp"
	"image"
	"time"

	"github.com/godot-stagehand/godot-stagehand/internal/bridge"
)

// jobTime is the least that an editor gets for a job, which may have to wait for an import.
const jobTime = 2 * time.Minute

func init() {
	bridge.AsEditor = Option(func(c *config) {
		c.require(!c.shared && c.userData == "", "an editor's data folder is always private and empty")
		c.editor, c.realTime, c.counts, c.coverDir = true, true, false, ""
		c.size = cmp.Or(c.size, image.Pt(1600, 900))
	})
	bridge.ToEditor = Option(func(c *config) { c.editor = true })
	bridge.Do = func(game any, name string, body func(bridge.Op)) {
		g := game.(*Game)
		g.t.Helper()
		g.do(name, func(o *op) { body(editorOp{o}) })
	}
	bridge.Instance = func(game any) any { return game.(*Game).in }
	bridge.BeforeDeadline = beforeDeadline
}

type editorOp struct{ *op }

func (o editorOp) Job(name string, arguments map[string]any) any {
	o.must("editor.begin", args{"job": name, "args": o.toVariant(arguments)})
	limit := max(jobTime, o.in.config.timeout)
	return o.await(wait{op: "editor.outcome", awaited: "the editor", within: &limit, judge: func(seen sight) verdict {
		if seen.Value != nil {
			return verdict{}
		}
		return verdict{state: "busy", failed: func() *Error { return failure(ErrHang, "the editor is still busy after %v", limit) }}
	}}).Value
}

func (o editorOp) Fail(err error) { o.fail(err.(*Error)) }

func (o editorOp) Scene() string { return o.in.config.scene }
