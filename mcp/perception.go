package mcp

import (
	"errors"
	"fmt"

	"github.com/godot-stagehand/godot-stagehand/stagehand"
)

// A stage is a game, or some of its 3D nodes.
type stage interface {
	Overlaps(tolerance float64, limit int) stagehand.Findings
	Floating(gap float64, limit int) stagehand.Findings
	InView(limit int) stagehand.Findings
	Unlit(limit int) stagehand.Findings
}

type check3DArgs struct {
	Kind      string   `json:"kind" need:"" enum:"overlaps,floating,in_view,unlit"`
	Selector  Selector `json:"selector" doc:"Only what is at or below these nodes. The default is every mesh, or every body that is not static."`
	Tolerance *float64 `json:"tolerance" range:"0.." doc:"How deep a body may sink, or how high it may float. The default is 0.05."`
	Limit     int      `json:"limit" default:"20" range:"0..500"`
}

func (a check3DArgs) Check() error {
	if a.Tolerance != nil && a.Kind != "overlaps" && a.Kind != "floating" {
		return errors.New("tolerance is for overlaps and floating")
	}
	return nil
}

func (a check3DArgs) run(g *stagehand.Game) stagehand.Findings {
	var among stage = g
	if a.Selector != "" {
		among = g.Find(string(a.Selector))
	}
	tolerance := 0.05
	if a.Tolerance != nil {
		tolerance = *a.Tolerance
	}
	switch a.Kind {
	case "overlaps":
		return among.Overlaps(tolerance, a.Limit)
	case "floating":
		return among.Floating(tolerance, a.Limit)
	case "in_view":
		return among.InView(a.Limit)
	}
	return among.Unlit(a.Limit)
}

type debugViewArgs struct {
	View string `json:"view" need:"" enum:"wireframe,overdraw,lighting"`
}

var perceptionOperations = []Operation{
	OnGame(Operation{Tool: "godot_check_3d", Method: "check_3d", Tier: Reads, Doc: "List the 3D bodies that are sunk into others or float, what the camera sees and what is occluded, or the meshes that no light reaches."},
		func(_ *Call, g *stagehand.Game, a check3DArgs) (any, error) { return a.run(g), nil }),

	OnGame(Operation{Tool: "godot_debug_screenshot", Method: "debug_screenshot", Tier: Reads, codes: pictureCodes, Doc: "Take a picture of the 3D scene as a wireframe, as overdraw (brighter is more) or with lighting only."},
		func(_ *Call, g *stagehand.Game, a debugViewArgs) (any, error) {
			picture := g.DebugScreenshot(stagehand.DebugView(a.View))
			return Reply{Images: [][]byte{PNG(picture)}, Prose: fmt.Sprintf("%s, frame %d, %dx%d", a.View, g.Frame(), picture.Bounds().Dx(), picture.Bounds().Dy())}, nil
		}),
}
