package mcp

import (
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/godot-stagehand/godot-stagehand/internal/editors"
	"github.com/godot-stagehand/godot-stagehand/internal/failure"
	"github.com/godot-stagehand/godot-stagehand/internal/launcher"
	"github.com/godot-stagehand/godot-stagehand/internal/projectfs"
	"github.com/godot-stagehand/godot-stagehand/stagehand"
	"github.com/godot-stagehand/godot-stagehand/stagehand/editor"
)

// heldEditors are a session's editors, oldest first.
type heldEditors struct {
	// opening is held while one is launched or attached to, so that a project never gets two.
	opening sync.Mutex
	mu      sync.Mutex
	list    []*heldEditor
	closed  bool
}

type heldEditor struct {
	*editor.Instance
	reported tally
}

// Errors in an editor fail no tool. They come with its result.
var editorOptions = []stagehand.Option{stagehand.AllowErrors(), stagehand.Timeout(launcher.Patience)}

func (h *heldEditors) all() []*heldEditor {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Clone(h.list)
}

func (h *heldEditors) add(in *editor.Instance) (*heldEditor, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.closed {
		return nil, errors.Join(errors.New("the session has ended"), in.Close())
	}
	h.list = append(h.list, &heldEditor{in, tally{}})
	return h.list[len(h.list)-1], nil
}

func (h *heldEditors) remove(old *heldEditor) error {
	h.mu.Lock()
	h.list = slices.DeleteFunc(h.list, func(e *heldEditor) bool { return e == old })
	h.mu.Unlock()
	return old.Close()
}

// Close ends the editors that were launched, and leaves the others.
func (h *heldEditors) Close() (err error) {
	h.mu.Lock()
	h.closed = true
	h.mu.Unlock()
	for _, e := range h.all() {
		err = errors.Join(err, h.remove(e))
	}
	return err
}

// of returns the editors of a project, or with "" all. An attached one that is gone is forgotten.
func (h *heldEditors) of(project string) []*heldEditor {
	return slices.DeleteFunc(h.all(), func(e *heldEditor) bool {
		info := e.Info()
		if !info.Launched && info.State != "connected" {
			_ = h.remove(e) // It may be back with another port.
			return true
		}
		return project != "" && !editors.SameFolder(info.ProjectDir, projectfs.Folder(project))
	})
}

// pick returns the session's editor of a project. If there is none, it attaches.
func (h *heldEditors) pick(c *Call, project string) (*heldEditor, error) {
	found := h.of(project)
	if len(found) == 0 {
		h.opening.Lock()
		defer h.opening.Unlock()
		found = h.of(project)
	}
	switch len(found) {
	case 0:
		in, err := editor.Attach(c, project, editorOptions...)
		if failed, ok := errors.AsType[*stagehand.Error](err); ok {
			failed.Hint = strings.NewReplacer("name the project", "give project_path", "install the addon", "call editor_launch, or install the addon").Replace(failed.Hint)
		}
		if err != nil {
			return nil, err
		}
		return h.add(in)
	case 1:
		return found[0], nil
	}
	var projects []string
	for _, e := range found {
		projects = append(projects, e.Info().ProjectDir)
	}
	return nil, failure.InvalidParams.Errorf("there are several editors, so project_path is needed: %s", strings.Join(projects, ", "))
}

func (c *Call) tryEditor(a editorArgs, work func(*editor.Editor)) error {
	held, err := kept[heldEditors](c.Session).pick(c, a.project())
	if err != nil {
		return err
	}
	return held.Try(c, func(e *editor.Editor) {
		if a.scene() != "" {
			e.OpenScene(a.scene())
		}
		work(e)
		c.note(held.reported, e.Errors())
	})
}

type editorLaunchArgs struct {
	Project  string `json:"project_path" need:""`
	Scene    string `json:"scene_path" doc:"The scene to open. The default is the main one."`
	Headless *bool  `json:"headless" doc:"true: no screenshots. false: a window on the desktop, if there is one. Left out: drawn on a private display."`
	Engine   string `json:"godot_bin" doc:"The Godot program."`
}

type editorCloseArgs struct {
	inEditor
	Discard bool `json:"discard" doc:"End a launched editor even if it has unsaved changes."`
}

func pingEditor(_ *Call, e *editor.Editor, _ inEditor) any {
	info, status := e.Info(), e.Status()
	return Fields{
		"project_path": info.ProjectDir, "pid": info.PID, "engine_version": info.EngineVersion, "launched": info.Launched, "headless": info.Headless,
		"scene": status.Scene, "open_scenes": status.OpenScenes, "unsaved": status.Unsaved, "playing": status.Playing,
	}
}

var editorSessionOperations = []Operation{
	Define(Operation{Tool: "editor_launch", Tier: Opens, codes: editorCodes, Doc: "Open a project in a new editor with private settings. The project needs no addon."}, launchEditor),

	Define(Operation{Tool: "editor_list", Tier: Reads, Doc: "List the editors that can be attached to, and those that this session has launched."},
		func(c *Call, _ struct{}) (any, error) {
			open, err := editor.List()
			for _, e := range kept[heldEditors](c.Session).all() {
				if info := e.Info(); info.Launched {
					open = append(open, editor.Open{Project: info.ProjectDir, PID: info.PID})
				}
			}
			return orNothing(Fields{"editors": open}, err)
		}),

	onEditor(Operation{Tool: "editor_attach", Tier: Opens, Doc: "Attach to an open editor in which Share Editor is on. The other editor tools also do so when they need to."}, pingEditor),

	onEditor(Operation{Tool: "editor_ping", Tier: Reads, Doc: "Say which editor this is, and what is open, unsaved and playing in it."}, pingEditor),

	Define(Operation{Tool: "editor_close", Tier: Opens, codes: editorCodes, Doc: "End an editor that was launched, or leave one that was attached to."}, closeEditor),
}

func launchEditor(c *Call, a editorLaunchArgs) (any, error) {
	c.Allow(editorStart)
	h := kept[heldEditors](c.Session)
	h.opening.Lock()
	defer h.opening.Unlock()
	for _, old := range h.of(a.Project) {
		if old.Info().State == "connected" {
			return nil, failure.Conflict.Errorf("this session already has an editor of %s; use it, or call editor_close", a.Project)
		}
		_ = h.remove(old) // It has crashed, which a call has said or now need not.
	}
	display, warnings := launcher.Display(a.Headless)
	in, err := editor.Start(c, a.Project, slices.Concat(editorOptions, display, []stagehand.Option{stagehand.Engine(a.Engine), stagehand.Scene(a.Scene)})...)
	if err != nil {
		return nil, err
	}
	if _, err := h.add(in); err != nil {
		return nil, err
	}
	var result Fields
	err = c.tryEditor(inEditor{in.Info().ProjectDir}, func(e *editor.Editor) { result = pingEditor(c, e, inEditor{}).(Fields) })
	if err == nil && len(warnings) > 0 {
		result["warnings"] = warnings
	}
	return orNothing(result, err)
}

func closeEditor(c *Call, a editorCloseArgs) (any, error) {
	h := kept[heldEditors](c.Session)
	if len(h.of(a.Project)) == 0 {
		return Fields{"closed": false}, nil
	}
	held, err := h.pick(c, a.Project)
	if err != nil {
		return nil, err
	}
	if info := held.Info(); info.Launched && info.State == "connected" && !a.Discard {
		var unsaved []string
		if err := held.Try(c, func(e *editor.Editor) { unsaved = e.Status().Unsaved }); err != nil {
			return nil, err
		}
		if len(unsaved) > 0 {
			return nil, failure.Conflict.Errorf("there are unsaved changes in %s; save them, or pass discard: true", strings.Join(unsaved, ", "))
		}
	}
	return orNothing(Fields{"closed": true}, h.remove(held))
}
