package stagehand

import (
	"errors"
	"io"
	"io/fs"
	"os"

	"github.com/godot-stagehand/godot-stagehand/internal/variant"
)

// A feedbackFolder holds the files of a [FeedbackQueue]. A missing folder is an empty one.
type feedbackFolder interface {
	names() ([]string, error)
	// read returns at most limit+1 bytes, and nil for a file that cannot be read.
	read(name string, limit int64) ([]byte, error)
	// mark makes an empty file.
	mark(name string) error
	remove(name string) error
}

// localFeedback is the folder in the project at this path.
type localFeedback string

func (project localFeedback) within(use func(*os.Root) error) error {
	root, err := os.OpenRoot(string(project))
	if err != nil {
		return err
	}
	defer root.Close()
	folder, err := root.OpenRoot(".stagehand/feedback")
	if err == nil {
		defer folder.Close()
		err = use(folder)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

func (project localFeedback) names() (names []string, err error) {
	err = project.within(func(folder *os.Root) error {
		entries, err := fs.ReadDir(folder.FS(), ".")
		for _, entry := range entries {
			names = append(names, entry.Name())
		}
		return err
	})
	return names, err
}

func (project localFeedback) read(name string, limit int64) (data []byte, err error) {
	err = project.within(func(folder *os.Root) error {
		if info, err := folder.Lstat(name); err != nil || !info.Mode().IsRegular() {
			return nil
		}
		file, err := folder.Open(name)
		if err != nil {
			return nil
		}
		defer file.Close()
		data, err = io.ReadAll(io.LimitReader(file, limit+1))
		return err
	})
	return data, err
}

func (project localFeedback) mark(name string) error {
	return project.within(func(folder *os.Root) error { return folder.WriteFile(name, nil, 0o666) })
}

func (project localFeedback) remove(name string) error {
	return project.within(func(folder *os.Root) error { return folder.Remove(name) })
}

// gameFeedback is the folder that a game's agent writes to.
type gameFeedback struct{ game *Game }

func (f gameFeedback) ask(name string, arguments args) (value any, err error) {
	err = f.game.Try(f.game.ctx, func(g *Game) {
		g.do("Feedback()", func(o *op) { value = o.must("feedback."+name, arguments).Value })
	})
	return value, err
}

func (f gameFeedback) names() (names []string, err error) {
	value, err := f.ask("names", nil)
	if err == nil {
		err = variant.IntoPartial(value, &names)
	}
	return names, err
}

func (f gameFeedback) read(name string, limit int64) ([]byte, error) {
	value, err := f.ask("read", args{"name": name, "limit": limit})
	data, _ := value.(variant.PackedByteArray)
	return data, err
}

func (f gameFeedback) mark(name string) error   { return f.change("mark", name) }
func (f gameFeedback) remove(name string) error { return f.change("remove", name) }

func (f gameFeedback) change(how, name string) error {
	done, err := f.ask(how, args{"name": name})
	if err == nil && done != true {
		return failure(ErrInternal, "the game cannot change %s in its feedback folder", name).hint("check that the folder is writable")
	}
	return err
}
