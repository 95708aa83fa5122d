// Package bridge gives package editor what it needs of package stagehand, which
// sets these variables, without making that part of its API.
package bridge

import (
	"context"
	"testing"
)

// An Op is one call of the public API while it runs. Its methods do not return if they fail.
type Op interface {
	// Job runs one of the jobs in the agent's editor/live folder, and returns its report.
	Job(name string, args map[string]any) any
	// Fail takes a *stagehand.Error.
	Fail(error)
	// Scene returns the option of that name.
	Scene() string
}

var (
	// AsEditor is a stagehand.Option that launches the editor. It goes after the others.
	AsEditor any
	// ToEditor is a stagehand.Option that tells Connect that it reaches an editor.
	ToEditor any
	// Do runs body as one operation of a *stagehand.Game.
	Do func(game any, name string, body func(Op))
	// Instance returns the *stagehand.Instance of a *stagehand.Game.
	Instance func(game any) any
	// BeforeDeadline returns a context that ends just before go test's timeout.
	BeforeDeadline func(testing.TB) (context.Context, context.CancelFunc)
)
