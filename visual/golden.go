package visual

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"os"

	"github.com/godot-stagehand/godot-stagehand/internal/files"
)

// Load reads a PNG file. A missing one gives an error that wraps [fs.ErrNotExist].
func Load(path string) (image.Image, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if bytes.HasPrefix(data, []byte("version https://git-lfs")) {
		return nil, fmt.Errorf("%s is a Git LFS pointer and not the picture: run \"git lfs pull\"", path)
	}
	img, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("%s is a broken PNG: %w", path, err)
	}
	return img, nil
}

// Save writes img to a PNG file, and makes the folders that lead to it. If it
// fails or is interrupted, the file is left as it was.
func Save(path string, img image.Image) error {
	var encoded bytes.Buffer
	if err := png.Encode(&encoded, img); err != nil {
		return err
	}
	return files.Write(path, encoded.Bytes())
}

// EqualPNG returns a function that compares two PNG files as pictures. It fits
// goldie's WithEqualFn.
func EqualPNG(opts ...Option) func(actual, expected []byte) bool {
	return func(actual, expected []byte) bool {
		got, errGot := png.Decode(bytes.NewReader(actual))
		want, errWant := png.Decode(bytes.NewReader(expected))
		return errGot == nil && errWant == nil && Compare(want, got, opts...).Match()
	}
}
