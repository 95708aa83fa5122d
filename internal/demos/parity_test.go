package demos

import (
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/godot-stagehand/godot-stagehand/stagehand"
	"github.com/godot-stagehand/godot-stagehand/visual"
)

const everyNode = `str(find_children("*", "", true, false).map(func(n): return [n.name, n.get("position")]))`

// The other demos that tests and measurements use. A small window keeps full drawing bearable.
func TestCheapFramesMatchFullDrawingElsewhere(t *testing.T) {
	t.Parallel()
	for name := range strings.FieldsSeq(`2d/pong 2d/finite_state_machine 2d/role_playing_game 2d/navigation_astar 2d/particles
		3d/platformer 3d/decals 3d/kinematic_character gui/control_gallery gui/input_mapping gui/translation gui/drag_and_drop gui/regex gui/gd_paint
		gui/multiple_resolutions gui/ui_mirroring gui/bidi_and_font_features gui/theming_override gui/pseudolocalization
		loading/serialization misc/pause`) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			small := stagehand.Size(480, 270)
			full, cheap := launch(t, name, small, stagehand.DrawEveryFrame()), launch(t, name, small)
			full.KeyDown("Right")
			cheap.KeyDown("Right")
			for frame := range 120 {
				require.Equal(t, full.Step(1).Eval(everyNode).String(), cheap.Step(1).Eval(everyNode).String(), "frame %d", frame)
			}
			want, got := full.Screenshot(), cheap.Screenshot()
			if diff := visual.Compare(want, got); !assert.True(t, diff.Match(), diff.String()) {
				dir := stagehand.ArtifactDir(t)
				require.NoError(t, errors.Join(visual.Save(filepath.Join(dir, "full.png"), want), visual.Save(filepath.Join(dir, "cheap.png"), got)))
			}
		})
	}
}
