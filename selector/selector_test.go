package selector_test

import (
	"flag"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	. "github.com/godot-stagehand/godot-stagehand/selector"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // Unless the command line says otherwise.
	m.Run()
}

func TestParse(t *testing.T) {
	for text, want := range map[string]Selector{
		"/root/Main":             {{Path, "", "/root/Main", Literal}},
		" Main/HUD ":             {{Path, "", "Main/HUD", Literal}},
		"%Bar/Label":             {{SceneName, "", "Bar/Label", Literal}},
		"name:Mob*":              {{Name, "", "Mob*", Glob}},
		`name:"Mob*"`:            {{Name, "", "Mob*", Literal}},
		"text:[OK]":              {{Text, "", "[OK]", Glob}},
		"text=Sure?":             {{ExactText, "", "Sure?", Literal}},
		`text:"a >> \"b\""`:      {{Text, "", `a >> "b"`, Literal}},
		"text='a >> b'":          {{ExactText, "", "a >> b", Literal}},
		"text:'Tis so":           {{Text, "", "'Tis so", Literal}},
		"text:/10":               {{Text, "", "/10", Literal}},
		`text:/^\d+\/>>$/i`:      {{Text, "", `(?i)^\d+\/>>$`, Regexp}},
		"meta:team":              {{Meta, "team", "", Any}},
		"meta:team = r*":         {{Meta, "team", "r*", Glob}},
		"role:Check_Box":         {{Role, "", "check_box", Literal}},
		"unique:mail":            {{Unique, "", "mail", Literal}},
		"group:a>>class:Node2D":  {{Group, "", "a", Literal}, {Class, "", "Node2D", Literal}},
		"name:/a/ >> text:/b/":   {{Name, "", "a", Regexp}, {Text, "", "b", Regexp}},
		"meta:boss >> text=a=b ": {{Meta, "boss", "", Any}, {ExactText, "", "a=b", Literal}},
	} {
		got, err := Parse(text)
		require.NoError(t, err, text)
		assert.Equal(t, want, got, text)
	}
}

func TestBadSelectorNamesItsColumn(t *testing.T) {
	for text, want := range map[string]string{
		"":                "column 1: expected something",
		"text:":           "column 6: expected something",
		"name:é >> ":      "column 11: expected something",
		">> name:A":       "column 1: expected something",
		"A >> txt:Start":  `column 6: unknown prefix "txt:"; did you mean "text:"?`,
		"Text:Start":      `did you mean "text:"?`,
		`text:"Start`:     "column 6: this quote is never closed",
		`text:"a" b`:      `column 10: expected ">>"`,
		"text:/ab[c/":     "column 9: missing closing ]",
		"role:buton":      `column 6: unknown role "buton"; did you mean "button"?`,
		"meta:=x":         "column 6: expected a property",
		"name:a\x00":      "column 7: not a character",
		"%":               "column 2: expected something",
		tooLong("name:a"): "longer than the limit",
	} {
		_, err := Parse(text)
		var syntax *SyntaxError
		require.ErrorAs(t, err, &syntax, text)
		assert.ErrorContains(t, err, want)
	}
}

func tooLong(s string) string { return s + strings.Repeat("a", MaxLength) }

func TestAnyLiteralSurvivesPrinting(t *testing.T) {
	part := rapid.Custom(func(t *rapid.T) Part {
		return Part{
			Kind:  rapid.SampledFrom([]Kind{Name, Class, Group, Text, ExactText, Unique}).Draw(t, "kind"),
			Value: rapid.StringOfN(rapid.RuneFrom([]rune("ai />*?[\"'\\=:%\né😀")), 1, 8, -1).Draw(t, "value"),
			Match: Literal,
		}
	})
	rapid.Check(t, func(t *rapid.T) {
		want := Selector(rapid.SliceOfN(part, 1, 4).Draw(t, "parts"))
		got, err := Parse(want.String())
		require.NoError(t, err)
		require.Equal(t, want, got)
	})
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"/root/A", `text:"a" >> %B`, `name:/a\/b/i`, "meta:k='v'", "text:a*>>role:tab"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		parsed, err := Parse(text)
		if err != nil {
			var syntax *SyntaxError
			require.ErrorAs(t, err, &syntax)
			require.LessOrEqual(t, syntax.Column, len(text)+1)
			return
		}
		for _, part := range parsed {
			again, err := Parse(part.String())
			require.NoError(t, err)
			require.Equal(t, Selector{part}, again)
		}
	})
}
