package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"slices"
	"time"

	"github.com/godot-stagehand/godot-stagehand/internal/failure"
	"github.com/godot-stagehand/godot-stagehand/internal/param"
	"github.com/godot-stagehand/godot-stagehand/stagehand"
	"github.com/godot-stagehand/godot-stagehand/stagehand/project"
)

var projectOperations = slices.Concat(projectFileOperations, projectSceneOperations)

// importTime is what a call may take to import a project and load its files.
const importTime = 10 * time.Minute

type inProject struct {
	Dir string `json:"project_path" need:"" doc:"The folder of project.godot."`
}

func (a inProject) openProject() (*project.Project, error) { return project.Open(a.Dir) }

type projectOpener interface {
	openProject() (*project.Project, error)
}

// onProject is [Define] for an operation on the project that project_path names.
func onProject[A projectOpener](op Operation, run func(*Call, *project.Project, A) (any, error)) Operation {
	return Define(op, func(c *Call, a A) (result any, err error) {
		p, err := a.openProject()
		if err == nil {
			result, err = run(c, p, a)
		}
		if err != nil {
			return nil, projectFailure(c, err)
		}
		return result, nil
	})
}

// editsProject is [DefineWrite] for a change to one file of a project.
func editsProject[A projectOpener](op Operation, plan func(*Call, *project.Project, A) (*project.Change, error)) Operation {
	return DefineWrite(op, func(c *Call, a A) (Plan, error) {
		var change *project.Change
		p, err := a.openProject()
		if err == nil {
			change, err = plan(c, p, a)
		}
		if err != nil {
			return Plan{}, projectFailure(c, err)
		}
		return planOfChange(c, change), nil
	})
}

func planOfChange(c *Call, change *project.Change) Plan {
	facts := Fields{"path": change.Path, "changed": change.Before != change.After}
	if change.Node != "" {
		facts["node_path"] = change.Node
	}
	if len(change.Notes) > 0 {
		facts["notes"] = change.Notes
	}
	plan := Plan{Target: change.File, Revision: change.Before, Preview: merged(Fields{"diff": change.Diff()}, facts), Apply: func() (Fields, error) {
		if err := change.Apply(); err != nil {
			return nil, projectFailure(c, err)
		}
		return merged(Fields{"revision": change.After}, facts), nil
	}}
	if change.After == "" {
		plan.Confirm = "it deletes " + change.Path
	} else if change.Destroys {
		plan.Confirm = "it replaces " + change.Path
	}
	return plan
}

var projectCodes = map[project.Kind]failure.Code{
	project.ErrInvalid: failure.InvalidParams, project.ErrValue: failure.InvalidValue, project.ErrSyntax: failure.InvalidValue, project.ErrNoFile: failure.InvalidParams,
	project.ErrNoNode: failure.NodeNotFound, project.ErrNoProperty: failure.PropertyNotFound, project.ErrExists: failure.Conflict,
	project.ErrOutside: failure.Forbidden, project.ErrChanged: failure.Conflict, project.ErrOpen: failure.Conflict,
}

func projectFailure(ctx context.Context, err error) error {
	if refused, ok := errors.AsType[*project.Error](err); ok {
		return projectCodes[refused.Kind].Errorf("%s", refused)
	}
	if _, ok := errors.AsType[*fs.PathError](err); ok && ctx.Err() == nil && !errors.Is(err, stagehand.ErrLaunch) {
		return failure.IOError.Errorf("%s", err)
	}
	return err
}

// fileValues are kept as JSON until the library reads them, so that no integer is rounded.
type fileValues map[string]json.RawMessage

func (given fileValues) properties() project.Properties {
	all := project.Properties{}
	for name, value := range given {
		if all[name] = value; string(value) == "null" {
			all[name] = nil
		}
	}
	return all
}

type inScript struct {
	inProject
	Script string `json:"script_path" need:"" doc:"A .gd, .cs or .gdshader file: relative, res:// or absolute."`
}

var projectFileOperations = []Operation{
	onProject(Operation{Tool: "list_project", Tier: Reads, Doc: "List a project's scenes, scripts, resources and assets, with its name, main scene, autoloads and input actions."}, listProject),
	onProject(Operation{Tool: "read_script", Tier: Reads, Doc: "Read a script or a shader, and its revision."},
		func(_ *Call, p *project.Project, a inScript) (any, error) { return p.ReadScript(a.Script) }),
	editsProject(Operation{Tool: "write_script", Confirms: true, Doc: "Write a whole script or shader. Replacing one needs confirm. check_project tells whether it parses."},
		func(_ *Call, p *project.Project, a struct {
			inScript
			Content string `json:"content" need:""`
		}) (*project.Change, error) {
			return p.WriteScript(a.Script, a.Content)
		}),
	editsProject(Operation{Tool: "edit_script", Doc: "Replace a text that occurs exactly once in a script."},
		func(_ *Call, p *project.Project, a struct {
			inScript
			Old string `json:"old_text" need:"" doc:"It must match exactly, tabs too. Line endings need not."`
			New string `json:"new_text" need:""`
		}) (*project.Change, error) {
			return p.EditScript(a.Script, a.Old, a.New)
		}),
	onProject(Operation{Tool: "read_settings", Tier: Reads, Doc: "Read what project.godot sets, in Godot's syntax, and its revision."},
		func(_ *Call, p *project.Project, _ inProject) (any, error) { return p.Settings() }),
	editsProject(Operation{Tool: "set_settings", Doc: "Change project.godot: settings, autoloads and input actions."},
		func(c *Call, p *project.Project, a struct {
			inProject
			Settings fileValues `json:"settings" need:"" doc:"Values in Godot's syntax, as in {\"application/run/main_scene\": \"res://main.tscn\"}. null removes one."`
		}) (*project.Change, error) {
			return p.SetSettings(c, a.Settings.properties())
		}),
	editsProject(Operation{Tool: "delete_file", Tier: NeedsTrust, Confirms: true, Doc: "Delete a file, with its .uid and .import files. The notes say what still refers to it."},
		func(_ *Call, p *project.Project, a struct {
			inProject
			File string `json:"file_path" need:""`
		}) (*project.Change, error) {
			return p.DeleteFile(a.File)
		}),
	onProject(Operation{Tool: "check_project", Doc: "Check that every script parses, every scene and resource loads, and nothing that they name is missing. Gives all problems, with file and line."},
		func(c *Call, p *project.Project, _ inProject) (any, error) {
			c.Allow(importTime)
			report, err := p.Check(c)
			return Fields{"ok": len(report.Problems) == 0, "files": report.Files, "problems": report.Problems}, err
		}),
	onProject(Operation{Tool: "run_headless", Doc: "Run the project without a window and with a private user://. Gives its errors with file and line, its output, and how it ended; \"timeout\" is the normal ending."},
		func(c *Call, p *project.Project, a struct {
			inProject
			Scene   string             `json:"scene_path" doc:"The default is the main scene."`
			Timeout param.Milliseconds `json:"timeout_ms" default:"5000" range:"1..3600000" doc:"How long to run, in game time and at most on the wall clock."`
		}) (any, error) {
			c.Allow(importTime + 2*a.Timeout.Duration())
			return p.Run(c, a.Scene, a.Timeout.Duration())
		}),
	Define(Operation{Tool: "describe_class", Tier: Reads, Doc: "Give a class's ancestors and its own properties, methods, signals and constants, from the engine's reference."}, describeClass),
}

func describeClass(c *Call, a struct {
	Dir    string `json:"project_path" doc:"With it, a script's class_name is known too."`
	Class  string `json:"class_name" need:""`
	Member string `json:"member" doc:"Give this member with its documentation. It may be inherited."`
}) (any, error) {
	describe := project.DescribeClass
	if a.Dir != "" {
		p, err := project.Open(a.Dir)
		if err != nil {
			return nil, projectFailure(c, err)
		}
		describe = p.DescribeClass
	}
	class, err := describe(c, a.Class)
	if err != nil {
		return nil, projectFailure(c, err)
	}
	if a.Member == "" {
		for _, list := range [][]project.Member{class.Properties, class.Methods, class.Signals, class.Constants} {
			for i := range list {
				list[i].Doc = ""
			}
		}
		return class, nil
	}
	for _, name := range append([]string{class.Name}, class.Inherits...) {
		if owner, err := describe(c, name); err == nil { // An ancestor may be a script without a name.
			for _, member := range slices.Concat(owner.Properties, owner.Methods, owner.Signals, owner.Constants) {
				if member.Name == a.Member {
					return Fields{"class_name": name, "member": member}, nil
				}
			}
		}
	}
	return nil, failure.PropertyNotFound.Errorf("%s has no member %q", a.Class, a.Member)
}
