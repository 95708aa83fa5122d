package mcp

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/godot-stagehand/godot-stagehand/internal/failure"
	"github.com/godot-stagehand/godot-stagehand/internal/files"
	"github.com/godot-stagehand/godot-stagehand/visual"
)

type baselineName string

var safeName = regexp.MustCompile(`^[A-Za-z0-9]([\w.-]{0,126}[A-Za-z0-9])?$`)

func (n baselineName) Check() error {
	if name := string(n); !safeName.MatchString(name) || strings.Contains(name, "..") || files.IsDeviceName(name) {
		return fmt.Errorf("%.200q must be 1 to 128 letters, digits, _, - and single dots, with a letter or digit at each end, and no device's name", name)
	}
	return nil
}

type baselineArgs struct {
	Name baselineName `json:"name" need:"" doc:"The baseline is <name>.png."`
	cropArgs
}

type tolerance struct {
	Share       float64 `json:"threshold" range:"0..1" doc:"The share of pixels that may differ."`
	Sensitivity float64 `json:"pixel_sensitivity" range:"0..1" doc:"How far a channel may be off before its pixel differs."`
}

type diffArgs struct {
	baselineArgs
	tolerance
}

func (s *Session) baselinePath(name baselineName) string {
	return filepath.Join(cmp.Or(s.BaselineDir, "stagehand-baselines"), string(name)+".png")
}

func (s shot) facts(name baselineName) Fields {
	facts := merged(s.size(), Fields{"name": name, "frame": s.frame})
	if s.selector != "" {
		facts["selector"] = s.selector
	}
	return facts
}

func (s shot) saveBaseline(in *Session, name baselineName) (any, error) {
	path := in.baselinePath(name)
	return orNothing(Reply{Data: merged(s.facts(name), Fields{"path": path}), Prose: fmt.Sprintf("Saved the baseline %q as %s.", name, path)}, visual.Save(path, s.Image))
}

func (s shot) diff(in *Session, name baselineName, allowed tolerance) (any, error) {
	path := in.baselinePath(name)
	want, err := visual.Load(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is no baseline %q at %s; save one first", name, path)
	} else if err != nil {
		return nil, err
	}
	exact := visual.Compare(want, s.Image, visual.MaxShare(allowed.Share))
	diff := exact
	if allowed.Sensitivity > 0 {
		diff = visual.Compare(want, s.Image, visual.MaxShare(allowed.Share), visual.MaxDistance(int(allowed.Sensitivity*255+1e-9)))
	}
	result := merged(s.facts(name), Fields{
		"pass": diff.Match(), "total_pixels": diff.Compared, "diff_pixels": diff.Pixels, "diff_ratio": float64(diff.Pixels) / float64(max(1, diff.Compared)),
		"max_delta": float64(exact.MaxDistance()) / 255, "threshold": allowed.Share, "pixel_sensitivity": allowed.Sensitivity,
		"baseline_width": want.Bounds().Dx(), "baseline_height": want.Bounds().Dy(), "baseline_path": path,
	})
	stem := filepath.Join(cmp.Or(in.DiffDir, "stagehand-diffs"), string(name))
	actual, marked := stem+"-actual.png", stem+"-diff.png"
	os.Remove(actual) // Those of an earlier failure would mislead.
	os.Remove(marked)
	if diff.Match() {
		return Reply{Data: result, Prose: fmt.Sprintf("PASS: the picture matches the baseline %q (%d pixels differ).", name, diff.Pixels)}, nil
	}
	keep := func(key, path string, data []byte) {
		if err := files.Write(path, data); err != nil {
			key, path = "artifact_error", err.Error()
		}
		result[key] = path
	}
	if keep("actual_image_path", actual, s.png()); diff.SameSize() {
		keep("diff_image_path", marked, PNG(diff.Image()))
	} else {
		result["size_mismatch"] = true
	}
	failed := failure.Assertion.Errorf("the picture differs from the baseline %q: %v; see %s", name, diff, actual)
	return Reply{Data: result, Prose: "FAIL: " + failed.Message}, failed
}
