// Package project reads, checks and edits the files of a Godot project.
//
//	func TestProject(t *testing.T) { project.Check(t, "../game") }
//
// An edit is made in two steps. A method such as [Project.AddNode] checks it
// and returns a [Change], and writes nothing; [Change.Apply] makes it. All that
// an edit does not touch is kept byte for byte.
//
// A file's path is relative to the project, a res:// path, or absolute. A node's
// path is relative to the root of its scene, which is ".".
//
// Only [Project.Run] advances any frames.
package project

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/godot-stagehand/godot-stagehand/internal/projectfs"
	"github.com/godot-stagehand/godot-stagehand/internal/suggest"
)

const (
	scheme       = "res://"
	settingsFile = scheme + "project.godot"
)

// A Project is a Godot project on disk. It keeps nothing of the files between
// calls, and is safe for concurrent use.
type Project struct {
	dir string
}

// Open returns the project in dir, which may also name its project.godot.
func Open(dir string) (*Project, error) {
	absolute, err := filepath.Abs(projectfs.Folder(dir))
	if err != nil {
		return nil, err
	}
	if _, err := os.Stat(filepath.Join(absolute, "project.godot")); missing(err) {
		return nil, ErrNoFile.errorf("there is no project.godot in %s: name the folder that holds it", absolute)
	}
	if absolute, err = filepath.EvalSymlinks(absolute); err != nil {
		return nil, err
	}
	return &Project{absolute}, nil
}

// Dir returns the absolute folder that res:// stands for.
func (p *Project) Dir() string { return p.dir }

func missing(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// Resolve returns the res:// path of a file, which need not exist, after following
// symbolic links. It refuses a path that ends up outside the project.
func (p *Project) Resolve(name string) (string, error) {
	if strings.HasPrefix(name, "uid://") {
		if name = p.pathOfUID(name); !strings.HasPrefix(name, scheme) {
			return "", ErrNoFile.errorf("no file has the UID %s", name)
		}
	}
	if rest := strings.TrimPrefix(name, scheme); rest == "" || strings.Contains(rest, "://") || strings.ContainsFunc(rest, func(r rune) bool { return r < ' ' }) {
		return "", ErrInvalid.errorf("%q is not the path of a file in the project", name)
	}
	existing, below := p.spelled(name), ""
	for _, err := os.Lstat(existing); missing(err) && existing != filepath.Dir(existing); _, err = os.Lstat(existing) {
		existing, below = filepath.Dir(existing), filepath.Join(filepath.Base(existing), below)
	}
	real, err := filepath.EvalSymlinks(existing)
	if missing(err) {
		return "", ErrOutside.at(name, 0, "it goes through a symbolic link that leads nowhere")
	} else if err != nil {
		return "", err
	}
	relative, err := filepath.Rel(p.dir, filepath.Join(real, below))
	if err != nil || !filepath.IsLocal(relative) {
		return "", ErrOutside.at(name, 0, "it is outside the project, which is %s", p.dir)
	}
	return scheme + filepath.ToSlash(relative), nil
}

// spelled returns the absolute path that a name spells, before any link is followed.
func (p *Project) spelled(name string) string {
	if name = strings.ReplaceAll(name, `\`, "/"); filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return p.onDisk(name)
}

func local(res string) string { return filepath.FromSlash(strings.TrimPrefix(res, scheme)) }

func (p *Project) onDisk(res string) string { return filepath.Join(p.dir, local(res)) }

func (p *Project) has(res string) bool {
	_, err := os.Stat(p.onDisk(res))
	return err == nil
}

func extension(name string) string { return strings.ToLower(path.Ext(name)) }

func (p *Project) noFile(res string) error {
	return ErrNoFile.at(res, 0, "there is no such file%s", suggest.Suffix(res, p.paths(extension(res))))
}

// paths lists the files that Godot sees, with these extensions or else with any.
func (p *Project) paths(extensions ...string) (list []string) {
	files, _ := projectfs.Scan(p.dir) // Those that it reached are enough for hints and notes.
	for _, file := range files {
		if !file.Ignored && (len(extensions) == 0 || slices.Contains(extensions, file.Ext())) {
			list = append(list, scheme+file.Path)
		}
	}
	return list
}
