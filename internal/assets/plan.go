package assets

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/godot-stagehand/godot-stagehand/stagehand/project"
)

const (
	maxDownload = 256 << 20
	maxUnpacked = 512 << 20
	maxFiles    = 200
)

// An Import has been checked as far as it can be without a download, and not yet made.
type Import struct {
	Asset   Asset
	Variant Variant
	// Folder and Notice are res:// paths. The notice names the source, the authors and the licence.
	Folder, Notice string
	// Revision is the SHA-256 of the notice as it is now, or "" if there is none.
	Revision string
	// Replaces lists the files that Apply may overwrite. What a zip holds is not
	// known yet, so for one it lists every picture and model in the folder.
	Replaces []string

	service *Service
	project *project.Project
}

// Plan works out the import of an asset, and writes nothing. The default variant
// is the smallest, and the default folder res://assets/<service>/<id>.
func (s *Service) Plan(ctx context.Context, p *project.Project, id, variant, folder string) (*Import, error) {
	a, err := s.Asset(ctx, id)
	if err != nil {
		return nil, err
	}
	im := &Import{Asset: a, service: s, project: p}
	if im.Variant, err = a.variant(variant); err != nil {
		return nil, err
	}
	if folder == "res://" {
		folder = "."
	}
	if im.Folder, err = p.Resolve(cmp.Or(folder, path.Join("assets", s.name, a.ID))); err != nil {
		return nil, err
	}
	if info, err := os.Stat(im.onDisk(im.Folder)); err == nil && !info.IsDir() {
		return nil, invalidf("%s is a file, not a folder", im.Folder)
	}
	names := []string{im.noticeName()}
	for _, file := range im.Variant.files {
		switch {
		case file.path == "":
			existing, _, err := mediaIn(im.onDisk(im.Folder))
			if err != nil {
				return nil, err
			}
			for _, name := range existing {
				if res, err := p.Resolve(im.Folder + "/" + name); err == nil {
					im.Replaces = append(im.Replaces, res)
				}
			}
		case !filepath.IsLocal(file.path) || strings.ContainsAny(file.path, `\:`) || !isMedia(file.path):
			return nil, invalidf("%s lists the file %q, which is not a picture or a model within the asset's folder", s.title, file.path)
		default:
			names = append(names, file.path)
		}
	}
	for i, name := range names {
		change, err := p.WriteFile(im.Folder+"/"+name, nil)
		if err != nil {
			return nil, err
		}
		if i == 0 {
			im.Notice, im.Revision = change.Path, change.Before
		}
		if change.Destroys {
			im.Replaces = append(im.Replaces, change.Path)
		}
	}
	return im, nil
}

func (a Asset) variant(name string) (Variant, error) {
	var names []string
	for _, v := range a.Variants {
		switch {
		case name != "" && !strings.EqualFold(name, v.Name):
			names = append(names, v.Name)
		case v.Size > maxDownload:
			return v, invalidf("%s of %s has %d MiB, which is above the limit of %d MiB", v.Name, a.ID, v.Size>>20, maxDownload>>20)
		case len(v.files) > maxFiles:
			return v, invalidf("%s of %s has more than %d files", v.Name, a.ID, maxFiles)
		default:
			return v, nil
		}
	}
	if len(names) == 0 {
		return Variant{}, invalidf("%s has no files that Godot can import", a.ID)
	}
	return Variant{}, invalidf("%s has no variant %q; it has %s", a.ID, name, strings.Join(names, ", "))
}

func (im *Import) noticeName() string { return im.Asset.ID + "_" + im.Variant.Name + "_NOTICE.txt" }

func (im *Import) onDisk(res string) string {
	return filepath.Join(im.project.Dir(), filepath.FromSlash(strings.TrimPrefix(res, "res://")))
}

// isMedia reports whether a file is a picture or part of a model. No other is
// imported: a script or a resource can hold code, and a .blend file needs Blender.
func isMedia(name string) bool {
	return slices.Contains([]string{".jpg", ".jpeg", ".png", ".webp", ".exr", ".hdr", ".gltf", ".glb", ".bin", ".obj", ".mtl"}, strings.ToLower(path.Ext(name)))
}

// mediaIn lists the pictures and models below a folder that need not exist, and its other files.
func mediaIn(dir string) (media, others []string, err error) {
	err = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || entry.IsDir():
		case isMedia(name):
			media = append(media, name)
		default:
			others = append(others, name)
		}
		return err
	})
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return media, others, err
}
