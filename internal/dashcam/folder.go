package dashcam

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/godot-stagehand/godot-stagehand/internal/files"
	"github.com/godot-stagehand/godot-stagehand/internal/suggest"
)

const (
	format    = "stagehand-clip"
	version   = 1
	extension = ".clip.json"
	maxFile   = 256 << 20
)

// A Folder keeps clips by name, each as <name>.clip.json. No name leads out of it.
type Folder string

type header struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
}

var clipName = regexp.MustCompile(`^[A-Za-z0-9][\w-]{0,99}$`)

func (f Folder) path(name, extension string) (string, error) {
	if !clipName.MatchString(name) || files.IsDeviceName(name) {
		return "", fmt.Errorf("%.200q is not a name for a clip: use up to 100 letters, digits, _ and -, and no Windows device name", name)
	}
	path := filepath.Join(string(f), name+extension)
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		return "", fmt.Errorf("%s is a link or a folder, not a clip", path)
	}
	return path, nil
}

// Save writes a clip whole or not at all, and returns its path. It fails with
// [fs.ErrExist] if the name is taken.
func (f Folder) Save(name string, c *Clip) (string, error) {
	path, err := f.path(name, extension)
	if err != nil {
		return "", err
	}
	if _, err := os.Lstat(path); err == nil {
		return "", fmt.Errorf("%s: %w; choose another name", path, fs.ErrExist)
	}
	data, err := json.Marshal(struct {
		header
		*Clip
	}{header{format, version}, c})
	if err != nil {
		return "", err
	}
	if err := files.Write(path, data); err != nil {
		return "", err
	}
	files.RemoveDrafts(string(f))
	return path, nil
}

// SaveGIF writes a clip's pictures as <name>.gif, and returns its path.
func (f Folder) SaveGIF(name string, c *Clip) (string, error) {
	path, err := f.path(name, ".gif")
	if err != nil {
		return "", err
	}
	return path, c.writeGIF(path)
}

// Load reads a clip.
func (f Folder) Load(name string) (*Clip, error) {
	path, err := f.path(name, extension)
	if err != nil {
		return nil, err
	}
	if info, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		names, _ := f.List() // They only add a hint.
		return nil, fmt.Errorf("there is no saved clip %q%s", name, suggest.Suffix(name, names))
	} else if err == nil && info.Size() > maxFile {
		return nil, fmt.Errorf("%s is above the limit of 256 MiB", path)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var file struct {
		header
		Clip
	}
	// A field of the wrong type does not keep the header from being read.
	err = json.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), &file)
	switch {
	case file.Format == format && file.Version != version:
		return nil, fmt.Errorf("%s has version %d, and this Stagehand reads version %d", path, file.Version, version)
	case err != nil:
		return nil, fmt.Errorf("%s is not a clip: %w", path, err)
	case file.Format != format || len(file.Frames) == 0:
		return nil, fmt.Errorf("%s is not a clip", path)
	}
	for i, frame := range file.Frames {
		if frame.Frame != file.First()+i {
			return nil, fmt.Errorf("%s is damaged: frame %d is missing", path, file.First()+i)
		}
	}
	return &file.Clip, nil
}

// List returns the names of the saved clips, in alphabetical order.
func (f Folder) List() ([]string, error) {
	entries, err := os.ReadDir(string(f))
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	names := []string{}
	for _, entry := range entries {
		if name, ok := strings.CutSuffix(entry.Name(), extension); ok && clipName.MatchString(name) {
			names = append(names, name)
		}
	}
	return names, err
}
