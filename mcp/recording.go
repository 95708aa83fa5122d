package mcp

import (
	"errors"

	"github.com/godot-stagehand/godot-stagehand/internal/failure"
	"github.com/godot-stagehand/godot-stagehand/internal/recording"
	"github.com/godot-stagehand/godot-stagehand/stagehand"
)

// A recordingPath is relative to the game's folder of recordings, or spells it in full.
type recordingPath string

func (p recordingPath) check() error {
	if _, err := recording.Name(string(p)); err != nil {
		return failure.InvalidParams.Errorf("%v", err)
	}
	return nil
}

func (p recordingPath) inFull() string {
	if name, err := recording.Name(string(p)); err == nil {
		return recording.Folder + name
	}
	return ""
}

type recordArgs struct {
	Path   recordingPath `json:"output_path" doc:"Within user://stagehand_recordings/. The default is <session_id>.json."`
	Motion bool          `json:"include_mouse_move" default:"false" doc:"If the mouse moves without this, a replay cannot check the game's state."`
}

func (a recordArgs) Check() error {
	if a.Path == "" {
		return nil
	}
	return a.Path.check()
}

type replayArgs struct {
	Path  recordingPath `json:"recording_path" need:"" alias:"input_path" doc:"Within user://stagehand_recordings/."`
	Speed float64       `json:"speed" default:"1" range:"0.01..100"`
	Wait  bool          `json:"wait_for_ready" default:"true" doc:"First wait until the current scene is ready."`
}

func (a replayArgs) Check() error { return a.Path.check() }

var recordingCodes = failure.Codes{stagehand.ErrRecorder: failure.RecorderState, stagehand.ErrFile: failure.IOError}

var recordingOperations = []Operation{
	OnGame(Operation{Tool: "godot_record_start", Action: "record_start", codes: recordingCodes, Doc: "Start to record the input that reaches the game and, in lockstep, its state."},
		func(_ *Call, g *stagehand.Game, a recordArgs) (any, error) {
			var opts []stagehand.RecordOption
			if !a.Motion {
				opts = append(opts, stagehand.WithoutMouseMotion())
			}
			r := g.StartRecording(a.Path.inFull(), opts...)
			return Fields{"success": true, "recording": true, "session_id": r.Session, "output_path": r.Path}, nil
		}),

	OnGame(Operation{Tool: "godot_record_stop", Action: "record_stop", codes: recordingCodes, Doc: "Stop recording, and write the file."},
		func(_ *Call, g *stagehand.Game, _ struct{}) (any, error) {
			r := g.StopRecording()
			return aboutRecording(r, "state_recorded", Fields{"session_id": r.Session, "path": r.Path}), nil
		}),

	OnInstance(Operation{Tool: "godot_replay", Action: "replay", codes: recordingCodes, Doc: "Play a recording. From the start that it was recorded from, in lockstep, the game's state must also repeat; state_checked says whether that was so."}, replayRecording),
}

func aboutRecording(r stagehand.Recording, state string, more Fields) Fields {
	if more[state] = r.Unchecked == ""; r.Unchecked != "" {
		more["state_note"] = r.Unchecked
	}
	return merged(more, Fields{"success": true, "events_count": r.Events, "duration_ms": r.Duration.Milliseconds()})
}

func replayRecording(c *Call, a replayArgs) (any, error) {
	const readyFrames = 300
	var r stagehand.Recording
	err := c.Try(func(g *stagehand.Game) {
		// A game without a current scene never gets ready, and can still take input.
		for i := 0; a.Wait && i < readyFrames && !g.Readiness().SceneReady; i++ {
			g.Step(1)
		}
		r = g.Replay(a.Path.inFull(), stagehand.Speed(a.Speed), stagehand.OnLength(c.Allow))
	})
	if differs, ok := errors.AsType[*stagehand.Error](err); ok && differs.Kind == stagehand.ErrAssertion {
		failed := failure.Assertion.Errorf("%s", differs.Reason)
		failed.Next, failed.Details = "if the change is intended, record it again", differs.Details
		return nil, failed
	}
	return orNothing(aboutRecording(r, "state_checked", Fields{"replayed": true}), err)
}
