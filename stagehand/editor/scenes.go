package editor

import "fmt"

// A Status says what an editor has open.
type Status struct {
	// Scene is the one that is being edited.
	Scene      string   `json:"scene"`
	OpenScenes []string `json:"open_scenes"`
	// Unsaved lists the scenes that have unsaved changes, and the resource files that edits have changed.
	Unsaved []string `json:"unsaved"`
	// Playing is the scene that is being played.
	Playing string `json:"playing"`
}

// Status waits for a scan or an import to end, as every call does.
func (e *Editor) Status() Status {
	e.t.Helper()
	return ask[Status](e, "Status()", "scenes.status", args{})
}

// OpenScene opens a scene, or goes to its tab, and returns its revision. Other scenes stay
// open. Like every path, this one may be relative to the project, absolute or res://.
func (e *Editor) OpenScene(path string) (revision string) {
	e.t.Helper()
	return ask[Result](e, fmt.Sprintf("OpenScene(%q)", path), "scenes.open", args{"path": path}).Revision
}

// CreateScene writes a scene that has only a root, and opens it.
func (e *Editor) CreateScene(path, rootName, rootClass string, overwrite bool) Result {
	e.t.Helper()
	return e.write(fmt.Sprintf("CreateScene(%q)", path), "scenes.create", args{"path": path, "name": rootName, "type": rootClass, "overwrite": overwrite})
}

// SaveScene saves the edited scene. Like Ctrl+S, it also saves the resources and scripts that have changed.
// It fails with [ErrConflict] if the scene, or such a resource, has changed on disk too.
func (e *Editor) SaveScene() Result {
	e.t.Helper()
	return e.write("SaveScene()", "scenes.save", args{"path": "", "overwrite": false})
}

// SaveSceneAs is [Editor.SaveScene] to another file, which is the edited one from then on.
// With "" and overwrite, it saves the scene to its own file whatever has changed on disk.
func (e *Editor) SaveSceneAs(path string, overwrite bool) Result {
	e.t.Helper()
	return e.write(fmt.Sprintf("SaveSceneAs(%q)", path), "scenes.save", args{"path": path, "overwrite": overwrite})
}

// CloseScene closes the edited scene. It fails if that has unsaved changes, unless discard is set.
func (e *Editor) CloseScene(discard bool) Result {
	e.t.Helper()
	return e.write("CloseScene()", "scenes.close", args{"discard": discard})
}

// Play runs a scene, or with "" the main one, and returns its path. It saves nothing first,
// so the game has what is on disk.
func (e *Editor) Play(scene string) string {
	e.t.Helper()
	return ask[string](e, fmt.Sprintf("Play(%q)", scene), "play.start", args{"path": scene})
}

// Stop ends the game that the editor is playing, and reports whether there was one.
func (e *Editor) Stop() bool {
	e.t.Helper()
	return ask[bool](e, "Stop()", "play.stop", args{})
}
