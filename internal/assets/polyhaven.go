package assets

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"
)

// polyHaven follows swagger.yml in the repository Poly-Haven/Public-API.
type polyHaven struct{}

type havenAsset struct {
	Name, Category   string
	Type             int
	Tags, Categories []string
	Authors          map[string]any
	Downloads        int    `json:"download_count"`
	Thumbnail        string `json:"thumbnail_url"`
}

func (h havenAsset) as(id string) Asset {
	return Asset{
		ID: id, Name: h.Name, Kind: map[int]Kind{0: HDRI, 1: Texture, 2: Model}[h.Type], Authors: slices.Sorted(maps.Keys(h.Authors)),
		Tags: h.Tags, Page: "https://polyhaven.com/a/" + id, thumbnail: h.Thumbnail,
	}
}

func (polyHaven) search(ctx context.Context, s *Service, words string, kind Kind, _ int) (found []Asset, total int, err error) {
	var all map[string]havenAsset
	if err := s.ask(ctx, "/assets?type="+string(kind)+"s", &all); err != nil {
		return nil, 0, err
	}
	for id, h := range all {
		text := strings.ToLower(strings.Join(slices.Concat([]string{id, h.Name, h.Category}, h.Tags, h.Categories), " "))
		if !slices.ContainsFunc(strings.Fields(words), func(word string) bool { return !strings.Contains(text, word) }) {
			found = append(found, h.as(id))
		}
	}
	slices.SortFunc(found, func(a, b Asset) int { return cmp.Or(all[b.ID].Downloads-all[a.ID].Downloads, cmp.Compare(a.ID, b.ID)) })
	return found, len(found), nil
}

func (polyHaven) asset(ctx context.Context, s *Service, id string) (Asset, error) {
	var info havenAsset
	var parts map[string]json.RawMessage
	if err := s.ask(ctx, "/info/"+id, &info); err != nil {
		return Asset{}, err
	}
	if err := s.ask(ctx, "/files/"+id, &parts); err != nil {
		return Asset{}, err
	}
	a, variants := info.as(id), map[string][]remote{}
	for part, raw := range parts {
		var resolutions map[string]map[string]struct {
			remote
			Include map[string]remote
		}
		// Godot reads normal maps as OpenGL does. Extras, such as a colour chart, have another shape.
		wanted := map[Kind]bool{HDRI: part == "hdri", Model: part == "gltf", Texture: part != "gltf" && part != "nor_dx"}[a.Kind]
		if !wanted || json.Unmarshal(raw, &resolutions) != nil {
			continue
		}
		for resolution, formats := range resolutions {
			for format, file := range formats {
				address, err := url.Parse(file.URL)
				if err != nil || !isMedia(address.Path) {
					continue
				}
				name := strings.ToLower(resolution + "-" + format)
				file.path = path.Base(address.Path)
				variants[name] = append(variants[name], file.remote)
				for within, included := range file.Include {
					included.path = cmp.Or(within, ".")
					variants[name] = append(variants[name], included)
				}
			}
		}
	}
	for name, files := range variants {
		a.Variants = append(a.Variants, Variant{Name: name, files: files})
	}
	return a, nil
}
