package cli

import (
	"math"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/godot-stagehand/godot-stagehand/internal/failure"
	"github.com/godot-stagehand/godot-stagehand/internal/launcher"
	"github.com/godot-stagehand/godot-stagehand/mcp"
	"github.com/godot-stagehand/godot-stagehand/stagehand"
)

// manyAutoloads is how many make a project "heavy-autoloads".
const manyAutoloads = 8

func probeCommand() *cobra.Command {
	var project string
	var headed bool
	var timeout time.Duration
	const unbounded = math.MaxInt32
	launch := launcher.Settings{Host: "127.0.0.1", Timeout: unbounded, ImportTimeout: unbounded}
	cmd := &cobra.Command{Use: "hostcompat-probe", Short: "Launch a project, and print the traits that matter to automation.", Args: cobra.NoArgs}
	cmd.Flags().StringVar(&project, "project-path", "", "The project. Required.")
	cmd.Flags().StringVar(&launch.Engine, "godot-bin", "", "The Godot program.")
	cmd.Flags().StringSliceVar(&launch.Args, "game-args", nil, "Arguments for the game.")
	cmd.Flags().BoolVar(&headed, "headed", false, "Draw the game.")
	cmd.Flags().BoolVar(&launch.ByEnvironment, "env-only-activation", false, "Has no effect, as a launch needs no addon.")
	cmd.Flags().DurationVar(&timeout, "timeout", 10*time.Minute, "How long the whole command may take.")
	_ = cmd.MarkFlagRequired("project-path") // The flag exists.
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		ctx, cancel := bounded(cmd.Context(), timeout)
		defer cancel()
		_, unimported := os.Stat(filepath.Join(project, ".godot", "imported"))
		began := time.Now()
		launch.Headless = new(!headed)
		instance, _, err := launch.Start(ctx, project, stagehand.AllowErrors())
		if err != nil {
			return failure.Of(ctx, err)
		}
		defer instance.Close()
		traits := mcp.Fields{
			"engine": instance.Info().EngineVersion, "addon": instance.Info().AddonVersion,
			"time_to_ready_ms": time.Since(began).Milliseconds(), "cold_import": unimported != nil,
			"unprobed": []string{"own-cli-parser", "custom-input", "large-project", "host-strict-warnings"},
		}
		if err := instance.Try(ctx, func(g *stagehand.Game) { probe(g, traits) }); err != nil {
			return failure.Of(ctx, err)
		}
		return printJSON(cmd, traits)
	}
	return cmd
}

func probe(g *stagehand.Game, traits mcp.Fields) {
	autoloads, windows := []string{}, []mcp.Fields{}
	g.Eval(`get_children().filter(func(n): return n != n.get_tree().current_scene and n.name != &"StagehandServer").map(func(n): return n.name)`).Decode(&autoloads)
	found, _ := g.Find("/root >> class:Window").Inspect(stagehand.Inspection{Limit: 500, Properties: []string{"visible"}})
	for _, window := range found {
		windows = append(windows, mcp.Fields{"path": window.Path, "class": window.Class, "visible": window.Properties["visible"]})
	}
	mode := g.Eval(`["disabled", "canvas_items", "viewport"][content_scale_mode]`).String()
	factor, paused := g.Eval("content_scale_factor").Float(), g.Paused()
	// A launch embeds every window, so the project's own setting is what tells.
	embeds := g.Eval(`ProjectSettings.get_setting("display/window/subwindows/embed_subwindows")`).Bool()
	axes := []string{}
	for i, observed := range []bool{mode != "disabled" || factor != 1, embeds && len(windows) > 0, paused, len(autoloads) >= manyAutoloads} {
		if observed {
			axes = append(axes, []string{"content-scale", "embedded-subwindows", "paused-tree", "heavy-autoloads"}[i])
		}
	}
	traits["content_scale"] = mcp.Fields{
		"factor": factor, "mode": mode, "size": g.Eval("content_scale_size"),
		"aspect": g.Eval(`["ignore", "keep", "keep_width", "keep_height", "expand"][content_scale_aspect]`),
	}
	traits["autoloads"], traits["autoload_count"], traits["windows"], traits["axes"] = autoloads, len(autoloads), windows, axes
	traits["gui_embed_subwindows"], traits["embedded_subwindows"] = embeds, embeds && len(windows) > 0
	traits["paused_at_boot"], traits["node_count"] = paused, g.Eval("get_tree().get_node_count()")
}
