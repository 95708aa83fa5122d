package assets

import (
	"cmp"
	"context"
	"net/url"
	"strconv"
	"strings"

	"github.com/godot-stagehand/godot-stagehand/internal/download"
)

// ambientCG uses version 3 of that service's API, which gives no checksums.
type ambientCG struct{}

var ambientTypes = map[Kind]string{Texture: "material", HDRI: "hdri", Model: "3d-model"}

func (c ambientCG) search(ctx context.Context, s *Service, words string, kind Kind, limit int) ([]Asset, int, error) {
	return c.list(ctx, s, url.Values{
		"q": {words}, "type": {ambientTypes[kind]}, "sort": {"popular"}, "limit": {strconv.Itoa(limit)}, "include": {"type,title,tags"},
	})
}

func (c ambientCG) asset(ctx context.Context, s *Service, id string) (Asset, error) {
	found, _, err := c.list(ctx, s, url.Values{"id": {id}, "include": {"type,title,tags,thumbnails,downloads"}})
	for _, a := range found {
		if strings.EqualFold(a.ID, id) {
			return a, nil
		}
	}
	return Asset{}, cmp.Or(err, download.ErrNotThere)
}

func (ambientCG) list(ctx context.Context, s *Service, query url.Values) (found []Asset, total int, err error) {
	var answer struct {
		TotalResults int
		Assets       []struct {
			ID, Type, Title string
			Tags            []string
			Thumbnails      any
			Downloads       []struct {
				remote
				Attributes, Extension string
			}
		}
	}
	if err := s.ask(ctx, "/api/v3/assets?"+query.Encode(), &answer); err != nil {
		return nil, 0, err
	}
	for _, listed := range answer.Assets {
		a := Asset{
			ID: listed.ID, Name: cmp.Or(listed.Title, listed.ID), Kind: Texture, Authors: []string{s.title},
			Tags: listed.Tags, Page: "https://ambientcg.com/a/" + listed.ID,
		}
		for kind, name := range ambientTypes {
			if strings.EqualFold(name, listed.Type) {
				a.Kind = kind
			}
		}
		thumbnails, _ := listed.Thumbnails.(map[string]any)
		a.thumbnail, _ = thumbnails["256-PNG"].(string)
		for _, file := range listed.Downloads {
			if extension := strings.ToLower(file.Extension); isMedia("." + extension) {
				file.path = listed.ID + "_" + file.Attributes + "." + extension
			} else if extension != "zip" {
				continue
			}
			a.Variants = append(a.Variants, Variant{Name: strings.ToLower(file.Attributes), files: []remote{file.remote}})
		}
		found = append(found, a)
	}
	return found, answer.TotalResults, nil
}
