package project

import (
	"slices"

	"github.com/godot-stagehand/godot-stagehand/internal/gdtext"
)

// refuseIfOpen refuses a scene that an editor has open, as its next save would undo the edit.
func (p *Project) refuseIfOpen(res string) error {
	if ext := extension(res); ext != ".tscn" && ext != ".scn" {
		return nil
	}
	open := p.scenesInLayout()
	if slices.ContainsFunc(open, func(name string) bool {
		resolved, _ := p.Resolve(name)
		return resolved == res
	}) {
		return ErrOpen.at(res, 0, "the scene is open in the Godot editor, whose next save would undo the change; close it there, or change it in the editor")
	}
	return nil
}

// scenesInLayout lists the open scenes as any editor notes them. The note
// outlasts the editor, so it counts only while one runs.
func (p *Project) scenesInLayout() []string {
	layout, err := gdtext.ParseSettings(p.consult(scheme + p.dataDir() + "/editor/editor_layout.cfg").text)
	if err != nil {
		return nil
	}
	for name, e := range layout.Settings() {
		if name == "EditorNode/open_scenes" && editorRunsIn(p.dir) {
			return texts(e.Value)
		}
	}
	return nil
}
