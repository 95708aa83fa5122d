package project

import (
	"slices"

	"github.com/godot-stagehand/godot-stagehand/internal/editors"
	"github.com/godot-stagehand/godot-stagehand/internal/gdtext"
)

// refuseIfOpen refuses a scene that an editor has open, as its next save would undo the edit.
func (p *Project) refuseIfOpen(res string) error {
	if ext := extension(res); ext != ".tscn" && ext != ".scn" {
		return nil
	}
	open, err := editors.OpenScenes(p.dir)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(append(open, p.scenesInLayout()...), func(name string) bool {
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
	// An editor with the plugin says itself what is open, and does so sooner.
	hasPlugin := func(pid string) bool { return p.has(scheme + p.dataDir() + "/stagehand_editors/" + pid + ".json") }
	for name, e := range layout.Settings() {
		if name == "EditorNode/open_scenes" && editorRunsIn(p.dir, hasPlugin) {
			return texts(e.Value)
		}
	}
	return nil
}
