package stagehand

import (
	"slices"
	"strings"

	"github.com/godot-stagehand/godot-stagehand/godotproc"
	"github.com/godot-stagehand/godot-stagehand/internal/projectfs"
)

// checkExport says why an exported game cannot be launched, before it is started.
func checkExport(game *godotproc.Project, c *config) *Error {
	has := func(script string) bool {
		return slices.ContainsFunc(game.Files, func(f projectfs.File) bool { return strings.HasPrefix(f.Path, "addons/stagehand/"+script) })
	}
	const hint = "run godot-stagehand setup in its project, and export it again"
	switch {
	case has("core/command_router.gd"):
		return failure(ErrLaunch, "the exported game has the addon of mrf/godot-stagehand").hint(hint)
	case !has("autoload/stagehand_server.gd") || game.Setting("autoload/StagehandServer") == "":
		return failure(ErrLaunch, "the exported game does not have the Stagehand addon").hint(hint)
	case c.scene != "":
		return failure(ErrInvalid, "an exported game always starts on its main scene").hint("use ChangeScene in place of Scene")
	}
	return nil
}
