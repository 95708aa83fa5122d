package bridge

import (
	"testing"

	"github.com/godot-stagehand/godot-stagehand/internal/trace"
)

// IndexOutcome brings the run's index up to date for a test that did not call
// stagehand.Launch. failure is nil if it passed.
var IndexOutcome func(t testing.TB, failure error, links ...trace.Link)
