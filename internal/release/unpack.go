package release

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
)

const (
	maxUnpacked = 2 << 30
	maxEntries  = 10_000
)

// unpack checks the whole list of an archive before it writes anything.
func unpack(ctx context.Context, archive, dir string) error {
	reader, err := zip.OpenReader(archive)
	if err != nil {
		return err
	}
	defer reader.Close()
	if len(reader.File) > maxEntries {
		return fmt.Errorf("it holds more than %d files", maxEntries)
	}
	room := uint64(maxUnpacked)
	for _, file := range reader.File {
		switch {
		case !filepath.IsLocal(file.Name):
			return fmt.Errorf("%q lies outside its folder", file.Name)
		case !file.Mode().IsRegular() && !file.Mode().IsDir():
			return fmt.Errorf("%q is neither a file nor a folder", file.Name)
		case file.UncompressedSize64 > room: // The zip package holds a file to its stated size.
			return fmt.Errorf("it holds more than %d GiB", maxUnpacked>>30)
		}
		room -= file.UncompressedSize64
	}
	for _, file := range reader.File {
		if err := ctx.Err(); err != nil {
			return err
		}
		if file.Mode().IsRegular() {
			if err := extract(file, filepath.Join(dir, file.Name)); err != nil {
				return err
			}
		}
	}
	return nil
}

func extract(file *zip.File, path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	content, err := file.Open()
	if err != nil {
		return err
	}
	defer content.Close()
	out, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644|file.Mode()&0o111)
	if err != nil {
		return err
	}
	_, err = io.Copy(out, content)
	return errors.Join(err, out.Sync(), out.Close())
}
