package mcp

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/godot-stagehand/godot-stagehand/internal/failure"
	"github.com/godot-stagehand/godot-stagehand/internal/files"
	"github.com/godot-stagehand/godot-stagehand/internal/param"
	"github.com/godot-stagehand/godot-stagehand/internal/plainjson"
)

// A Profile says which tiers of operation a session allows.
type Profile string

// The profiles. The empty one is standard.
const (
	ReadOnly Profile = "readonly"
	Standard Profile = "standard"
	Trusted  Profile = "trusted"
)

// check keeps a mistyped profile from standing for one that allows more.
func (p Profile) check() error {
	if !slices.Contains([]Profile{"", ReadOnly, Standard, Trusted}, p) {
		return failure.Usage.Errorf("there is no profile %q; there are %s, %s and %s", p, ReadOnly, Standard, Trusted)
	}
	return nil
}

// refusal returns why p does not allow op, or nil.
func (p Profile) refusal(op Operation) error {
	needs := Standard
	switch {
	case op.Tier == Reads || op.Tier == Opens || p == Trusted:
		return nil
	case op.Tier == NeedsTrust:
		needs = Trusted
	case p != ReadOnly:
		return p.check()
	}
	refused := failure.Forbidden.Errorf("the server's profile does not allow it")
	refused.Method, refused.Next = op.Method, fmt.Sprintf("a person can start the server with --profile %s", needs)
	return refused
}

// offered returns the tools to list. The standard profile also lists those that
// need trust, so that an agent can ask for it.
func (p Profile) offered(ops []Operation) []Operation {
	return slices.DeleteFunc(slices.Clone(ops), func(op Operation) bool { return op.Tool == "" || p == ReadOnly && p.refusal(op) != nil })
}

// A Plan is a write that has been worked out and checked, and not yet made.
type Plan struct {
	// Target names what it changes: an absolute path, where there is one.
	Target string
	// Revision is the SHA-256 of the target as it is now, in hex, or "" if it does not exist.
	Revision string
	// Confirm, if set, says why the caller must pass confirm, as in "it replaces res://a.gd".
	Confirm string
	// Preview is what a dry run gives.
	Preview Fields
	// Apply makes the change. Its result should have the new "revision".
	Apply func() (Fields, error)
	// reread says where to get the revision, if not from reading the target.
	reread string
}

type guards struct {
	DryRun   bool    `json:"dry_run" doc:"Check it and say what it would do, and change nothing."`
	Revision *string `json:"expected_revision" empty:"" doc:"Fail unless the target still has this SHA-256, as a read gave it. Empty means that it must not exist."`
	Key      string  `json:"idempotency_key" doc:"A call that repeats this key gets the first one's result, and changes nothing."`
}

// guarded is what every write takes, and confirmable what one takes that may need confirm.
type (
	guarded[A any] struct {
		Arguments A `inline:""`
		guards
	}
	confirmable[A any] struct {
		guarded[A]
		Confirm bool `json:"confirm" doc:"Needed to delete or replace a whole file, or to run code."`
	}
)

func (g guarded[A]) Check() error { return param.Check(g.Arguments) }

// DefineWrite is [Define] for an operation that changes a project. It also takes
// dry_run, expected_revision, idempotency_key and, if op.Confirms is set, confirm.
// Each write is noted in the audit log. The tier is at least [Writes].
func DefineWrite[A any](op Operation, plan func(*Call, A) (Plan, error)) Operation {
	if op.Tier != NeedsTrust {
		op.Tier = Writes
	}
	op.exact = true // A write must not go ahead with a mistyped guard.
	write := func(c *Call, a confirmable[A]) (any, error) {
		return orNothing(c.write(a.Arguments, a.guards, a.Confirm, func() (Plan, error) { return plan(c, a.Arguments) }))
	}
	if op.Confirms {
		return Define(op, write)
	}
	return Define(op, func(c *Call, a guarded[A]) (any, error) { return write(c, confirmable[A]{guarded: a}) })
}

// maxKeys bounds the idempotency keys that a session remembers.
const maxKeys = 10000

// A ledger makes a session's writes one at a time, and remembers those that have a key.
type ledger struct {
	sync.Mutex
	done map[string]written
	keys []string
}

type written struct {
	// call is a digest of the operation and its arguments.
	call   string
	result Fields
}

func (c *Call) write(arguments any, g guards, confirmed bool, makePlan func() (Plan, error)) (Fields, error) {
	l := kept[ledger](c.Session)
	l.Lock()
	defer l.Unlock()
	encoded, err := json.Marshal(arguments)
	if err != nil {
		return nil, err
	}
	call := files.Digest(c.op.Method + string(encoded))
	if first, repeated := l.done[g.Key]; repeated && first.call != call {
		return nil, failure.Conflict.Errorf("the idempotency_key %q has been used for another call", g.Key)
	} else if repeated {
		return merged(Fields{"replayed": true}, first.result), nil
	}
	plan, err := makePlan()
	switch {
	case err != nil:
		return nil, err
	case g.Revision != nil && !strings.EqualFold(*g.Revision, plan.Revision):
		failed := failure.Conflict.Errorf("%s has the revision %q, and not the expected_revision", plan.Target, plan.Revision)
		if failed.Next = cmp.Or(plan.reread, "it has changed; read it again"); *g.Revision == "" {
			failed.Next = "an empty expected_revision means that it must not exist"
		}
		return nil, failed
	case g.DryRun:
		return merged(Fields{"dry_run": true, "revision": plan.Revision, "needs_confirm": plan.Confirm != ""}, plan.Preview), nil
	case plan.Confirm != "" && !confirmed:
		return nil, failure.ConfirmRequired.Errorf("%s, so it needs confirm: true", plan.Confirm)
	}
	result, err := c.audited(plan, encoded)
	if err == nil && g.Key != "" {
		l.remember(g.Key, written{call, result})
	}
	return result, err
}

func (l *ledger) remember(key string, w written) {
	if l.done == nil {
		l.done = map[string]written{}
	}
	if l.done[key], l.keys = w, append(l.keys, key); len(l.keys) > maxKeys {
		delete(l.done, l.keys[0])
		l.keys = l.keys[1:]
	}
}

// audited applies a plan, unless the log cannot be opened.
func (c *Call) audited(plan Plan, arguments []byte) (result Fields, err error) {
	path := c.Session.AuditLog
	if path == "" {
		if path, err = files.Cache("audit", "audit.jsonl"); err != nil {
			return nil, err
		}
	}
	_ = os.MkdirAll(filepath.Dir(path), 0o777) // Opening the file says what is wrong.
	log, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return nil, fmt.Errorf("nothing was changed, as the audit log cannot be written: %w", err)
	}
	defer log.Close()
	entry := Fields{"time": time.Now().UTC(), "tool": c.op.Method, "target": plan.Target, "before": plan.Revision, "arguments": fmt.Sprintf("%.2000s", arguments)}
	if result, err = plan.Apply(); err != nil {
		entry["error"] = err.Error()
	}
	entry["after"] = result["revision"]
	line, _ := plainjson.Marshal(entry, "") // These are plain values.
	if _, unlogged := log.Write(line); unlogged != nil {
		return nil, errors.Join(err, fmt.Errorf("the write was attempted, and is not in the audit log: %w", unlogged))
	}
	return result, err
}
