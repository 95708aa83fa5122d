package stagehand

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/godot-stagehand/godot-stagehand/internal/suggest"
)

// A target is what the agent says about a node or an item.
type target struct {
	ID int64
	// Key picks an item within its node.
	Key              string
	Path, Class      string
	Text             string
	Hidden, Disabled bool
}

func (t target) String() string { return t.Path + " (" + t.traits() + ")" }

func (t target) traits() string {
	if t.Text == "" {
		return t.Class
	}
	return fmt.Sprintf("%s %.60q", t.Class, t.Text)
}

func listTargets(list []target, total int) string {
	var out strings.Builder
	table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	for _, t := range list {
		state := ""
		if t.Hidden {
			state = " (hidden)"
		} else if t.Disabled {
			state = " (disabled)"
		}
		fmt.Fprintf(table, "%s\t%s%s\n", t.Path, t.traits(), state)
	}
	table.Flush()
	if total > len(list) {
		fmt.Fprintf(&out, "and %d more", total-len(list))
	}
	return out.String()
}

// explain adds the evidence to a failure, so that no second run is needed.
func (o *op) explain(failed *Error) {
	run := o.in.run
	if o.locator != nil {
		failed.Selector = o.locator.selector
		if run.ended == nil && run.owed == 0 && o.locator.invalid == nil && failed.Kind != ErrGame {
			o.survey(failed)
		}
	}
	if !slices.ContainsFunc(failed.Details, func(d Detail) bool { return d.Label == labelGameErrors }) {
		failed.with(labelGameErrors, listErrors(run.journal.errors))
	}
	if run.ended != nil {
		failed.with("last steps", strings.Join(o.in.steps, "\n"))
	}
	for i, peer := range o.in.peers {
		if peer != o.in && peer.run.ended != nil {
			failed.with(fmt.Sprintf("game %d", i+1), peer.run.ended.Reason)
		}
	}
	failed.withSeed(o.in)
	if !o.game.trying {
		o.saveEvidence(failed)
	}
}

// survey lists the locator's matches, or else what comes nearest.
func (o *op) survey(failed *Error) {
	const nearby = 5
	parts := o.locator.parts
	seen, lost := o.in.run.call(o.game.ctx, request{op: "nodes.survey", args: args{"query": parts}})
	if lost != nil || seen.Code != "ok" {
		return
	}
	if len(seen.Names) == 0 && len(seen.Nodes) > 0 {
		failed.with("matched", listTargets(seen.Nodes, seen.Count))
		return
	}
	dead := parts[seen.Dead]
	switch {
	case dead.Kind == "nth" || dead.Kind == "nodes":
		failed.with("matched", fmt.Sprintf("only %d before the pick", seen.Count))
		return
	case seen.Dead > 0:
		failed.with("matched", fmt.Sprintf("%d before %s, and then none", seen.Count, dead.text))
	}
	typed := dead.Value
	if dead.Kind == "path" {
		typed = typed[strings.LastIndex(typed, "/")+1:]
	} else if dead.Kind == "meta" {
		typed = dead.Key
	}
	var nodes []target
	var words []string
	for _, word := range suggest.Nearest(typed, seen.Names, 2*nearby) {
		if node := seen.Nodes[slices.Index(seen.Names, word)]; !slices.Contains(nodes, node) && len(nodes) < nearby {
			nodes, words = append(nodes, node), append(words, word)
		}
	}
	if hint := suggest.Hint(typed, words); failed.Hint == "" && !slices.Contains(words, typed) {
		if strings.HasPrefix(hint, "did you mean") || dead.Kind == "group" || dead.Kind == "meta" {
			failed.Hint = hint
		}
	}
	failed.with("nearby", listTargets(nodes, 0))
}

func plural(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, many)
}
