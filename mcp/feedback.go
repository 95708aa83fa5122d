package mcp

import "github.com/godot-stagehand/godot-stagehand/stagehand"

// listedNote is how many characters of a note a list shows.
const listedNote = 300

type feedbackPlace struct {
	Project string `json:"project_path" doc:"The project whose queue to use; nothing needs to be running. The default is the queue of the game."`
}

type feedbackListArgs struct {
	feedbackPlace
	Handled bool `json:"include_handled" doc:"Also list the items that are marked as handled."`
	Limit   int  `json:"limit" default:"20" range:"1..100"`
}

type feedbackItemArgs struct {
	ID string `json:"id" need:"" doc:"From godot_feedback_list."`
	feedbackPlace
}

var feedbackOperations = []Operation{
	onFeedback(Operation{Tool: "godot_feedback_list", Tier: Reads, Doc: "List the notes that a person left in the game or the editor, oldest first."},
		func(q *stagehand.FeedbackQueue, a feedbackListArgs) (any, error) {
			items, more, err := q.List(a.Limit, a.Handled)
			type listed struct {
				stagehand.Feedback
				Cut int `json:"note_characters_left_out,omitempty"`
			}
			list := []listed{}
			for _, item := range items {
				note := []rune(item.Note)
				item.Note = string(note[:min(len(note), listedNote)])
				list = append(list, listed{item, max(0, len(note)-listedNote)})
			}
			return Fields{"items": list, "left_out": more}, err
		}),

	onFeedback(Operation{Tool: "godot_feedback_get", Tier: Reads, Doc: "Get a person's whole note, with its picture. It stays in the queue."},
		func(q *stagehand.FeedbackQueue, a feedbackItemArgs) (any, error) {
			item, err := q.Get(a.ID)
			if item.Picture == nil {
				return item, err
			}
			return Reply{Data: item, Images: [][]byte{item.Picture}}, err
		}),

	onFeedback(Operation{Tool: "godot_feedback_mark_handled", Doc: "Mark a person's note as dealt with. It is kept, and no longer listed."},
		func(q *stagehand.FeedbackQueue, a feedbackItemArgs) (any, error) {
			return Fields{"id": a.ID, "handled": true}, q.MarkHandled(a.ID)
		}),

	onFeedback(Operation{Tool: "godot_feedback_delete", Doc: "Delete a person's note and its picture for good."},
		func(q *stagehand.FeedbackQueue, a feedbackItemArgs) (any, error) {
			return Fields{"id": a.ID, "deleted": true}, q.Delete(a.ID)
		}),
}

func (p feedbackPlace) project() string { return p.Project }

// onFeedback is [OnGame] for an operation on a project's queue, or else on the game's.
func onFeedback[A interface{ project() string }](op Operation, run func(*stagehand.FeedbackQueue, A) (any, error)) Operation {
	return OnInstance(op, func(c *Call, a A) (result any, err error) {
		var q *stagehand.FeedbackQueue
		if a.project() == "" {
			if failed := c.Try(func(g *stagehand.Game) { result, err = run(g.Feedback(), a) }); failed != nil {
				return nil, failed
			}
		} else if q, err = stagehand.ProjectFeedback(a.project()); err == nil {
			result, err = run(q, a)
		}
		return orNothing(result, err)
	})
}
