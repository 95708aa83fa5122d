package assets

import (
	"context"
	"crypto/md5"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/godot-stagehand/godot-stagehand/internal/download"
	"github.com/godot-stagehand/godot-stagehand/internal/files"
	"github.com/godot-stagehand/godot-stagehand/stagehand/project"
)

// Imported says what an import wrote.
type Imported struct {
	// Files are res:// paths. The notice is the last.
	Files []string
	// Skipped names what a zip held besides pictures and models.
	Skipped []string
	// Revision is the SHA-256 of the notice.
	Revision string
}

// Apply downloads and checks every file, and only then writes them to the project.
// If a write fails, it undoes the others. progress, unless nil, is told of the bytes so far.
func (im *Import) Apply(ctx context.Context, progress func(done, total int64)) (Imported, error) {
	work, err := os.MkdirTemp("", "stagehand-asset-")
	if err != nil {
		return Imported{}, err
	}
	defer os.RemoveAll(work)
	staged := filepath.Join(work, "staged")
	count := &counter{total: im.Variant.Size, report: progress}
	for _, file := range im.Variant.files {
		if err := im.stage(ctx, file, work, staged, count); err != nil {
			return Imported{}, err
		}
	}
	names, skipped, err := mediaIn(staged)
	if err != nil {
		return Imported{}, err
	}
	if len(names) == 0 {
		return Imported{}, fmt.Errorf("%s holds no files that Godot can import", im.Asset.ID)
	}
	if err := files.Write(filepath.Join(staged, im.noticeName()), im.notice(names)); err != nil {
		return Imported{}, err
	}
	result := Imported{Skipped: skipped}
	var undo undoing
	for i, name := range append(names, im.noticeName()) {
		if err := ctx.Err(); err != nil {
			return Imported{}, errors.Join(err, undo.run())
		}
		change, err := im.put(name, staged, filepath.Join(work, strconv.Itoa(i)), &undo)
		if err != nil {
			return Imported{}, errors.Join(err, undo.run())
		}
		result.Files, result.Revision = append(result.Files, change.Path), change.After
	}
	return result, nil
}

// An undoing lists what takes back the writes so far, in the order of those.
type undoing []func() error

func (u undoing) run() (err error) {
	for _, step := range slices.Backward(u) {
		if failed := step(); failed != nil && !errors.Is(failed, fs.ErrNotExist) {
			err = errors.Join(err, fmt.Errorf("the import could not be undone: %w", failed))
		}
	}
	return err
}

// stage downloads a file into the folder staged, or unpacks it there.
func (im *Import) stage(ctx context.Context, file remote, work, staged string, count *counter) error {
	to := filepath.Join(work, "archive.zip")
	if file.path != "" {
		to = filepath.Join(staged, file.path)
	}
	if err := os.MkdirAll(filepath.Dir(to), 0o777); err != nil {
		return err
	}
	out, err := os.Create(to)
	if err != nil {
		return err
	}
	sum, before := md5.New(), count.done
	err = im.service.client.Get(ctx, file.URL, maxDownload-before, func(int64) io.Writer { return io.MultiWriter(out, sum, count) })
	switch err := errors.Join(err, out.Close()); {
	case err != nil:
		return err
	case file.MD5 != "" && !strings.EqualFold(file.MD5, hex.EncodeToString(sum.Sum(nil))):
		return fmt.Errorf("%s does not match its MD5 checksum, so nothing was imported: try again", file.URL)
	case file.path != "" && file.Size > 0 && file.Size != count.done-before: // A zip has checksums of its own.
		return fmt.Errorf("%s has %d bytes, and not the %d that are listed, so nothing was imported", file.URL, count.done-before, file.Size)
	case file.path != "":
		return nil
	}
	if err := download.Unpack(ctx, to, staged, maxFiles, maxUnpacked); err != nil {
		return fmt.Errorf("cannot unpack %s: %w", file.URL, err)
	}
	return nil
}

// put writes one staged file to the project, and adds to undo what takes that back.
func (im *Import) put(name, staged, backup string, undo *undoing) (*project.Change, error) {
	data, err := os.ReadFile(filepath.Join(staged, name))
	if err != nil {
		return nil, err
	}
	// Godot's paths take a backslash for a slash, also where this system does not.
	if strings.Contains(name, `\`) {
		return nil, fmt.Errorf("the name %q has a backslash", name)
	}
	change, err := im.project.WriteFile(im.Folder+"/"+name, data)
	if err != nil {
		return nil, err
	}
	takeBack := func() error { return os.Remove(change.File) }
	if change.Destroys {
		if !slices.Contains(im.Replaces, change.Path) {
			return nil, fmt.Errorf("%s exists, and the import was not planned to replace it: plan it again", change.Path)
		}
		if err := files.Copy(backup, change.File); err != nil {
			return nil, err
		}
		takeBack = func() error { return files.Copy(change.File, backup) }
	}
	at := len(*undo)
	for dir := filepath.Dir(change.File); isMissing(dir); dir = filepath.Dir(dir) {
		*undo = slices.Insert(*undo, at, func() error { return os.Remove(dir) })
	}
	if err := change.Apply(); err != nil {
		return nil, err
	}
	*undo = append(*undo, takeBack)
	return change, nil
}

func isMissing(path string) bool {
	_, err := os.Lstat(path)
	return errors.Is(err, fs.ErrNotExist)
}

func (im *Import) notice(names []string) []byte {
	line := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	return fmt.Appendf(nil, "%s\n\nSource:  %s, %s\nAuthors: %s\nLicence: CC0 1.0 Universal, https://creativecommons.org/publicdomain/zero/1.0/\nVariant: %s\n\nFiles:\n  %s\n",
		line(im.Asset.Name), im.service.title, im.Asset.Page, line(strings.Join(im.Asset.Authors, ", ")), im.Variant.Name, strings.Join(names, "\n  "))
}

// A counter counts the bytes of a download.
type counter struct {
	done, total int64
	report      func(done, total int64)
}

// Write reports the first bytes, the last, and each MiB.
func (c *counter) Write(data []byte) (int, error) {
	before := c.done
	c.done += int64(len(data))
	if c.report != nil && (before == 0 || before>>20 != c.done>>20 || c.done == c.total) {
		c.report(c.done, max(c.done, c.total))
	}
	return len(data), nil
}
