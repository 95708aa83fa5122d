package stagehand

import (
	"cmp"
	"context"
	"encoding/base64"
	"image"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/godot-stagehand/godot-stagehand/godotproc"
	"github.com/godot-stagehand/godot-stagehand/internal/enginelog"
	"github.com/godot-stagehand/godot-stagehand/internal/overlay"
	"github.com/godot-stagehand/godot-stagehand/internal/variant"
	"github.com/godot-stagehand/godot-stagehand/internal/wire"
)

// firstWithLogger is the Godot 4 release in which scripts can listen to errors.
const firstWithLogger = 5

// startRun starts the engine with the agent in it.
func startRun(ctx context.Context, engine *godotproc.Engine, project *godotproc.Project, scene string, home *godotproc.Home, c *config) (*run, error) {
	agent, err := overlay.InstallAgent()
	if err != nil {
		return nil, err
	}
	var rewritten overlay.Overlay
	if !project.IsExport() && !c.editor { // An export holds its scripts compiled.
		if rewritten, err = overlay.Build(project.Dir, project.Files, agent, c.counts || c.coverDir != ""); err != nil {
			return nil, err
		}
	}
	r := &run{config: c, rules: rewritten.Rules, journal: journal{allowed: c.allowed, ofEditor: c.editor}}
	if r.listener, err = wire.Listen(c.port); err != nil {
		return nil, err
	}
	counts := filepath.Join(home.Dir, "counts")
	if c.coverDir != "" && !project.IsExport() {
		r.tally = &tally{c.coverDir, project.Source, counts, rewritten.Counted}
	}
	private := filepath.ToSlash(home.Dir)
	if home.Shared {
		private = ""
	}
	size := cmp.Or(c.size, project.WindowSize())
	launch := godotproc.Config{Project: project, Home: home, Display: c.display, Size: size}
	if c.editor {
		launch.EditorScript = agent + "/editor/boot.gd"
	}
	if engine.Minor < firstWithLogger || c.readOutput {
		r.output = enginelog.NewReader()
		launch.Output = r.output
	}
	settings, err := variant.Marshal(args{
		"port": r.listener.Port, "token": r.listener.Token, "agent": agent, "home": private,
		"overlay": filepath.ToSlash(rewritten.Archive), "shims": rewritten.Shims,
		"hooks_drawing": rewritten.HooksDrawing, "csharp": project.UsesCSharp(), "strict": project.WarningsAreErrors(),
		"logger": r.output == nil, "lockstep": !c.realTime, "draw_all": c.drawAll || c.show, "seed": c.seed,
		"date": unixOf(c.date), "zone": zoneOf(c.date), "scene": scene,
		"size": vector(size), "desktop": c.display.OnDesktop(), "show": c.show, "touchscreen": c.touchscreen,
		"counters": rewritten.Counters, "held": c.held, "counts": filepath.ToSlash(counts), "attached": c.editor, "unsafe": true, "rewritten": !project.IsExport() && !c.editor,
	})
	if err == nil {
		locale := cmp.Or(c.locale, project.Setting("internationalization/locale/test"), "en")
		launch.Args = engineArgs(c, agent, scene, locale)
		launch.Env = slices.Concat([]string{"LANG=" + locale, "LC_ALL=C.UTF-8", "TZ=UTC"}, c.env,
			[]string{"STAGEHAND_AGENT=" + base64.StdEncoding.EncodeToString(settings)})
		if project.IsExport() {
			launch.Env = append(launch.Env, "STAGEHAND_ALLOW_RELEASE=1", "STAGEHAND_AGENT_DIR="+agent)
		}
		r.process, err = engine.Start(ctx, launch)
	}
	if err != nil {
		r.listener.Close()
		return nil, err
	}
	return r, nil
}

// engineArgs has no scene for an export, whose addon starts the agent.
func engineArgs(c *config, agent, scene, locale string) []string {
	list := []string{"--language", locale, "--render-thread", "safe"}
	if !c.realTime {
		list = append(list, "--fixed-fps", strconv.Itoa(frameRate))
	}
	switch {
	case c.editor: // The usual ports of its language server and debug adapter are for the person's own editor.
		list = append(list, "--editor", "--lsp-port", "0", "--dap-port", "0")
		if strings.HasPrefix(scene, "res://") {
			list = append(list, scene)
		}
	case scene == "":
		list = append(list, "--stagehand")
	case strings.HasPrefix(scene, "uid://"):
		list = append(list, "--script", agent+"/boot.gd", "--scene", scene)
	default: // Every engine knows the bare form, but only for a path.
		list = append(list, "--script", agent+"/boot.gd", scene)
	}
	if len(c.args) > 0 && !slices.Contains(c.args, "--") {
		list = append(list, "--")
	}
	return append(list, c.args...)
}

func vector(p image.Point) Vector2i { return Vector2i{X: p.X, Y: p.Y} }
