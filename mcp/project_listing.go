package mcp

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/godot-stagehand/godot-stagehand/internal/failure"
	"github.com/godot-stagehand/godot-stagehand/stagehand/project"
)

type listingArgs struct {
	inProject
	Folder   string `json:"folder" doc:"Only the files below this folder: relative, res:// or absolute."`
	MaxFiles int    `json:"max_files" default:"1000" range:"4.." doc:"The four lists share these evenly."`
	Offset   int    `json:"offset" range:"0.." doc:"Skip this many files of each list."`
}

// A listing is a project as list_project gives it.
type listing struct {
	Note string `json:"note,omitempty"`
	project.Info
	project.Listing
	// Omitted counts, by list, the files that come after those in it.
	Omitted map[string]int `json:"omitted,omitempty"`
}

func listProject(_ *Call, p *project.Project, a listingArgs) (any, error) {
	prefix, err := a.prefix(p)
	if err != nil {
		return nil, err
	}
	result := listing{Omitted: map[string]int{}}
	if result.Info, err = p.Info(); err != nil {
		return nil, err
	}
	if result.Listing, err = p.List(); err != nil {
		return nil, err
	}
	lists := []*[]string{&result.Scenes, &result.Scripts, &result.Resources, &result.Assets}
	for _, list := range lists {
		below := slices.DeleteFunc(*list, func(file string) bool { return !strings.HasPrefix(file, prefix) })
		*list = below[min(a.Offset, len(below)):]
	}
	// Each list keeps the same number, so thousands of pictures cannot hide the scenes.
	share := largestShare(lists, a.MaxFiles, func(list *[]string) int { return len(*list) })
	for i, name := range []string{"scenes", "scripts", "resources", "assets"} {
		if files := *lists[i]; len(files) > share {
			result.Omitted[name], *lists[i] = len(files)-share, files[:share]
			result.Note = fmt.Sprintf("This is not all of the files, to stay within max_files. omitted counts the rest of each list. For the next ones, give offset %d. Or name a folder, or raise max_files.", a.Offset+share)
		}
	}
	return result, nil
}

// prefix returns what the res:// paths in the folder begin with.
func (a listingArgs) prefix(p *project.Project) (string, error) {
	if a.Folder == "" || a.Folder == "res://" {
		return "", nil
	}
	folder, err := p.Resolve(a.Folder)
	if err != nil || folder == "res://." {
		return "", err
	}
	if info, err := os.Stat(filepath.Join(p.Dir(), strings.TrimPrefix(folder, "res://"))); err != nil || !info.IsDir() {
		return "", failure.InvalidParams.Errorf("the project has no folder %q", a.Folder)
	}
	return folder + "/", nil
}
