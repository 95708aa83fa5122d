package mcp

import (
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/godot-stagehand/godot-stagehand/internal/failure"
	"github.com/godot-stagehand/godot-stagehand/stagehand"
	"github.com/godot-stagehand/godot-stagehand/stagehand/editor"
)

var editorOperations = slices.Concat(editorSessionOperations, editorReadOperations, editorEditOperations, editorFileOperations, editorTrustedOperations)

// editorStart is the time that an editor gets to start or to import.
const editorStart = 5 * time.Minute

type inEditor struct {
	Project string `json:"project_path" doc:"Which editor, if there are several."`
}

func (a inEditor) project() string { return a.Project }
func (a inEditor) scene() string   { return "" }

type inEditedScene struct {
	inEditor
	Scene string `json:"scene_path" doc:"Open this scene first. The default is the one that is being edited."`
}

func (a inEditedScene) scene() string { return a.Scene }

type editorArgs interface {
	project() string
	scene() string
}

var editorCodes = failure.Codes{editor.ErrConflict: failure.Conflict, stagehand.ErrForbidden: failure.Forbidden, stagehand.ErrNotActionable: failure.InvalidValue}

// onEditor is [Define] for an operation in the editor and the scene that its arguments name.
func onEditor[A editorArgs](op Operation, run func(*Call, *editor.Editor, A) any) Operation {
	if op.codes == nil {
		op.codes = editorCodes
	}
	return Define(op, func(c *Call, a A) (result any, err error) {
		err = c.tryEditor(a, func(e *editor.Editor) { result = run(c, e, a) })
		return result, err
	})
}

// editorWrite is [DefineWrite] for one call of the library, which is first made as a dry run.
// confirm is why it needs confirm, or "" if it does so only when something would be lost.
func editorWrite[A editorArgs](op Operation, confirm string, write func(*editor.Editor, A) editor.Result) Operation {
	op.codes = editorCodes
	return DefineWrite(op, func(c *Call, a A) (Plan, error) {
		var checked editor.Result
		var dir string
		if err := c.tryEditor(a, func(e *editor.Editor) { checked, dir = write(e.DryRun(), a), e.Info().ProjectDir }); err != nil {
			return Plan{}, err
		}
		plan := Plan{Target: filepath.Join(dir, strings.TrimPrefix(checked.Path, "res://")), Revision: checked.Revision, Confirm: confirm, Preview: editorResult(checked)}
		plan.reread = "the revision of what an editor holds differs from that of its file: take it from editor_get_scene_tree, or for a resource from editor_get_properties"
		if checked.Replaces {
			plan.Confirm = "what " + checked.Path + " now holds would be lost"
		}
		plan.Apply = func() (result Fields, err error) {
			err = c.tryEditor(a, func(e *editor.Editor) { result = editorResult(write(e.IfRevision(checked.Revision), a)) })
			return result, err
		}
		return plan, nil
	})
}

func editorResult(r editor.Result) Fields {
	result := Fields{"path": r.Path, "revision": r.Revision, "changed": r.Changed}
	if len(r.Outcomes) > 0 {
		result["outcomes"] = r.Outcomes
	}
	return result
}
