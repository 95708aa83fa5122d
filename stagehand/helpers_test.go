package stagehand_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/godot-stagehand/godot-stagehand/internal/gametest"
	. "github.com/godot-stagehand/godot-stagehand/stagehand"
)

var fixtures, _ = filepath.Abs("../testdata")

// brief keeps the waits that are meant to fail short.
var brief = Timeout(300 * time.Millisecond)

func headless(t testing.TB, project string, opts ...Option) *Game {
	t.Helper()
	return drawn(t, project, append(opts, Headless())...)
}

func drawn(t testing.TB, project string, opts ...Option) *Game {
	t.Helper()
	return Launch(t, filepath.Join(fixtures, project), opts...)
}

// bothWays runs a test on a drawn game and on a headless one.
func bothWays(t *testing.T, project string, test func(*testing.T, *Game), opts ...Option) {
	t.Helper()
	t.Parallel()
	for name, launch := range map[string]func(testing.TB, string, ...Option) *Game{"drawn": drawn, "headless": headless} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, launch(t, project, append([]Option{}, opts...)...))
		})
	}
}

// fails asserts that play fails with this kind of error and these words.
func fails(t *testing.T, game *Game, kind Kind, play func(*Game), words ...string) *Error {
	t.Helper()
	return failure(t, game.Try(t.Context(), play), kind, words...)
}

func failure(t *testing.T, err error, kind Kind, words ...string) *Error {
	t.Helper()
	var failed *Error
	require.ErrorAs(t, err, &failed)
	assert.Equal(t, kind, failed.Kind, "%v", err)
	for _, word := range words {
		assert.ErrorContains(t, err, word)
	}
	return failed
}

func decoded[T any](v Value) (out T) {
	v.Decode(&out)
	return out
}

// copyProject copies a fixture to a folder in which a test may change it.
func copyProject(t testing.TB, project, name string) string {
	t.Helper()
	return gametest.CopyAs(t, "testdata/"+project, name)
}

func write(t testing.TB, path, text string) {
	t.Helper()
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o777))
	require.NoError(t, os.WriteFile(path, []byte(text), 0o777))
}

func edit(t testing.TB, path string, change func(string) string) {
	t.Helper()
	write(t, path, change(gametest.Read(t, path)))
}

// A spy is a test whose failures are collected and do not fail the real one.
type spy struct {
	testing.TB
	mu       sync.Mutex
	failures []string
	logs     []string
	cleanups []func()
}

// spyOn runs a test, with its cleanups, and returns what it reported.
func spyOn(t testing.TB, test func(testing.TB)) *spy {
	s := &spy{TB: t}
	run := func(f func()) {
		var done sync.WaitGroup
		done.Go(f)
		done.Wait()
	}
	run(func() { test(s) })
	for i := len(s.cleanups) - 1; i >= 0; i-- {
		run(s.cleanups[i])
	}
	return s
}

func (s *spy) Cleanup(f func()) { s.cleanups = append(s.cleanups, f) }
func (s *spy) Failed() bool     { return len(s.failures) > 0 }
func (s *spy) Log(args ...any)  { s.logs = append(s.logs, fmt.Sprint(args...)) }
func (s *spy) message() string  { return strings.Join(s.failures, "\n") }

func (s *spy) Error(args ...any) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.failures = append(s.failures, fmt.Sprint(args...))
}

func (s *spy) Fatal(args ...any) {
	s.Error(args...)
	runtime.Goexit()
}

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // Unless the command line says otherwise.
	artifacts, err := os.MkdirTemp("", "stagehand-test-artifacts-")
	if err != nil {
		panic(err)
	}
	os.Setenv("STAGEHAND_ARTIFACTS", artifacts)
	if m.Run() == 0 {
		os.RemoveAll(artifacts)
	}
}

// heard returns what a fixture has noted since the last call.
func heard(game *Game) []string {
	main := game.Find("name:Main")
	noted := decoded[[]string](main.Get("heard"))
	main.Eval("heard.clear()")
	return noted
}
