package release

import (
	"bytes"
	"context"
	"crypto/sha512"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/godot-stagehand/godot-stagehand/internal/download"
	"github.com/godot-stagehand/godot-stagehand/internal/files"
)

const (
	sumsFile    = "SHA512-SUMS.txt"
	maxSums     = 1 << 20
	maxArchive  = 1 << 30
	maxUnpacked = 2 << 30
	maxEntries  = 10_000
)

// Install returns the path of the build's engine in the cache. Unless it is
// there already, it first downloads it from source, a URL such as [Official].
// It calls progress with the size of the download, or -1, and writes a copy of
// the download to the result.
func (b Build) Install(ctx context.Context, source string, progress func(size int64) io.Writer) (string, error) {
	dir, err := files.Cache(shelf, strings.TrimSuffix(b.Archive, ".zip"))
	if err != nil {
		return "", err
	}
	unlock, err := files.Lock(ctx, filepath.Join(filepath.Dir(dir), ".lock"))
	if err != nil {
		return "", err
	}
	defer unlock()
	if program := b.programIn(dir); program != "" {
		return program, nil
	}
	// The lock's holder owns this folder, and clears what a killed one left.
	work := filepath.Join(filepath.Dir(dir), ".draft")
	if err := errors.Join(os.RemoveAll(work), os.Mkdir(work, 0o777)); err != nil {
		return "", err
	}
	defer os.RemoveAll(work)
	archive, unpacked := filepath.Join(work, b.Archive), filepath.Join(work, "unpacked")
	if err := b.download(ctx, strings.TrimRight(source, "/")+"/"+b.Tag+"/", archive, progress); err != nil {
		return "", err
	}
	if err := download.Unpack(ctx, archive, unpacked, maxEntries, maxUnpacked); err != nil {
		return "", fmt.Errorf("cannot unpack %s: %w", b.Archive, err)
	}
	program := b.programIn(unpacked)
	if program == "" {
		return "", fmt.Errorf("%s holds no Godot program", b.Archive)
	}
	if err := errors.Join(os.Chmod(program, 0o755), os.RemoveAll(dir)); err != nil {
		return "", err
	}
	return dir + strings.TrimPrefix(program, unpacked), os.Rename(unpacked, dir)
}

func (b Build) programIn(dir string) (program string) {
	_ = filepath.WalkDir(dir, func(path string, file os.DirEntry, err error) error { // What cannot be read is not found.
		if err == nil && file.Type().IsRegular() && strings.HasSuffix(filepath.ToSlash(path), b.program) {
			program = path
			return filepath.SkipAll
		}
		return nil
	})
	return program
}

func (b Build) download(ctx context.Context, folder, to string, progress func(int64) io.Writer) error {
	var sums bytes.Buffer
	if err := fetch(ctx, folder+sumsFile, maxSums, func(int64) io.Writer { return &sums }); err != nil {
		return err
	}
	want := ""
	for line := range strings.Lines(strings.TrimPrefix(sums.String(), "\ufeff")) {
		if fields := strings.Fields(line); len(fields) == 2 && strings.TrimPrefix(fields[1], "*") == b.Archive {
			want = fields[0]
		}
	}
	if want == "" {
		return fmt.Errorf("the %s of Godot %s does not list %s, so it cannot be verified", sumsFile, b.Tag, b.Archive)
	}
	file, err := os.Create(to)
	if err != nil {
		return err
	}
	sum := sha512.New()
	err = fetch(ctx, folder+b.Archive, maxArchive, func(size int64) io.Writer { return io.MultiWriter(file, sum, progress(size)) })
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	if !strings.EqualFold(hex.EncodeToString(sum.Sum(nil)), want) {
		return fmt.Errorf("%s does not match its SHA-512 checksum, so it was not installed: try again", b.Archive)
	}
	return nil
}

func fetch(ctx context.Context, address string, limit int64, open func(size int64) io.Writer) error {
	err := download.Client{}.Get(ctx, address, limit, open)
	if errors.Is(err, download.ErrNotThere) {
		return fmt.Errorf("%w: check that this version has been released", err)
	}
	return err
}
