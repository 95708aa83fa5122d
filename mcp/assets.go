package mcp

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/godot-stagehand/godot-stagehand/internal/assets"
	"github.com/godot-stagehand/godot-stagehand/internal/failure"
	"github.com/godot-stagehand/godot-stagehand/stagehand/project"
)

type sourceArgs struct {
	Source string `json:"source" need:"" enum:"polyhaven,ambientcg"`
}

type searchAssetsArgs struct {
	sourceArgs
	Kind  string `json:"kind" need:"" enum:"texture,hdri,model"`
	Query string `json:"query" doc:"Words that must all match, such as mossy rock."`
	Limit int    `json:"limit" default:"10" range:"1..100"`
}

type assetArgs struct {
	sourceArgs
	ID string `json:"asset_id" need:"" doc:"As a search gave it."`
}

type importAssetArgs struct {
	Project string `json:"project_path" need:"" doc:"The folder that holds project.godot."`
	assetArgs
	Variant string `json:"variant" doc:"As a preview lists it, such as 2k-jpg. The default is the smallest."`
	Folder  string `json:"folder" doc:"The default is res://assets/<source>/<asset_id>."`
}

var assetOperations = []Operation{
	Define(Operation{Tool: "search_assets", Tier: Reads, Doc: "Search Poly Haven or ambientCG for CC0 textures, skies or models."},
		func(c *Call, a searchAssetsArgs) (any, error) {
			service, err := assets.Open(a.Source)
			if err != nil {
				return nil, assetFailure(c, err)
			}
			found, total, err := service.Search(c, a.Query, assets.Kind(a.Kind), a.Limit)
			return orNothing(Fields{"assets": found, "total": total, "credit": service.Credit}, assetFailure(c, err))
		}),

	Define(Operation{Tool: "preview_asset", Tier: Reads, Doc: "Get a picture of a CC0 asset, its authors, and its variants with their sizes."},
		func(c *Call, a assetArgs) (any, error) { return orNothing(previewAsset(c, a)) }),

	DefineWrite(Operation{Tool: "import_asset", Confirms: true, Doc: "Download a CC0 asset into a project, with a notice of its source, authors and licence."},
		func(c *Call, a importAssetArgs) (Plan, error) {
			plan, err := planImport(c, a)
			return plan, assetFailure(c, err)
		}),
}

func previewAsset(c *Call, a assetArgs) (Reply, error) {
	service, err := assets.Open(a.Source)
	if err != nil {
		return Reply{}, assetFailure(c, err)
	}
	asset, err := service.Asset(c, a.ID)
	if err != nil {
		return Reply{}, assetFailure(c, err)
	}
	data := Fields{"asset": asset, "credit": service.Credit}
	picture, err := service.Thumbnail(c, asset)
	if err != nil { // The variants are still of use.
		return Reply{Data: merged(data, Fields{"no_picture": err.Error()})}, nil
	}
	return Reply{Data: data, Images: [][]byte{picture}}, nil
}

func planImport(c *Call, a importAssetArgs) (Plan, error) {
	p, err := project.Open(a.Project)
	if err != nil {
		return Plan{}, err
	}
	service, err := assets.Open(a.Source)
	if err != nil {
		return Plan{}, err
	}
	im, err := service.Plan(c, p, a.ID, a.Variant, a.Folder)
	if err != nil {
		return Plan{}, err
	}
	about := Fields{"folder": im.Folder, "notice": im.Notice, "variant": im.Variant.Name, "size": im.Variant.Size, "credit": service.Credit}
	plan := Plan{Target: filepath.Join(p.Dir(), strings.TrimPrefix(im.Notice, "res://")), Revision: im.Revision, Preview: about}
	if len(im.Replaces) > 0 {
		plan.Confirm = fmt.Sprintf("it may replace %d of the project's files, such as %s", len(im.Replaces), im.Replaces[0])
		plan.Preview = merged(Fields{"may_replace": im.Replaces[:min(50, len(im.Replaces))], "may_replace_count": len(im.Replaces)}, about)
	}
	plan.Apply = func() (Fields, error) {
		done, err := im.Apply(c, func(done, total int64) { c.Progress(float64(done), float64(total), "downloading") })
		if err != nil {
			return nil, assetFailure(c, err)
		}
		return merged(Fields{"files": done.Files, "skipped": append([]string{}, done.Skipped...), "revision": done.Revision}, about), nil
	}
	return plan, nil
}

func assetFailure(c *Call, err error) error {
	_, refused := errors.AsType[*project.Error](err)
	switch {
	case err == nil || c.Err() != nil:
		return err
	case refused || errors.Is(err, assets.ErrInvalid):
		return failure.InvalidParams.Errorf("%v", err)
	}
	return failure.IOError.Errorf("%v", err)
}
