// Package files writes and locks files safely, and keeps Stagehand's cache.
package files

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// draftPrefix starts the name of a file that is being written. The dot hides a
// leftover from Godot and from listings of goldens.
const draftPrefix = ".stagehand-draft-"

// RemoveDrafts removes what interrupted writes have left in dir.
func RemoveDrafts(dir string) {
	entries, _ := os.ReadDir(dir) // Without the folder, there are none.
	for _, entry := range entries {
		// A newer one may still be being written.
		if info, err := entry.Info(); err == nil && strings.HasPrefix(entry.Name(), draftPrefix) && time.Since(info.ModTime()) > time.Minute {
			os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}

// Write replaces path with data, or leaves it as it was. It makes the folders
// that lead to it, follows a symbolic link, and keeps the mode of a file that is there.
func Write(path string, data []byte) error { return replace(path, bytes.NewReader(data)) }

// Copy replaces the file to with the file from, as [Write] does.
func Copy(to, from string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	return replace(to, source)
}

// WriteIn is [Write] for a name that must not lead out of root. It replaces a
// symbolic link of that name, and does not follow it.
func WriteIn(root *os.Root, name string, data []byte) error {
	if err := root.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return err
	}
	return replaceIn(root, name, bytes.NewReader(data))
}

func replace(path string, content io.Reader) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	folder, err := os.OpenRoot(filepath.Dir(path))
	if err != nil {
		return err
	}
	defer folder.Close()
	if err := replaceIn(folder, filepath.Base(path), content); err != nil {
		return fmt.Errorf("write %s: %w", path, err)
	}
	return nil
}

func replaceIn(root *os.Root, name string, content io.Reader) error {
	old, _ := root.Stat(name) // It may be new.
	if old != nil && !old.Mode().IsRegular() {
		return errors.New("it is a folder, or something else that is not a file")
	}
	draft := filepath.Join(filepath.Dir(name), draftPrefix+rand.Text())
	file, err := root.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	if old != nil {
		_ = file.Chmod(old.Mode().Perm()) // Some file systems have no modes.
	}
	_, err = io.Copy(file, content)
	if err = errors.Join(err, file.Sync(), file.Close()); err == nil {
		err = root.Rename(draft, name)
	}
	if err != nil {
		root.Remove(draft)
	}
	return err
}

// Ensure writes data to path unless a file is there already.
func Ensure(path string, data []byte) error {
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return Write(path, data)
}

// Digest returns a short name that depends on every byte of data.
func Digest[T string | []byte](data T) string {
	sum := sha256.Sum256([]byte(data))
	return fmt.Sprintf("%x", sum[:12])
}
