package stagehand

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/godot-stagehand/godot-stagehand/internal/files"
	"github.com/godot-stagehand/godot-stagehand/internal/projectfs"
	"github.com/godot-stagehand/godot-stagehand/internal/recording"
	"github.com/godot-stagehand/godot-stagehand/internal/variant"
)

// The kinds of failure that belong to recordings.
const (
	ErrRecorder Kind = "recorder_state" // A recording is already being made, or none is.
	ErrFile     Kind = "io_error"       // A recording cannot be read or written.
)

// isInGame tells a path in the game's user:// from one on this machine.
func isInGame(path string) bool { return strings.Contains(path, "://") }

// onFile runs one of the agent's operations on a recording in the game's folder.
func (o *op) onFile(name, path string, arguments args) (sight, error) {
	var err error
	arguments["name"], err = recording.Name(path)
	o.check(ErrInvalid, err)
	seen := o.ask("recording_file."+name, arguments)
	if seen.Code != "ok" {
		return seen, errors.New(seen.Detail)
	}
	return seen, nil
}

func (o *op) checkFile(verb, path string, err error) {
	if err != nil {
		o.fail(caused(ErrFile, fileError(verb, path, err)))
	}
}

func fileError(verb, path string, err error) error {
	if onPath := (*fs.PathError)(nil); errors.As(err, &onPath) {
		err = onPath.Err
	}
	return fmt.Errorf("cannot %s the recording %s: %w", verb, path, err)
}

func (o *op) readRecording(path string) (file *recording.File) {
	var err error
	if isInGame(path) {
		seen, failed := o.onFile("read", path, args{"most": recording.MaxSize})
		o.checkFile("read", path, failed)
		data, _ := seen.Value.(variant.PackedByteArray)
		file, err = recording.Parse(data)
	} else {
		o.require(path != "", "the path is empty")
		file, err = recording.Load(projectfs.Trackable(path))
	}
	o.checkFile("read", path, err)
	return file
}

// probeRecording fails now if path could not be written when the play is over.
func (o *op) probeRecording(path string) {
	var err error
	if isInGame(path) {
		_, err = o.onFile("write", path, args{"offset": 0, "data": []byte{}, "then": "vanish"})
	} else if info, missing := os.Stat(path); missing == nil && info.IsDir() {
		err = errors.New("it is a folder")
	} else {
		probe := filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+".probe")
		err = files.Write(probe, nil)
		os.Remove(probe)
	}
	o.checkFile("write", path, err)
}

func (o *op) writeRecording(path string, file *recording.File) {
	const part = 8 << 20 // A request has a limit.
	if !isInGame(path) {
		o.checkFile("write", path, file.Save(path))
		return
	}
	data, err := file.Format()
	for offset := 0; err == nil && offset < len(data); offset += part {
		end := min(offset+part, len(data))
		then := map[bool]string{true: "replace", false: "wait"}[end == len(data)]
		_, err = o.onFile("write", path, args{"offset": offset, "data": data[offset:end], "then": then})
	}
	o.checkFile("write", path, err)
}
