package stagehand

import (
	"testing"

	"github.com/godot-stagehand/godot-stagehand/internal/bridge"
	"github.com/godot-stagehand/godot-stagehand/internal/trace"
)

func init() { bridge.IndexOutcome = indexOutcome }

func indexOutcome(t testing.TB, failure error, links ...trace.Link) {
	t.Helper()
	err := resetIndex(t)
	if failure != nil && err == nil {
		var index string
		if index, err = addToIndex(t, "failed", failure.Error(), links...); err == nil {
			announce(t, append(links, trace.Link{Label: "index", Path: index}))
		}
	}
	if err != nil {
		t.Error("stagehand: the index was not written: ", err)
	}
}

// announce puts links in a test's log, and in the attributes that a JUnit file gets.
func announce(t testing.TB, links []trace.Link) {
	t.Helper()
	for _, link := range links {
		t.Log("stagehand: " + link.Label + ": " + link.Path)
		t.Attr("stagehand."+link.Label, link.Path)
	}
}
