package mcp

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"image"
	"image/png"
	"path/filepath"
	"strings"

	"github.com/godot-stagehand/godot-stagehand/internal/failure"
	"github.com/godot-stagehand/godot-stagehand/internal/files"
	"github.com/godot-stagehand/godot-stagehand/stagehand"
)

type cropArgs struct {
	Selector Selector `json:"selector" doc:"Take only what this node covers."`
}

type screenshotArgs struct {
	cropArgs
	FullPage bool `json:"full_page" default:"true" doc:"Has no effect: without a selector, the whole screen is taken."`
}

type screenshotStepArgs struct {
	cropArgs
	Output string `json:"output" doc:"The file, within the run's screenshots folder. The default is from the step's name."`
}

func (a screenshotStepArgs) Check() error {
	if a.Output != "" && (!filepath.IsLocal(a.Output) || strings.ContainsAny(a.Output, `:\`) || strings.Contains("/"+a.Output+"/", "/../") || strings.HasSuffix(a.Output, "/")) {
		return fmt.Errorf("output: %q must be the relative path of a file, with no .., : or backslash", a.Output)
	}
	return nil
}

type screenshotCommandArgs struct {
	cropArgs
	Out         string       `json:"out" doc:"Write the PNG file here."`
	Baseline    baselineName `json:"baseline" doc:"Save it as this baseline."`
	Diff        baselineName `json:"diff" doc:"Compare it with this baseline."`
	BaselineDir string       `json:"baseline_dir" default:"stagehand-baselines"`
	DiffDir     string       `json:"artifact_dir" default:"stagehand-diffs"`
	tolerance
}

func (a screenshotCommandArgs) Check() error {
	if a.Baseline != "" && a.Diff != "" {
		return errors.New("give --baseline or --diff, not both")
	}
	return nil
}

var pictureCodes = failure.Codes{stagehand.ErrUnsupported: failure.RendererUnavailable}

var screenshotOperations = []Operation{
	OnGame(Operation{Tool: "godot_screenshot", Method: "screenshot", Tier: Reads, codes: pictureCodes, Doc: "Take a picture of the game, or of one node."},
		func(_ *Call, g *stagehand.Game, a screenshotArgs) (any, error) {
			taken := a.take(g)
			return Reply{Images: [][]byte{taken.png()}, Prose: fmt.Sprintf("frame %d, %dx%d", taken.frame, taken.Bounds().Dx(), taken.Bounds().Dy())}, nil
		}),

	OnGame(Operation{Action: "screenshot", codes: pictureCodes, Doc: "Take a picture, and write it if the run has an output folder."},
		func(_ *Call, g *stagehand.Game, a screenshotStepArgs) (any, error) {
			taken := a.take(g)
			return Reply{Images: [][]byte{taken.png()}, Data: taken.size()}, nil
		}),

	OnGame(Operation{Tool: "godot_screenshot_save_baseline", Action: "save_baseline", Method: "screenshot", codes: pictureCodes, Doc: "Save a picture as a baseline, in place of any of that name."},
		func(c *Call, g *stagehand.Game, a baselineArgs) (any, error) {
			return a.take(g).saveBaseline(c.Session, a.Name)
		}),

	OnGame(Operation{Tool: "godot_screenshot_diff", Action: "screenshot_diff", Method: "screenshot", codes: pictureCodes, Doc: "Compare a picture with its baseline."},
		func(c *Call, g *stagehand.Game, a diffArgs) (any, error) {
			return a.take(g).diff(c.Session, a.Name, a.tolerance)
		}),

	OnGame(Operation{Command: "screenshot", codes: pictureCodes, Doc: "Take a picture, and print it, write it, save it as a baseline or compare it."}, screenshotCommand),
}

func screenshotCommand(_ *Call, g *stagehand.Game, a screenshotCommandArgs) (any, error) {
	taken, folders := a.take(g), &Session{BaselineDir: a.BaselineDir, DiffDir: a.DiffDir}
	if a.Out != "" {
		if err := files.Write(a.Out, taken.png()); err != nil {
			return nil, err
		}
	}
	result := merged(taken.size(), Fields{"mime_type": "image/png", "frame": taken.frame})
	switch {
	case a.Baseline != "":
		return taken.saveBaseline(folders, a.Baseline)
	case a.Diff != "":
		return taken.diff(folders, a.Diff, a.tolerance)
	case a.Out != "":
		return merged(result, Fields{"path": a.Out}), nil
	}
	return merged(result, Fields{"data": base64.StdEncoding.EncodeToString(taken.png())}), nil
}

// A shot is a picture of the game.
type shot struct {
	image.Image
	selector Selector
	frame    int
}

func (a cropArgs) take(g *stagehand.Game) shot {
	if a.Selector == "" {
		return shot{g.Screenshot(), "", g.Frame()}
	}
	return shot{a.Selector.first(g).Screenshot(), a.Selector, g.Frame()}
}

func (s shot) size() Fields { return Fields{"width": s.Bounds().Dx(), "height": s.Bounds().Dy()} }

func (s shot) png() []byte { return PNG(s.Image) }

// PNG encodes a picture for a [Reply].
func PNG(picture image.Image) []byte {
	var out bytes.Buffer
	_ = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&out, picture) // Only an empty picture fails, and a screenshot is never empty.
	return out.Bytes()
}
