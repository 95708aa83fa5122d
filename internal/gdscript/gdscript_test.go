package gdscript

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var rules = Rules{
	Members:   map[string]string{"Time.ticks": "T.ticks", "RNG.new": "R.make"},
	Functions: map[string]string{"randomize": "R.all"},
	Methods:   map[string]string{"randomize": "R.one", "seen": "S.seen"},
}

var rewrites = map[string]string{
	"x = Time.ticks() % Time . ticks()":    "x = T.ticks() % T.ticks()",
	"f(Time.ticks)":                        "f(T.ticks)",
	"Time\\\n\t.ticks()":                   "T.ticks\\\n()",
	"\ufeffrandomize()\r\nrandomize()\r\n": "\ufeffR.all()\r\nR.all()\r\n",
	"a.b(c.seen())[1].randomize()":         "R.one(a.b(S.seen(c))[1])",
	"RNG.new().randomize()":                "R.one(R.make())",
	"a.seen().randomize()":                 "R.one(S.seen(a))",
	"if not $A/B.seen(): pass":             "if not S.seen($A/B): pass",
	"if(a as B).seen() and %C.seen(): x":   "if S.seen((a as B)) and S.seen(%C): x",
	"return 1 % $\"a b\".seen()":           "return 1 % S.seen($\"a b\")",
	"f(a\n\t.b # c\n\t.seen())":            "f(S.seen(a\n\t.b # c\n\t))",
	"if seen(): pass":                      "if S.seen(self): pass",
	"x = [1]\n(y).seen()":                  "x = [1]\nS.seen((y))",
}

func TestRewrite(t *testing.T) {
	for src, want := range rewrites {
		assert.Equal(t, want, rules.Rewrite(src))
	}
}

func TestRewriteLeavesAlone(t *testing.T) {
	for _, src := range []string{
		`print("Time.ticks()", 'randomize()', &"a.seen()") # Time.ticks()`,
		"\"\"\"a \" Time.ticks()\n\"\"\"", `r"\" Time.ticks()"`, `"\\" + "randomize()"`,
		"my.Time.ticks()", "$Time.ticks()", "MyTime.ticks()", "Time.ticks_later()",
		"func seen():\n\treturn seen()", "a.seen(1)", "super.randomize()", "await a.randomize()",
	} {
		assert.Equal(t, src, rules.Rewrite(src))
	}
}

func TestRewriteScene(t *testing.T) {
	const scene = "text = \"Time.ticks()\"\nscript/source = \"func f():\n\tprint(\\\"Time.ticks() \\\\n\\\", %s())\n\"\n"
	assert.Equal(t, strings.Replace(scene, "%s", "T.ticks", 1), rules.RewriteScene(strings.Replace(scene, "%s", "Time.ticks", 1)))
}

func TestGlobalClassIgnoresTheBody(t *testing.T) {
	assert.Equal(t, "class_name A extends Node", GlobalClass("class_name A # c\r\nextends Node\nvar x = 1"))
	assert.Empty(t, GlobalClass("extends Node # class_name A"))
}

func TestParseExpression(t *testing.T) {
	for src, want := range map[string]string{
		"position.x > limit":                     "<position>.x > <limit>",
		"self.a + $B/C.d % %E.f":                 `@.a + @.get_node("B/C").d % @.get_node("%E").f`,
		"items.map(func(name: T): return name)":  "<items>.map(func(name: <T>): return name)",
		"{name = name, 'a': b} if x is Y else z": "{name = <name>, 'a': <b>} if <x> is Y else <z>",
	} {
		expr, err := ParseExpression(src)
		require.NoError(t, err)
		for i := 1; i < len(expr.Pieces); i += 2 {
			expr.Pieces[i] = "<" + expr.Pieces[i] + ">"
		}
		assert.Equal(t, want, strings.ReplaceAll(strings.Join(expr.Pieces, ""), Subject, "@"))
	}
	_, err := ParseExpression("1) or (2")
	assert.ErrorContains(t, err, "column 2 has no partner")
}

func FuzzRewrite(f *testing.F) {
	for src := range rewrites {
		f.Add(src)
	}
	f.Fuzz(func(t *testing.T, src string) {
		rewritten := rules.Rewrite(src)
		require.Equal(t, strings.Count(src, "\n"), strings.Count(rewritten, "\n"))
		require.Equal(t, literals(src), literals(rewritten))
		require.Equal(t, src, Rules{}.Rewrite(src))
		rules.RewriteScene(src)
		_, _ = ParseExpression(src)
	})
}

func literals(src string) (list []string) {
	for _, t := range tokenize(src) {
		if t.kind == literal {
			list = append(list, t.text)
		}
	}
	return list
}
