package editor

import "fmt"

// An Asset is a file that the editor knows, with the class that it loads as.
type Asset struct {
	Path string `json:"path"`
	Type string `json:"type"`
}

// Assets lists the files in and below a folder that are of a class, or with "" of any.
func (e *Editor) Assets(folder, class string) []Asset {
	e.t.Helper()
	return ask[[]Asset](e, fmt.Sprintf("Assets(%q)", folder), "assets.list", args{"folder": folder, "type": class})
}

// Rescan has the editor find and import what has changed on disk, and waits for that.
func (e *Editor) Rescan() *Editor {
	e.t.Helper()
	ask[bool](e, "Rescan()", "assets.scan", args{})
	return e
}

// CreateResource writes a new resource to a .tres, .res or .gdshader file.
func (e *Editor) CreateResource(path, class string, properties Props, overwrite bool) Result {
	e.t.Helper()
	return e.write(fmt.Sprintf("CreateResource(%q)", path), "assets.create", args{"path": path, "type": class, "properties": orEmpty(properties), "overwrite": overwrite})
}

// SaveResource writes the edits of a resource to its file.
func (e *Editor) SaveResource(path string) Result {
	e.t.Helper()
	return e.write(fmt.Sprintf("SaveResource(%q)", path), "assets.save", args{"path": path})
}

// DeleteFile deletes a file for good. It refuses an open scene, and a file that a saved scene or resource uses.
func (e *Editor) DeleteFile(path string) Result {
	e.t.Helper()
	return e.write(fmt.Sprintf("DeleteFile(%q)", path), "assets.delete", args{"path": path})
}
