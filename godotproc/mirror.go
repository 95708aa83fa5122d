package godotproc

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/godot-stagehand/godot-stagehand/internal/files"
	"github.com/godot-stagehand/godot-stagehand/internal/projectfs"
)

// moveToMirror brings a copy of the project in the cache up to date, and points
// p at it.
func (p *Project) moveToMirror(ctx context.Context) error {
	mirror, err := projectfs.Cache(p.Dir, "mirror")
	if err != nil {
		return err
	}
	unlock, err := files.Lock(ctx, mirror+".lock")
	if err != nil {
		return err
	}
	defer unlock()
	if err := os.MkdirAll(mirror, 0o777); err != nil {
		return err
	}
	mirrored, err := projectfs.Scan(mirror)
	if err != nil {
		return err
	}
	extra := make(map[string]projectfs.File, len(mirrored))
	for _, file := range mirrored {
		extra[file.Path] = file
	}
	for _, file := range p.Files {
		if !isCopyOf(extra[file.Path], file) {
			to, modified := filepath.Join(mirror, file.Path), time.Unix(0, file.Modified)
			if err := errors.Join(files.Copy(to, filepath.Join(p.Dir, file.Path)), os.Chtimes(to, modified, modified)); err != nil {
				return err
			}
		}
		delete(extra, file.Path)
	}
	for path, file := range extra {
		if ext := file.Ext(); ext != ".import" && ext != ".translation" { // The importer wrote those.
			if err := os.Remove(filepath.Join(mirror, path)); err != nil {
				return err
			}
		}
	}
	p.Dir = mirror
	if !p.writable() {
		return errors.New("the cache folder " + mirror + " cannot be written either")
	}
	return nil
}

// isCopyOf reports whether a file in the mirror is up to date. A copy gets the
// modification time of its source, but its own time of change, where the system keeps that.
func isCopyOf(mirrored, source projectfs.File) bool {
	unchangedSince := source.Changed < mirrored.Changed || source.Changed == source.Modified && mirrored.Changed == mirrored.Modified
	return mirrored.Size == source.Size && mirrored.Modified == source.Modified && unchangedSince
}
