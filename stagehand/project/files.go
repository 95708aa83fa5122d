package project

import (
	"errors"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/godot-stagehand/godot-stagehand/internal/projectfs"
)

var (
	scriptFiles   = []string{".gd", ".cs", ".gdshader", ".gdshaderinc"}
	textResources = []string{".tscn", ".tres"}
)

// A Listing holds the res:// paths of a project's files, in lexical order.
type Listing struct {
	Scenes []string `json:"scenes"`
	// Scripts has the shaders too.
	Scripts   []string `json:"scripts"`
	Resources []string `json:"resources"`
	// Assets are the other files, such as images and sounds.
	Assets []string `json:"assets"`
}

// List returns the files that Godot sees: none that is hidden or below a .gdignore.
// It leaves out those behind a link that leaves the project, which cannot be read here.
func (p *Project) List() (Listing, error) {
	return p.list(func(res string) bool {
		_, err := p.Resolve(res)
		return !errors.Is(err, ErrOutside)
	})
}

func (p *Project) list(wanted func(res string) bool) (Listing, error) {
	l := Listing{[]string{}, []string{}, []string{}, []string{}}
	files, err := projectfs.Scan(p.dir)
	for _, file := range files {
		list := &l.Assets
		switch ext := file.Ext(); {
		case file.Ignored || strings.Contains("/"+file.Path, "/.") || ext == ".uid" || ext == ".import" || ext == ".godot" || !wanted(scheme+file.Path):
			continue
		case ext == ".tscn" || ext == ".scn":
			list = &l.Scenes
		case ext == ".tres" || ext == ".res":
			list = &l.Resources
		case slices.Contains(scriptFiles, ext):
			list = &l.Scripts
		}
		*list = append(*list, scheme+file.Path)
	}
	return l, err
}

// WriteFile works out the making or the replacing of any file. It does not check the content.
func (p *Project) WriteFile(name string, content []byte) (*Change, error) {
	return p.write(name, content)
}

func (p *Project) write(name string, content []byte, extensions ...string) (*Change, error) {
	old, err := p.look(name, extensions...)
	if err != nil {
		return nil, err
	}
	c, err := p.change(old, append([]byte{}, content...))
	if err == nil {
		c.Destroys = old.exists
	}
	return c, err
}

// DeleteFile works out the deleting of a file, with its .uid and .import files.
// The notes say what still refers to it.
func (p *Project) DeleteFile(name string) (*Change, error) {
	old, err := p.read(name)
	if err != nil {
		return nil, err
	}
	if info, err := os.Lstat(p.spelled(name)); err == nil && info.Mode()&os.ModeSymlink != 0 {
		return nil, ErrInvalid.at(name, 0, "it is a symbolic link; to delete the file that it leads to, name %s", old.path)
	}
	if strings.EqualFold(old.path, settingsFile) {
		return nil, ErrInvalid.at(old.path, 0, "a project cannot do without it")
	}
	c, err := p.change(old, nil)
	if err != nil {
		return nil, err
	}
	c.Destroys = true
	c.Notes = p.mentionsOf(old.path)
	return c, nil
}

// mentionsOf notes the first line of each other file that has a file's path or UID in quotes.
func (p *Project) mentionsOf(res string) (notes []Problem) {
	uid := p.uidOf(res)
	for _, other := range p.paths(slices.Concat(scriptFiles, textResources, []string{".godot"})...) {
		number := 0
		for line := range strings.Lines(p.consult(other).text) {
			if number++; other != res && mentions(line, other, res, uid) {
				notes = append(notes, Problem{other, number, "this refers to the deleted file"})
				break
			}
		}
	}
	return notes
}

// mentions reports whether a line of the file from names res, perhaps relatively or by its UID.
func mentions(line, from, res, uid string) bool {
	if !strings.Contains(line, path.Base(res)) && !strings.Contains(line, "uid://") {
		return false
	}
	for _, quote := range []string{`"`, "'"} {
		for _, part := range strings.Split(line, quote)[1:] {
			// An autoload has a star before its path, and a built-in script a backslash before each quote.
			if name := strings.Trim(part, `*\`); name != "" && (name == uid || beside(from, name) == res) {
				return true
			}
		}
	}
	return false
}
