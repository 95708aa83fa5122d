package mcp

import (
	"context"
	"errors"
	"io"
	"maps"
	"math"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/godot-stagehand/godot-stagehand/internal/failure"
	"github.com/godot-stagehand/godot-stagehand/internal/suggest"
	"github.com/godot-stagehand/godot-stagehand/stagehand"
)

// DefaultInstance names the game of a call that gives no instance_id.
const DefaultInstance = "default"

// A Session runs operations on the games that it holds. It is safe for
// concurrent use, and its zero value is ready.
type Session struct {
	// CallTimeout bounds a call that states no length of its own. Zero is no bound.
	CallTimeout time.Duration
	// The folders of baselines and of failed comparisons. The defaults are
	// stagehand-baselines and stagehand-diffs.
	BaselineDir, DiffDir string
	Profile              Profile
	// AuditLog is the file that gets a line for each write. The default is
	// audit/audit.jsonl in Stagehand's cache.
	AuditLog string

	// serving is true if calls may overlap, and their results go to an agent.
	serving bool
	// kept holds what operations keep between calls.
	kept sync.Map
	// project is the project_path of the last call that had one and went well.
	project atomic.Value
	mu      sync.Mutex
	games   map[string]*game
	closed  bool
}

// A game is an instance in a session.
type game struct {
	*stagehand.Instance
	unsafe   bool
	reported tally
	// silent is true if the last call ran into its deadline.
	silent atomic.Bool
}

// Add gives the session a game that the caller has started, and closes the one
// that had this id. unsafe allows the operations that run code, if the game does too.
func (s *Session) Add(id string, instance *stagehand.Instance, unsafe bool) {
	added := &game{Instance: instance, unsafe: unsafe && instance.Info().Unsafe, reported: tally{}}
	if !instance.Info().Launched { // Its errors so far are not of this session's making.
		_ = instance.Try(context.Background(), func(g *stagehand.Game) { added.reported.news(g.Errors(), math.MaxInt) })
	}
	s.mu.Lock()
	old := s.games[id]
	if s.games == nil {
		s.games = map[string]*game{}
	}
	if s.closed {
		old = added
	} else {
		s.games[id] = added
	}
	s.mu.Unlock()
	if old != nil {
		_ = old.Close() // Its errors are of a game that is no longer wanted.
	}
}

// remove closes a game, if there is one.
func (s *Session) remove(id string) error {
	s.mu.Lock()
	old := s.games[id]
	delete(s.games, id)
	s.mu.Unlock()
	if old == nil {
		return nil
	}
	return old.Close()
}

func (s *Session) ids() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Sorted(maps.Keys(s.games))
}

func (s *Session) game(id string) (*game, error) {
	s.mu.Lock()
	found := s.games[id]
	s.mu.Unlock()
	if found == nil {
		missing := failure.Connection.Errorf("not connected: there is no instance %q", id)
		if missing.Next = suggest.Hint(id, s.ids()); missing.Next == "" {
			missing.Next = "call godot_launch or godot_connect first"
		}
		return nil, missing
	}
	return found, nil
}

// Close ends the games that were launched, and leaves those that were attached to.
func (s *Session) Close() error {
	s.mu.Lock()
	s.closed = true
	s.mu.Unlock()
	ids := s.ids()
	failures := make([]error, len(ids))
	var closing sync.WaitGroup
	for i, id := range ids {
		closing.Go(func() { failures[i] = s.remove(id) })
	}
	closing.Wait()
	for _, value := range s.kept.Range {
		if closer, ok := value.(io.Closer); ok {
			failures = append(failures, closer.Close())
		}
	}
	return errors.Join(failures...)
}

// kept returns the session's one T, which starts as its zero value. If it is an
// [io.Closer], it is closed with the session.
func kept[T any](s *Session) *T {
	value, _ := s.kept.LoadOrStore(reflect.TypeFor[T](), new(T))
	return value.(*T)
}
