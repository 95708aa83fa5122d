package editor

import (
	"context"
	"image"
	"testing"

	"github.com/godot-stagehand/godot-stagehand/internal/bridge"
	"github.com/godot-stagehand/godot-stagehand/internal/variant"
	"github.com/godot-stagehand/godot-stagehand/stagehand"
)

// An Editor is a handle on a running editor. It belongs to one test, or to one
// call of Try, and to one goroutine at a time.
type Editor struct {
	game *stagehand.Game
	t    interface{ Helper() }
	// checks and revision are set by [Editor.DryRun] and [Editor.IfRevision].
	checks   bool
	revision string
}

type noTest struct{}

func (noTest) Helper() {}

type args = map[string]any

// For returns a handle on the same editor that reports to a subtest.
func (e *Editor) For(t testing.TB) *Editor {
	t.Helper()
	return &Editor{e.game.For(t), t, e.checks, e.revision}
}

// Try is [stagehand.Game.Try] for an editor.
func (e *Editor) Try(ctx context.Context, work func(*Editor)) error {
	return e.game.Try(ctx, func(g *stagehand.Game) { work(&Editor{g, e.t, e.checks, e.revision}) })
}

// DryRun returns a handle on which the methods that return a [Result] check what
// they are asked and change nothing. The revision that they give is the present one.
func (e *Editor) DryRun() *Editor { return &Editor{e.game, e.t, true, e.revision} }

// IfRevision returns a handle whose [Editor.Apply] fails unless the scene still has this revision.
func (e *Editor) IfRevision(revision string) *Editor { return &Editor{e.game, e.t, e.checks, revision} }

// Info says which editor this is. It asks the editor nothing.
func (e *Editor) Info() stagehand.Info { return bridge.Instance(e.game).(*stagehand.Instance).Info() }

// Find returns a locator in the editor's own interface, such as a plugin's dock.
func (e *Editor) Find(selector string) *stagehand.Locator {
	e.t.Helper()
	return e.game.Find(selector)
}

// PressKey is [stagehand.Game.PressKey] in the editor's window.
func (e *Editor) PressKey(key string) *Editor {
	e.t.Helper()
	e.game.PressKey(key)
	return e
}

// Screenshot returns a picture of the editor's window. It fails in a headless editor.
func (e *Editor) Screenshot() image.Image {
	e.t.Helper()
	return e.game.Screenshot()
}

// Logs returns the editor's errors, those of plugins and @tool scripts included, and the last
// lines that it printed after a frame. Those of a game from [Editor.Play] start with "game: ".
func (e *Editor) Logs(afterFrame, lines int) stagehand.Diagnostics {
	e.t.Helper()
	return e.game.Diagnostics(afterFrame, lines)
}

// Errors returns the errors of [Editor.Logs] as of the last call. It asks the editor nothing.
func (e *Editor) Errors() []stagehand.LogEntry { return e.game.Errors() }

// ask runs one job as the operation called name.
func ask[T any](e *Editor, name, job string, arguments args) (result T) {
	e.t.Helper()
	bridge.Do(e.game, name, func(o bridge.Op) { result = run[T](o, job, arguments) })
	return result
}

func run[T any](o bridge.Op, job string, arguments args) (result T) {
	var r report
	err := variant.IntoPartial(o.Job(job, arguments), &r)
	if err == nil && r.Code != "ok" {
		o.Fail(r.failure(arguments))
	} else if err == nil {
		err = variant.IntoPartial(r.Value, &result)
	}
	if err != nil {
		o.Fail(&stagehand.Error{Kind: stagehand.ErrInternal, Reason: err.Error()})
	}
	return result
}

// write is ask for a job that a dry run only checks.
func (e *Editor) write(name, job string, arguments args) Result {
	e.t.Helper()
	arguments["check"] = e.checks
	return ask[Result](e, name, job, arguments)
}

// A Result says what a change has left, or for a dry run, what is there now.
type Result struct {
	// Path is the scene or the file that it is about.
	Path string `json:"path"`
	// Revision is a SHA-256: of a scene or a resource as the editor holds it, or else of
	// a file that is written or deleted whole. It is empty if there is no such file.
	Revision string `json:"revision"`
	// Changed is false for a dry run, and for edits that left all as it was.
	Changed bool `json:"changed"`
	// Replaces is set by a dry run if a whole file, or unsaved work, would be lost.
	Replaces bool `json:"replaces,omitempty"`
	// Outcomes has one entry for each edit. A dry run ends at the first [Call].
	Outcomes []Outcome `json:"outcomes,omitempty"`
}

// An Outcome names the node or resource that an edit made or changed.
type Outcome struct {
	Path   string `json:"path,omitempty"`
	Handle string `json:"handle,omitempty"`
	// Value is what a method or a script returned, in Godot's syntax.
	Value string `json:"value,omitempty"`
}
