package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"reflect"
	"runtime/debug"

	"github.com/godot-stagehand/godot-stagehand/internal/failure"
	"github.com/godot-stagehand/godot-stagehand/internal/param"
)

// A request is an operation with arguments that have been checked.
type request struct {
	Operation
	values any
}

// bind touches no game.
func (op Operation) bind(arguments json.RawMessage) (request, error) {
	values, err := param.Rules{Exact: op.exact, Harmless: "instance_id"}.Bind(arguments, op.sent)
	if own, ok := errors.AsType[*failure.Error](err); ok {
		return request{}, own
	} else if err != nil {
		return request{}, failure.Usage.Errorf("%w", err)
	}
	return request{op, values}, nil
}

// project returns the argument project_path, or "".
func (r request) project() string {
	for _, p := range param.Of(r.sent) {
		if p.Name == "project_path" && p.Type == "string" {
			return reflect.ValueOf(r.values).FieldByIndex(p.Index).String()
		}
	}
	return ""
}

// Run carries out an operation with a JSON object of arguments, as a client's
// call does. An assertion that fails has a reply beside its error. Unless the
// session is serving, a wait keeps the game to itself until it ends.
func (s *Session) Run(ctx context.Context, op Operation, arguments json.RawMessage) (Reply, error) {
	r, err := op.bind(arguments)
	if err != nil {
		return Reply{}, failure.Classify(ctx, err, op.Method, nil)
	}
	return s.run(ctx, r)
}

func (s *Session) run(ctx context.Context, r request) (reply Reply, err error) {
	if err := s.Profile.refusal(r.Operation); err != nil {
		return Reply{}, err
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	c := &Call{Context: ctx, Session: s, op: r.Operation, instance: DefaultInstance, cancel: cancel}
	c.Allow(0)
	defer func() {
		c.stopClock()
		if value := recover(); value != nil {
			reply, err = Reply{}, failure.Internal.Errorf("%s panicked: %v\n%s", r.Method, value, debug.Stack())
		}
	}()
	result, err := r.run(c, r.values)
	reply, isReply := result.(Reply)
	if !isReply {
		reply.Data = result
	}
	if err != nil {
		failed := failure.Classify(ctx, err, r.Method, r.codes)
		failed.AddGameErrors(c.raised)
		if reply.Data == nil && reply.Prose == "" {
			return reply, failed // A tool sends the failure's text only then.
		}
		return reply.telling(c.raised), failed
	}
	if project := r.project(); project != "" {
		s.project.Store(project)
	}
	return reply.telling(c.raised), nil
}
