// Package projectfs lists the files of a Godot project, and remembers what was
// learned from each until it changes.
package projectfs

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// A File is one regular file of a project.
type File struct {
	// Path is what follows res://.
	Path string
	Size int64
	// Modified counts nanoseconds since 1970.
	Modified int64
	// Changed is as Modified, but where the system keeps it, no program can set it back.
	Changed int64
	// Ignored is true below a .gdignore or in a nested project, where Godot
	// imports nothing.
	Ignored bool
}

// Ext returns the file's extension in lower case, with its dot.
func (f File) Ext() string { return strings.ToLower(path.Ext(f.Path)) }

// Folder returns the folder of a project that may be named by its project.godot.
// It does not clean the path, which may be from [Trackable].
func Folder(project string) string {
	if dir, name := filepath.Split(project); name == "project.godot" {
		project = dir
	}
	return cmp.Or(project, ".")
}

// Scan lists the files below dir in lexical order. Like Godot, it follows
// symbolic links and passes over hidden folders. It leaves dir as it is
// spelled, which the test cache depends on.
func Scan(dir string) ([]File, error) {
	var s scanner
	info, err := os.Stat(dir)
	if err != nil {
		return nil, err
	}
	err = s.folder(dir, "", false, []fs.FileInfo{info})
	return s.files, err
}

type scanner struct{ files []File }

func (s *scanner) folder(dir, prefix string, ignored bool, above []fs.FileInfo) error {
	entries, err := os.ReadDir(dir)
	if err != nil {
		if prefix != "" && unreachable(err) {
			return nil
		}
		return err
	}
	ignored = ignored || prefix != "" && slices.ContainsFunc(entries, func(e fs.DirEntry) bool {
		return e.Name() == ".gdignore" || e.Name() == "project.godot"
	})
	for _, entry := range entries {
		name := dir + string(filepath.Separator) + entry.Name()
		info, err := os.Stat(name)
		switch {
		case err != nil:
			if !unreachable(err) && entry.Type()&fs.ModeSymlink == 0 {
				return err
			}
		case info.Mode().IsRegular():
			s.files = append(s.files, File{prefix + entry.Name(), info.Size(), info.ModTime().UnixNano(), changed(info), ignored})
		case info.IsDir() && !strings.HasPrefix(entry.Name(), "."):
			if slices.ContainsFunc(above, func(a fs.FileInfo) bool { return os.SameFile(a, info) }) {
				continue // A link to a folder that holds it.
			}
			if err := s.folder(name, prefix+entry.Name()+"/", ignored, append(above, info)); err != nil {
				return err
			}
		}
	}
	return nil
}

// NewUIDFiles returns the .uid files that Godot has put, between two scans, beside
// files that were already there.
func NewUIDFiles(before, now []File) (paths []string) {
	old := make(map[string]bool, len(before))
	for _, file := range before {
		old[file.Path] = true
	}
	for _, file := range now {
		if owner, isUID := strings.CutSuffix(file.Path, ".uid"); isUID && old[owner] && !old[file.Path] {
			paths = append(paths, file.Path)
		}
	}
	return paths
}

// unreachable reports whether the game could not read the file either.
func unreachable(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission)
}
