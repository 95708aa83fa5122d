package download

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
)

// Unpack writes the files of a zip to dir, unless there are more than maxEntries or
// they hold more than maxUnpacked bytes. It checks the whole list before it writes anything.
func Unpack(ctx context.Context, archive, dir string, maxEntries int, maxUnpacked int64) error {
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
			return fmt.Errorf("it holds more than %g GiB", float64(maxUnpacked)/(1<<30))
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
