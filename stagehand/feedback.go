package stagehand

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/godot-stagehand/godot-stagehand/godotproc"
)

const (
	feedbackFormat = 1
	// These are well above what the addon writes.
	maxFeedbackNote    = 32 << 10
	maxFeedbackPicture = 16 << 20
)

var feedbackID = regexp.MustCompile(`^\d{8}-\d{6}-[0-9a-f]{7}$`)

// Feedback is a note that a person left in the game or in the editor.
type Feedback struct {
	ID   string    `json:"id"`
	Time time.Time `json:"time,omitzero"`
	Note string    `json:"note"`
	// Source is "game" or "editor", and Scene is the one that was open there.
	Source  string `json:"source"`
	Scene   string `json:"scene"`
	Handled bool   `json:"handled"`
	// Picture is a PNG file, if there is one. Only [FeedbackQueue.Get] reads it.
	Picture []byte `json:"-"`
	// Problem says why a part of the item could not be read.
	Problem string `json:"problem,omitempty"`
}

// A FeedbackQueue holds the notes that people have left. Its methods take no
// frames, and return an [*Error] when they fail.
type FeedbackQueue struct{ folder feedbackFolder }

// ProjectFeedback returns the queue of the project in dir, which its editor
// and the games that run from it share. Nothing needs to be running.
func ProjectFeedback(dir string) (*FeedbackQueue, error) {
	project, err := godotproc.OpenProject(dir)
	if err != nil {
		return nil, feedbackFailure(caused(ErrInvalid, err), "ProjectFeedback(%q)", dir)
	}
	return &FeedbackQueue{localFeedback(project.Dir)}, nil
}

// Feedback returns the game's queue, which works for as long as g does. It also
// reaches an exported game, or one on another machine. It takes no frames.
func (g *Game) Feedback() *FeedbackQueue { return &FeedbackQueue{gameFeedback{g}} }

// List returns up to limit items, oldest first, and how many more there are.
// It passes over handled items unless withHandled is set.
func (q *FeedbackQueue) List(limit int, withHandled bool) (items []Feedback, more int, err error) {
	files, err := q.files()
	for _, name := range slices.Sorted(maps.Keys(files)) {
		id, isNote := strings.CutSuffix(name, ".json")
		switch {
		case !isNote || !feedbackID.MatchString(id) || files[id+".handled"] && !withHandled:
		case len(items) >= limit:
			more++
		default:
			item, err := q.read(id, files, false)
			if err != nil {
				return nil, 0, feedbackFailure(err, "Feedback().List()")
			}
			items = append(items, item)
		}
	}
	return items, more, feedbackFailure(err, "Feedback().List()")
}

// Get returns an item with its picture, and leaves it in the queue.
func (q *FeedbackQueue) Get(id string) (item Feedback, err error) {
	files, err := q.find(id)
	if err == nil {
		item, err = q.read(id, files, true)
	}
	return item, feedbackFailure(err, "Feedback().Get(%.60q)", id)
}

// MarkHandled keeps an item, but takes it out of the default list.
func (q *FeedbackQueue) MarkHandled(id string) error {
	files, err := q.find(id)
	if err == nil && !files[id+".handled"] {
		err = q.folder.mark(id + ".handled")
	}
	return feedbackFailure(err, "Feedback().MarkHandled(%.60q)", id)
}

// Delete removes an item and its picture.
func (q *FeedbackQueue) Delete(id string) error {
	files, err := q.find(id)
	for _, name := range []string{id + ".png", id + ".json", id + ".handled"} {
		if err == nil && files[name] {
			err = q.folder.remove(name)
		}
	}
	return feedbackFailure(err, "Feedback().Delete(%.60q)", id)
}

func (q *FeedbackQueue) files() (map[string]bool, error) {
	names, err := q.folder.names()
	files := map[string]bool{}
	for _, name := range names {
		files[name] = true
	}
	return files, err
}

func (q *FeedbackQueue) find(id string) (map[string]bool, error) {
	if !feedbackID.MatchString(id) {
		return nil, failure(ErrInvalid, "%.60q is not the id of a feedback item", id).hint("take an id from the list")
	}
	files, err := q.files()
	if err == nil && !files[id+".json"] {
		err = failure(ErrUnknown, "there is no feedback item %s", id).hint("it may have been deleted; list the queue again")
	}
	return files, err
}

// read does not fail for a damaged item, which must neither hide the others nor go unseen.
func (q *FeedbackQueue) read(id string, files map[string]bool, withPicture bool) (Feedback, error) {
	var stored struct {
		Format int
		Feedback
	}
	data, err := q.folder.read(id+".json", maxFeedbackNote)
	damaged := len(data) > maxFeedbackNote || json.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), &stored) != nil
	item := stored.Feedback
	switch {
	case stored.Format > feedbackFormat:
		item = Feedback{Problem: fmt.Sprintf("it has format %d: update Stagehand to read it", stored.Format)}
	case damaged || stored.Format != feedbackFormat:
		item = Feedback{Problem: "its note is damaged or cannot be read"}
	}
	item.ID, item.Handled = id, files[id+".handled"]
	if err == nil && withPicture && files[id+".png"] {
		item.Picture, err = q.folder.read(id+".png", maxFeedbackPicture)
		if len(item.Picture) > maxFeedbackPicture || !bytes.HasPrefix(item.Picture, []byte("\x89PNG")) {
			item.Picture, item.Problem = nil, strings.TrimPrefix(item.Problem+"; its picture is damaged or cannot be read", "; ")
		}
	}
	return item, err
}

// feedbackFailure makes err an [*Error] of the given call, unless it is nil.
func feedbackFailure(err error, format string, args ...any) error {
	if err == nil {
		return nil
	}
	failed, ok := err.(*Error)
	if !ok {
		failed = caused(ErrInternal, err)
	}
	failed.Op = fmt.Sprintf(format, args...)
	return failed
}
