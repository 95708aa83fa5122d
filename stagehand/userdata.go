package stagehand

import (
	"path/filepath"

	"github.com/godot-stagehand/godot-stagehand/internal/files"
	"github.com/godot-stagehand/godot-stagehand/internal/projectfs"
)

// copyUserData copies what links point to, so the game cannot write to the original.
func copyUserData(to, from string) error {
	list, err := projectfs.Scan(from)
	for _, file := range list {
		if err == nil {
			err = files.Copy(filepath.Join(to, file.Path), from+"/"+file.Path)
		}
	}
	return err
}

// UserDir returns the folder that is the game's user://. It is private to this
// game, and is removed with it. It does not touch the game.
func (g *Game) UserDir() string { return g.in.userDir }
