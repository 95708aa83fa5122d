package stagehand

import (
	"errors"
	"time"

	"github.com/godot-stagehand/godot-stagehand/internal/explore"
)

// reportTries bounds the games that are played for a hang to say where it is.
// In about one of ten, the engine cannot.
const reportTries = 5

// shrink returns nil for a hang that was only slow work, or a busy machine.
func (x *explorer) shrink(found explore.Finding, start explore.Start) *explore.Finding {
	if errors.Is(found.Err, errUnreported) {
		if got, _ := replayReported(found.Steps, start); got != nil {
			found = *got
		}
	}
	replay := func(steps []explore.Played) (*explore.Finding, error) {
		got, err := replayReported(steps, start)
		if got != nil && got.Key != found.Key && x.isDoubtful(got) { // It may not have got as far as the fault.
			return x.replayPatiently(steps, start)
		}
		return got, err
	}
	// After an error, the next search fails with it.
	same := func(got *explore.Finding, _ error) *explore.Finding {
		if got != nil && got.Key == found.Key {
			return got
		}
		return nil
	}
	if x.isDoubtful(&found) && same(replay(found.Steps)) == nil {
		return nil
	}
	x.report.Shrinking = true
	x.progress(x.report)
	shrunk, _ := explore.Shrink(found, replay) // After an error, the longer steps still show the fault.
	if x.isDoubtful(&found) {
		return same(x.replayPatiently(shrunk.Steps, start))
	}
	return &shrunk
}

// isDoubtful reports whether a finding is a hang that was not given the whole HangTimeout.
func (x *explorer) isDoubtful(found *explore.Finding) bool {
	return errors.Is(found.Err, ErrHang) && x.hangTimeout < x.launched.hangTimeout
}

func (x *explorer) replayPatiently(steps []explore.Played, start explore.Start) (*explore.Finding, error) {
	defer func(hasty time.Duration) { x.hangTimeout = hasty }(x.hangTimeout)
	x.hangTimeout = x.launched.hangTimeout
	return replayReported(steps, start)
}

// replayReported plays again after a hang without a place, which cannot be told from any other.
func replayReported(steps []explore.Played, start explore.Start) (got *explore.Finding, err error) {
	for range reportTries {
		if got, err = start.Replay(steps); got == nil || !errors.Is(got.Err, errUnreported) {
			break
		}
	}
	return got, err
}
