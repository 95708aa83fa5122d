package godotproc

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"strings"

	"github.com/godot-stagehand/godot-stagehand/internal/gdtext"
	"github.com/godot-stagehand/godot-stagehand/internal/projectfs"
	"github.com/godot-stagehand/godot-stagehand/internal/variant"
)

const (
	packMagic = 0x43504447 // "GDPC"
	// encrypted is a bit in the flags of a pack and in those of a file.
	encrypted = 1
	// relativeBase is a bit in the flags of a pack in format 2.
	relativeBase = 2
	maxSettings  = 64 << 20
)

var errEncrypted = errors.New("its pack is encrypted: start it yourself, and attach to it")

// IsExport reports whether p is an exported game, which is its own engine.
func (p *Project) IsExport() bool { return p.exported != nil }

// Exported returns the program of an exported game.
func (p *Project) Exported() *Engine { return p.exported }

// openExport reads the settings and the file names of the exported game at path.
func openExport(path string) (*Project, error) {
	program, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	if strings.EqualFold(filepath.Ext(program), ".pck") {
		return nil, fmt.Errorf("%s is a pack: name the exported program beside it", program)
	}
	p := &Project{Dir: filepath.Dir(program), settings: settings{}, exported: &Engine{Path: program}}
	stem := strings.TrimSuffix(path, filepath.Ext(path))
	// The engine looks in the same order. The last place is that of a macOS bundle.
	for _, pack := range []string{path, stem + ".pck", path + ".pck", filepath.Dir(path) + "/../Resources/" + filepath.Base(path) + ".pck"} {
		if found, err := p.readPack(pack, pack == path); err != nil {
			return nil, fmt.Errorf("cannot read the exported game %s: %w", program, err)
		} else if found {
			p.settings.override(filepath.Dir(path))
			return p, nil
		}
	}
	return nil, fmt.Errorf("%s is neither a project's folder nor an exported game: there is no pack in it or beside it", program)
}

// A packReader reads little-endian fields, and keeps its first error.
type packReader struct {
	io.Reader
	err error
}

func readerAt(file io.ReaderAt, offset int64) *packReader {
	if offset < 0 {
		return &packReader{err: io.ErrUnexpectedEOF}
	}
	return &packReader{Reader: bufio.NewReader(io.NewSectionReader(file, offset, math.MaxInt64-offset))}
}

func (r *packReader) read(fields ...any) {
	for _, field := range fields {
		if r.err == nil {
			r.err = binary.Read(r, binary.LittleEndian, field)
		}
	}
}

// counted reads bytes that follow their number.
func (r *packReader) counted() []byte {
	var size uint32
	if r.read(&size); size > maxSettings {
		r.err = errors.New("its pack is damaged")
		return nil
	}
	data := make([]byte, size)
	r.read(data)
	return data
}

func (p *Project) readPack(path string, embedded bool) (found bool, _ error) {
	file, err := os.Open(path)
	if errors.Is(err, os.ErrNotExist) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	defer file.Close()
	var start, base, directory int64
	var magic, format, major, minor, patch, flags, count uint32
	if embedded {
		const trailer = 12
		end, _ := file.Seek(-trailer, io.SeekEnd) // A shorter file has no magic.
		if readerAt(file, end).read(&start, &magic); magic != packMagic {
			return false, nil
		}
		start = end - start
	}
	r := readerAt(file, start)
	if r.read(&magic, &format, &major, &minor, &patch, &flags, &base, &directory); r.err != nil || magic != packMagic {
		return false, errors.New("its pack is damaged")
	}
	if major != 4 || minor < oldestMinor {
		return false, fmt.Errorf("it was made with Godot %d.%d, and Stagehand needs Godot 4.%d or a later 4.x", major, minor, oldestMinor)
	}
	if flags&encrypted != 0 {
		return false, errEncrypted
	}
	p.exported.Version, p.exported.Minor = fmt.Sprintf("%d.%d.%d", major, minor, patch), int(minor)
	if format > 2 || flags&relativeBase != 0 {
		base += start
	}
	if format == 2 {
		directory = 96 // It follows the header.
	}
	r = readerAt(file, start+directory)
	for r.read(&count); count > 0 && r.err == nil; count-- {
		name := strings.TrimPrefix(string(bytes.TrimRight(r.counted(), "\x00")), "res://")
		var offset, size int64
		r.read(&offset, &size, new([16]byte), &flags)
		p.Files = append(p.Files, projectfs.File{Path: name, Size: size})
		if name == "project.binary" && r.err == nil {
			if flags&encrypted != 0 {
				return false, errEncrypted
			}
			r.err = p.settings.readBinary(readerAt(file, base+offset))
		}
	}
	if r.err != nil {
		return false, fmt.Errorf("its pack is damaged: %w", r.err)
	}
	return true, nil
}

// readBinary reads the project.binary of an export.
func (s settings) readBinary(r *packReader) error {
	var magic, count uint32
	for r.read(&magic, &count); count > 0 && r.err == nil; count-- {
		key := string(r.counted())
		value, _ := variant.Unmarshal(r.counted()) // Only plain values are ever looked up.
		switch value := value.(type) {
		case string:
			s[key] = gdtext.Quote(value)
		case int64, bool:
			s[key] = fmt.Sprint(value)
		}
	}
	return r.err
}
