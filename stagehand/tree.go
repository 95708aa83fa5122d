package stagehand

import (
	"fmt"
	"os"
	"strings"

	"github.com/godot-stagehand/godot-stagehand/internal/files"
	"github.com/godot-stagehand/godot-stagehand/internal/variant"
)

// Tree returns what the player can see and use, one line for each control or
// item, with its role, name, value and states:
//
//	dialog "Settings"
//	  slider "Volume" = "80" [focused]
//	  check_box "Music" [checked]
//
// Hidden nodes and plain containers are left out. It takes no frames.
func (g *Game) Tree() string {
	g.t.Helper()
	return g.root().Tree()
}

// Tree is [Game.Tree] for the node and what is below it.
func (l *Locator) Tree() (tree string) {
	l.game.t.Helper()
	l.do("Tree()", func(o *op) { tree = o.tree(l) })
	return tree
}

func (o *op) tree(l *Locator) string {
	var entries []struct {
		Depth      int
		Role, Name string
		Value      *string
		States     []string
	}
	o.check(ErrInternal, variant.Into(o.must("outline.outline", l.query(nil)).Value, &entries))
	var out strings.Builder
	for _, entry := range entries {
		out.WriteString(strings.Repeat("  ", entry.Depth) + entry.Role)
		if entry.Name != "" {
			fmt.Fprintf(&out, " %q", entry.Name)
		}
		if entry.Value != nil {
			fmt.Fprintf(&out, " = %q", *entry.Value)
		}
		if len(entry.States) > 0 {
			fmt.Fprintf(&out, " [%s]", strings.Join(entry.States, ", "))
		}
		out.WriteByte('\n')
	}
	return out.String()
}

// ToMatchTree asserts that the [Game.Tree] of the game, or of the node, is the
// text in testdata/golden/<TestName>/<name>.txt. It checks once, and needs no
// renderer. With -update it writes that file.
func (e *Expectation) ToMatchTree(name string) {
	e.subject.game.t.Helper()
	var g golden
	e.assert(fmt.Sprintf("ToMatchTree(%q)", name), func(o *op) {
		g = e.golden(o, name, ".txt")
		got := o.tree(e.subject)
		stored, err := os.ReadFile(g.path)
		want := strings.ReplaceAll(strings.TrimPrefix(string(stored), "\ufeff"), "\r\n", "\n")
		same := err == nil && strings.TrimRight(want, "\n") == strings.TrimRight(got, "\n")
		if g.writable && !same {
			g.write(o, err, "", func() error { return files.Write(g.path, []byte(got)) })
		} else if err != nil || same == e.negated {
			o.fail(g.mismatch(err, func() string { return "the tree differs from its golden" }).
				with(labelDiff, difference(strings.Split(want, "\n"), strings.Split(got, "\n"))))
		}
	})
	g.report(e.subject.game.t)
}
