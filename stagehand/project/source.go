package project

import (
	"crypto/sha256"
	"encoding/hex"
	"io/fs"
	"os"
	"slices"
	"strings"
	"unsafe"
)

// maxFile bounds a file that is read.
const maxFile = 256 << 20

// A source is a file as it was when it was read.
type source struct {
	path, text string
	exists     bool
}

func (s source) revision() string {
	if !s.exists {
		return ""
	}
	return revisionOf(unsafe.Slice(unsafe.StringData(s.text), len(s.text))) // It is only read.
}

func revisionOf(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// look reads a file that need not exist. If extensions are given, it must have one of them.
func (p *Project) look(name string, extensions ...string) (s source, err error) {
	if s.path, err = p.Resolve(name); err != nil {
		return s, err
	}
	if len(extensions) > 0 && !slices.Contains(extensions, extension(s.path)) {
		return s, ErrInvalid.at(s.path, 0, "this needs a file whose name ends in %s", strings.Join(extensions, " or "))
	}
	root, err := os.OpenRoot(p.dir)
	if err != nil {
		return s, err
	}
	defer root.Close()
	return readFrom(root.FS(), s.path)
}

// read is look for a file that must exist.
func (p *Project) read(name string, extensions ...string) (source, error) {
	s, err := p.look(name, extensions...)
	if err == nil && !s.exists {
		err = p.noFile(s.path)
	}
	return s, err
}

// consult reads a file that another refers to. Like Godot it follows every
// link, so its text is for checks, and is never handed out.
func (p *Project) consult(res string) source {
	s, _ := readFrom(os.DirFS(p.dir), res) // What cannot be read counts as missing.
	return s
}

func readFrom(files fs.FS, res string) (source, error) {
	s, name := source{path: res}, strings.TrimPrefix(res, scheme)
	info, err := fs.Stat(files, name)
	switch {
	case missing(err):
		return s, nil
	case err != nil:
		return s, err
	case !info.Mode().IsRegular():
		return s, ErrInvalid.at(res, 0, "it is a folder, or something else that is not a file")
	case info.Size() > maxFile:
		return s, ErrInvalid.at(res, 0, "it is larger than the limit of %d MiB", maxFile>>20)
	}
	data, err := fs.ReadFile(files, name)
	s.text, s.exists = unsafe.String(unsafe.SliceData(data), len(data)), err == nil // Nothing else has data.
	return s, err
}
