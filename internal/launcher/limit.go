package launcher

import (
	"context"
	"fmt"
	"time"

	"github.com/godot-stagehand/godot-stagehand/internal/failure"
	"github.com/godot-stagehand/godot-stagehand/internal/param"
)

// A limit is a context that ends when the time that an argument allows has passed.
type limit struct {
	context.Context
	cancel context.CancelCauseFunc
	timer  *time.Timer
}

// overdue is the cause of its ending: the argument and its value.
type overdue string

func (overdue) Error() string { return "its time ran out" }

func newLimit(ctx context.Context, allowed param.Milliseconds, name string) *limit {
	l := &limit{}
	l.Context, l.cancel = context.WithCancelCause(ctx)
	l.restart(allowed, name)
	return l
}

func (l *limit) restart(allowed param.Milliseconds, name string) {
	if l.timer != nil {
		l.timer.Stop()
	}
	l.timer = time.AfterFunc(allowed.Duration(), func() { l.cancel(overdue(fmt.Sprint(name, " of ", allowed))) })
}

// end makes running out of time a failure to connect, and not a timeout of the whole call.
func (l *limit) end(err error) error {
	l.timer.Stop()
	l.cancel(nil)
	if argument, ok := context.Cause(l).(overdue); ok && err != nil {
		return failure.Connection.Errorf("the game was not ready within its %s: %w", string(argument), err)
	}
	return err
}
