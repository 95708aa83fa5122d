package mcp_test

import (
	"bytes"
	"image/color"
	"image/png"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestScreenshotsAndBaselines(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("DISPLAY", "")
	c := launched(t, "menu", obj{"headless": nil, "expect_screenshots": true})

	taken := c.call("godot_screenshot", obj{"selector": "name:Swatch"})
	picture, err := png.Decode(bytes.NewReader(taken.Content[0].(*sdk.ImageContent).Data))
	require.NoError(t, err)
	assert.Equal(t, color.RGBA{255, 0, 0, 255}, picture.At(39, 19))
	assert.Equal(t, "frame 1, 40x20", textOf(taken))

	swatch := func(more obj) obj {
		more["name"], more["selector"] = "swatch", "name:Swatch"
		return more
	}
	c.fails("godot_screenshot_diff", swatch(obj{}), "there is no baseline")
	assert.Subset(t, c.ok("godot_screenshot_save_baseline", swatch(obj{})), obj{"name": "swatch", "path": "stagehand-baselines/swatch.png", "width": 40.0, "height": 20.0})
	assert.Subset(t, c.ok("godot_screenshot_diff", swatch(obj{})), obj{"pass": true, "total_pixels": 800.0, "diff_pixels": 0.0})

	c.ok("godot_set_property", obj{"selector": "name:Swatch", "property": "color.g", "value": 0.2})
	assert.Subset(t, dataOf(t, c.fails("godot_screenshot_diff", swatch(obj{"pixel_sensitivity": 0.19}), "FAIL")),
		obj{"pass": false, "diff_ratio": 1.0, "max_delta": 0.2, "diff_image_path": "stagehand-diffs/swatch-diff.png"})
	assert.FileExists(t, "stagehand-diffs/swatch-actual.png")
	c.ok("godot_screenshot_diff", swatch(obj{"pixel_sensitivity": 0.2}))
	c.ok("godot_screenshot_diff", swatch(obj{"threshold": 1}))
	assert.NoFileExists(t, "stagehand-diffs/swatch-diff.png")

	assert.Subset(t, dataOf(t, c.fails("godot_screenshot_diff", obj{"name": "swatch", "threshold": 1})), obj{"size_mismatch": true, "total_pixels": 0.0, "baseline_width": 40.0})
	for _, name := range []string{"../out", "a/b", `a\b`, "/abs", "a..b", ".a", "NUL", ""} {
		c.fails("godot_screenshot_save_baseline", obj{"name": name}, "name: ")
	}
	launched(t, "menu", nil).fails("godot_screenshot", nil, "code=renderer_unavailable")
}
