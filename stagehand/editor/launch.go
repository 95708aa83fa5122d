package editor

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/godot-stagehand/godot-stagehand/internal/bridge"
	"github.com/godot-stagehand/godot-stagehand/internal/editors"
	"github.com/godot-stagehand/godot-stagehand/internal/projectfs"
	"github.com/godot-stagehand/godot-stagehand/stagehand"
)

// An editor can be silent for long while it starts, loads or imports.
var patient = []stagehand.Option{stagehand.HangTimeout(time.Minute)}

func launching(opts []stagehand.Option) []stagehand.Option {
	return append(slices.Concat(patient, opts), bridge.AsEditor.(stagehand.Option))
}

// Launch opens a project in an editor of its own, with private settings, and
// returns when the plugins have loaded. The editor is closed with the test, and
// saves nothing then. The project needs no addon.
//
// The options that apply are Headless, Show, Scene (the one to open), Size, Locale, Env,
// Engine, Timeout, HangTimeout, AllowErrors and KeepTrace.
func Launch(t testing.TB, project string, opts ...stagehand.Option) *Editor {
	t.Helper()
	ctx, cancel := bridge.BeforeDeadline(t)
	defer cancel()
	v, err := visit(ctx, project)
	if err != nil {
		t.Fatal(failure(stagehand.ErrLaunch, "Launch", project, err))
	}
	t.Cleanup(func() {
		if err := v.leave(); err != nil {
			t.Error(failure(stagehand.ErrInternal, "Launch", project, err))
		}
	})
	e := &Editor{game: stagehand.Launch(t, project, launching(opts)...), t: t}
	e.settle("Launch", project, v)
	return e
}

// Start is [Launch] for a program that is not a test. ctx bounds the start
// alone. The caller must close the instance.
func Start(ctx context.Context, project string, opts ...stagehand.Option) (*Instance, error) {
	v, err := visit(ctx, project)
	if err != nil {
		return nil, failure(stagehand.ErrLaunch, "Start", project, err)
	}
	started, err := stagehand.Start(ctx, project, launching(opts)...)
	if err != nil {
		return nil, errors.Join(err, v.leave())
	}
	in := &Instance{game: started, leave: sync.OnceValue(v.leave)}
	if err := in.Try(ctx, func(e *Editor) { e.settle("Start", project, v) }); err != nil {
		_ = in.Close() // The first failure says more.
		return nil, err
	}
	return in, nil
}

// settle waits for the editor's first scan of the project.
func (e *Editor) settle(verb, project string, v *visitor) {
	e.t.Helper()
	bridge.Do(e.game, fmt.Sprintf("%s(%q)", verb, project), func(o bridge.Op) {
		run[Status](o, "scenes.status", args{})
		if err := v.arrive(); err != nil {
			o.Fail(failure(stagehand.ErrLaunch, verb, project, err))
		}
		if o.Scene() != "" {
			run[Result](o, "scenes.open", args{"path": o.Scene()})
		}
	})
}

// An Open is an editor that can be attached to.
type Open struct {
	Project string `json:"project_path"`
	PID     int    `json:"pid"`
}

// List returns this user's editors in which the addon's Share Editor is on.
func List() ([]Open, error) {
	all, err := editors.Listening()
	list := make([]Open, len(all))
	for i, e := range all {
		list[i] = Open{e.Project, e.PID}
	}
	return list, err
}

// Attach connects to the editor of [List] that has this project open. With just one
// such editor, project may be empty. Closing the instance leaves the editor as it is.
// The options are those of [stagehand.Connect].
func Attach(ctx context.Context, project string, opts ...stagehand.Option) (*Instance, error) {
	all, err := editors.Listening()
	if err != nil {
		return nil, failure(stagehand.ErrConnection, "Attach", project, err)
	}
	found := slices.DeleteFunc(slices.Clone(all), func(e editors.Editor) bool {
		return project != "" && !editors.SameFolder(e.Project, projectfs.Folder(project))
	})
	if len(found) != 1 {
		return nil, noOneEditor(project, len(found), all)
	}
	attached, err := stagehand.Connect(ctx, fmt.Sprint("127.0.0.1:", found[0].Port), found[0].Token, slices.Concat(patient, opts, []stagehand.Option{bridge.ToEditor.(stagehand.Option)})...)
	if failed, ok := errors.AsType[*stagehand.Error](err); ok {
		failed.Op, failed.Hint = fmt.Sprintf("Attach(%q)", project), ""
	}
	if err != nil {
		return nil, err
	}
	return &Instance{game: attached, leave: func() error { return nil }}, nil
}

func noOneEditor(project string, found int, all []editors.Editor) error {
	failed := failure(stagehand.ErrConnection, "Attach", project, errors.New("no editor is listening"))
	failed.Hint = "install the addon with godot-stagehand setup, and turn on Share Editor, the link beside Stagehand in the editor's toolbar"
	switch {
	case found > 1 && project == "":
		failed.Reason, failed.Hint = "several editors are listening", "name the project"
	case found > 1:
		failed.Reason, failed.Hint = "several editors have this project open", "turn Share Editor off in all but one"
	case project != "":
		failed.Reason = "no editor of " + project + " is listening"
	}
	for _, e := range all {
		failed.Details = append(failed.Details, stagehand.Detail{Label: "listening", Text: fmt.Sprintf("%s (process %d)", e.Project, e.PID)})
	}
	return failed
}

func failure(kind stagehand.Kind, verb, project string, err error) *stagehand.Error {
	return &stagehand.Error{Kind: kind, Op: fmt.Sprintf("%s(%q)", verb, project), Reason: err.Error()}
}

// An Instance is a running editor outside a test. It is safe for concurrent use:
// calls to [Instance.Try] take turns.
type Instance struct {
	game  *stagehand.Instance
	leave func() error
}

// Try calls work with a handle on the editor, which expires when Try returns. If an
// operation fails, work is stopped there and the failure is returned as a *[stagehand.Error].
func (in *Instance) Try(ctx context.Context, work func(*Editor)) error {
	return in.game.Try(ctx, func(g *stagehand.Game) { work(&Editor{game: g, t: noTest{}}) })
}

// Info says which editor this is. It asks the editor nothing.
func (in *Instance) Info() stagehand.Info { return in.game.Info() }

// Close ends a launched editor without saving, or leaves an attached one. It can be called again.
func (in *Instance) Close() error { return errors.Join(in.game.Close(), in.leave()) }
