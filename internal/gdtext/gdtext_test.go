package gdtext

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const sample = `[gd_scene load_steps=2 format=3]

[ext_resource type="Script" path="res://a.gd" id="1"]
; A comment.
[node name="A \"b\"" type="Node" groups=["x",
"y"]] ; Another.
text = "one
[node name=\"Fake\"]
two \u00e9\ud83d\ude00"
"odd key" = &"name"  ; A third.
0:0/0 = -1.5e-05
data = {
"a": [1, inf, -inf, nan, null, #ff8800],
Vector2(1, 2): Array[ExtResource("1")]([]),
&"c": Dictionary[String, int]({}),
"d": Object(InputEventKey,"keycode":65,"script":null)
}

[connection signal="a" from="." to="." method="b" binds= [1]]
`

func TestEveryFormIsReadAndKept(t *testing.T) {
	for _, text := range []string{sample, "\ufeff" + strings.ReplaceAll(sample, "\n", "\r\n"), strings.TrimSpace(sample)} {
		f, err := Parse(text)
		require.NoError(t, err)
		assert.Equal(t, text, string(f.Bytes()))
		require.Len(t, f.Sections, 4)
		node := f.Sections[2]
		assert.Equal(t, `A "b"`, node.Attrs.Text("name"))
		assert.True(t, strings.HasSuffix(node.Props.Text("text"), "two é😀"))
		assert.Equal(t, "name", node.Props.Text("odd key"))
		assert.Equal(t, []int{5, 11, 19}, []int{node.Line, node.Props.Find("0:0/0").Line, f.Sections[3].Line})
		assert.Equal(t, []string{"1"}, Arguments(node.Props.Get("data"), "ExtResource"))
	}
}

func TestBadTextNamesItsLine(t *testing.T) {
	for text, want := range map[string]string{
		"x = 1":                                "line 1: expected a header",
		"[a]\nx = \"open\n\n":                  "line 2: a string starts here",
		"[a]\nx = Vector2(1, 2\ny = 1":         `line 2: expected "," or the ")"`,
		"[a]\n\n[node name=\"a\"\n\n[b]":       "line 3: the header [node is not closed",
		"[a]\n<<<<<<< HEAD\nx = 1":             "line 2: expected name = value",
		"[a]\nx = word\n":                      "line 2: word is not a value",
		"[a]\nx = {1}":                         `line 2: expected ":"`,
		"[a]\nx = 1.2.3":                       "line 2: expected a number",
		"[a]\nx =\n":                           "line 2: expected a value",
		"[a]\nx = \"C:\\users\"":               `line 2: \u needs hexadecimal digits`,
		"[a]\nx=" + strings.Repeat("[", 1<<20): "line 2: values are nested",
	} {
		_, err := Parse(text)
		assert.ErrorContains(t, err, want)
	}
}

func TestCallsInsideStringsAreLeftAlone(t *testing.T) {
	got := ReplaceCalls(`["NodePath(\"a\")", NodePath( "a" ), MyNodePath("a")]`, "NodePath", strings.ToUpper)
	assert.Equal(t, `["NodePath(\"a\")", NodePath( "A" ), MyNodePath("a")]`, got)
}

func TestSettingsAreEditedInPlace(t *testing.T) {
	const text = "; Top.\r\nconfig_version=5\r\n\r\n[a]\r\n\r\nx=1\r\ny=2 ; Why.\r\n"
	f, err := ParseSettings(text)
	require.NoError(t, err)
	f.SetSetting("b/c/d e", "true")
	f.SetSetting("a/y", "3")
	f.SetSetting("a/x", "")
	assert.Equal(t, "; Top.\r\nconfig_version=5\r\n\r\n[a]\r\n\r\ny=3 ; Why.\r\n\r\n[b]\r\n\r\n\"c/d e\"=true\r\n", string(f.Bytes()))
}

func FuzzParse(f *testing.F) {
	f.Add(sample)
	f.Add("config_version=5\r\n[a b]\r\njunk\r\nx={\r\n}\r\n")
	f.Fuzz(func(t *testing.T, text string) {
		require.Equal(t, text, Unquote(Quote(text)))
		for _, read := range []func(string) (*File, error){Parse, ParseSettings} {
			file, err := read(text)
			if err != nil {
				var syntax *SyntaxError
				require.ErrorAs(t, err, &syntax)
				require.True(t, syntax.Line >= 1 && syntax.Line <= strings.Count(text, "\n")+1)
				continue
			}
			require.Equal(t, text, string(file.Bytes()))
			for _, s := range file.Sections {
				for _, e := range s.Props {
					v, err := ParseValue(e.Value)
					require.NoError(t, err)
					require.NotContains(t, v.String(), "\n")
					again, err := ParseValue(v.String())
					require.NoError(t, err)
					require.Equal(t, v, again)
					Arguments(e.Value, "ExtResource")
				}
			}
			// No key and no text can become more than one property.
			if n := len(file.Sections); n > 0 && file.Sections[n-1].Tag != "" {
				last := file.Sections[n-1]
				last.Props.Set(text, Quote(text), nil)
				edited, err := read(string(file.Bytes()))
				require.NoError(t, err)
				require.Len(t, edited.Sections, n)
				require.Len(t, edited.Sections[n-1].Props, len(last.Props))
				require.Equal(t, text, edited.Sections[n-1].Props.Text(text))
			}
		}
	})
}
