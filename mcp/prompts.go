package mcp

import (
	"context"
	"fmt"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// prompts each take project_path and one argument of their own.
var prompts = []struct{ name, doc, argument, about, text string }{
	{"write_test", "Play a feature, and turn that into a Go test.", "feature", "What the test should prove.", `Write a Go test of this feature.

1. Start the game with godot_launch and clock "lockstep", and reach the feature with real input alone.
2. Note a selector for each node that you use. Prefer %Unique, text= and name: to paths.
3. Write the test with stagehand.Launch(t, project), Find(...).Click(), Hold and Expect(). Wait for conditions, never for a length of time.
4. Run go test. Then break the feature, see the test fail for that reason, and undo the break.`},

	{"diagnose_crash", "Find the cause of a crash or a script error.", "symptom", "What was seen, and what led to it.", `Find the cause of this failure.

1. Start the game with godot_launch and clock "lockstep", and start godot_dashcam.
2. Bring the failure about. godot_get_diagnostics gives each error's file, line and frame, also after a crash.
3. Read that script. Use godot_dashcam_query to see how the state came to be.
4. Fix the cause, and not only the line that failed. Launch again, repeat the same calls, and check that there are no game_errors.
Report the cause, the fix and the steps that showed it.`},

	{"audit_performance", "Measure a scene, and find what costs most.", "scene_path", "The scene, such as res://levels/city.tscn.", `Audit the performance of this scene.

1. Start it with godot_launch and scene, leaving headless out, so that it is drawn.
2. Sample TIME_PROCESS, TIME_PHYSICS_PROCESS and RENDER_TOTAL_DRAW_CALLS_IN_FRAME with godot_assert_performance, with a warm-up and the statistic p95.
3. godot_spatial_snapshot shows which nodes are many. Hide or disable one group at a time with godot_set_property, and sample again.
4. Run godot_check_leaks around a cycle that should leave nothing behind.
Report the three largest costs with their figures. If the renderer is a software one, say so: its times are not a player's.`},

	{"block_out_level", "Build a playable level from simple shapes.", "description", "The level: its goal, size and landmarks.", `Block out this level.

1. Read the player's scene and script for its size, speed and jump, and size every gap and step by them.
2. Make a new scene with create_scene and add_node: a floor and walls with collision, a light, a start and a goal. Name each node for its purpose.
3. Start it with godot_launch and scene. Look for bodies that overlap or float and for what no light reaches, and take screenshots.
4. Walk from the start to the goal with real input, and fix whatever stops you.
This needs a server with --tools all or catalog.`},

	{"plan_assets", "List the assets that a game needs, and find CC0 ones.", "theme", "The game's look, such as a foggy harbour.", `Plan the assets for this look.

1. Use list_project and read_scene to see what exists, and which nodes have placeholders.
2. List the textures, models and skies that are needed, the most visible first, each with the smallest resolution that serves.
3. Search the CC0 libraries for each, and look at the previews.
4. Show the list with its download sizes, and import only what is agreed. Keep the notice files.
This needs a server with --tools project, all or catalog.`},
}

func addPrompts(server *sdk.Server) {
	for _, p := range prompts {
		arguments := []*sdk.PromptArgument{{Name: p.argument, Description: p.about}, {Name: "project_path", Description: "The folder of project.godot."}}
		server.AddPrompt(&sdk.Prompt{Name: p.name, Description: p.doc, Arguments: arguments}, func(_ context.Context, get *sdk.GetPromptRequest) (*sdk.GetPromptResult, error) {
			var given strings.Builder
			for _, argument := range arguments {
				if value := get.Params.Arguments[argument.Name]; value != "" {
					fmt.Fprintf(&given, "%s: %s\n", argument.Name, value)
				} else {
					fmt.Fprintf(&given, "%s: not given; ask, unless it is plain.\n", argument.Name)
				}
			}
			return &sdk.GetPromptResult{Description: p.doc, Messages: []*sdk.PromptMessage{{Role: "user", Content: &sdk.TextContent{Text: p.text + "\n\n" + given.String()}}}}, nil
		})
	}
}
