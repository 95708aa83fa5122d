package stagehand_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	. "github.com/godot-stagehand/godot-stagehand/stagehand"
)

func names(l *Locator) []string {
	found := []string{}
	for _, one := range l.All() {
		found = append(found, one.Get("name").String())
	}
	return found
}

func TestATextIsFoundOnTheFrameThatItChanges(t *testing.T) {
	t.Parallel()
	game := headless(t, "menu")
	for _, tc := range []struct {
		change string
		want   int
	}{
		{"null", 0}, {`$Menu/Score.set_text("Grüß Gott")`, 1}, {`TranslationServer.set_locale("de")`, 2},
		{`$Menu/Score.set_text("")`, 1}, {`$Menu/Greeting.set_auto_translate_mode(Node.AUTO_TRANSLATE_MODE_DISABLED)`, 0},
	} {
		game.Find("name:Main").Eval(tc.change)
		assert.Equal(t, tc.want, game.Find("text:grüß").Count(), tc.change)
	}
	large := headless(t, "large")
	large.Find("name:Main").Call("build", 100)
	for text, want := range map[string]int{"": 0, "found it": 1, "lost": 0, "Found": 1} {
		for _, node := range []string{"name:N0_3", "name:Go"} {
			large.Find(node).Set("text", text)
			assert.Equal(t, want, large.Find("text:found").Count(), "%s is %q, in a game with no translation", node, text)
			large.Find(node).Set("text", "other")
		}
	}
	game.Find("name:Menu").Eval("move_child($Back2, 0)")
	assert.Equal(t, "Back2", game.Find("text:Back").First().Get("name").String())
}

func TestSelectors(t *testing.T) {
	t.Parallel()
	game := headless(t, "menu")
	for sel, want := range map[string][]string{
		"/root/Main/Menu/Start":            {"Start"},
		"Main/Boss":                        {"Boss"},
		"name:Main >> Menu/Load":           {"Load"},
		"name:Main >> /root/Main":          {},
		"name:Back?":                       {"Back1", "Back2"},
		"name:start":                       {},
		`name:"Back?"`:                     {},
		`name:/^(Old)?Start$/`:             {"Start", "OldStart"},
		"class:CheckBox":                   {"Sound"},
		"class:Enemy":                      {"Grunt", "Boss"},
		"group:enemies":                    {"Grunt", "Boss"},
		"name:Menu >> group:enemies":       {},
		"text:start":                       {"Start", "Restart", "OldStart"},
		"text:S*t":                         {"Start", "OldStart"},
		"text=Start":                       {"Start", "OldStart"},
		"text=start":                       {},
		`text:/^score: \d+$/i`:             {"Score"},
		"text=Hello":                       {"Greeting"},
		"text:GREETING":                    {},
		`text="Once upon >> a time"`:       {"Story"},
		"text=TWO LINES":                   {"Title"},
		"text:your email":                  {"Field"},
		"class:Button >> text:Start":       {},
		"class:Node >> name:Start":         {"Start"},
		"meta:team":                        {"Grunt", "Boss"},
		"meta:team=b*":                     {"Boss"},
		"name:Menu >> meta:disabled=true":  {"Load"},
		"unique:grun":                      {"Grunt"},
		"unique:Your*":                     {"Field"},
		"role:check_box":                   {"Sound"},
		"name:Menu >> role:static_text":    {"Score", "Greeting", "Story", "Title"},
		"%Score":                           {"Score"},
		"%Start":                           {},
		"name:Main >> %Score/../Greeting ": {"Greeting"},
	} {
		assert.Equal(t, want, names(game.Find(sel)), sel)
	}
	assert.Equal(t, []string{"Back1", "Back2"}, names(game.Find("role:button").Filter("text:Back")))
	assert.Equal(t, 1, game.Frame(), "reads take no frames")
}

func TestTextFollowsTheLocale(t *testing.T) {
	t.Parallel()
	game := headless(t, "menu", Locale("de"))
	assert.Equal(t, "Grüß dich", game.Find("text:/GRÜ/i").Text())
	assert.Equal(t, "Once", game.Find("name:Story").Set("visible_characters", 4).Text())
}

func TestOneMatchIsChosenOrRefused(t *testing.T) {
	t.Parallel()
	game := headless(t, "menu", brief)
	assert.Equal(t, "Start", game.Find("text:start").Get("name").String(), "visible wins, then the exact text")
	assert.Equal(t, "Back2", game.Find("text:Back").Last().Get("name").String())
	assert.Equal(t, "Back1", game.Find("text:Back").Nth(-2).Get("name").String())

	failed := fails(t, game, ErrAmbiguous, func(g *Game) { g.Find("text:Back").Click() }, "/root/Main/Menu/Back1", "/root/Main/Menu/Back2")
	assert.Zero(t, failed.Frames)
	fails(t, game, ErrNotFound, func(g *Game) { g.Find("text:Strat").Click() }, `did you mean "Start"?`, "/root/Main/Menu/Start")
	fails(t, game, ErrNotFound, func(g *Game) { g.Find("name:Menu >> name:Scor").Text() }, "1 before name:Scor", `"Score"`)
	fails(t, game, ErrNotFound, func(g *Game) { g.Find("group:enemys").Text() }, `did you mean "enemies"?`)
	fails(t, game, ErrNotFound, func(g *Game) { g.Find("text:Back").Nth(2).Text() }, "only 2")
	fails(t, game, ErrUnknown, func(g *Game) { g.Find("class:Enemi").Expect().Not().ToExist() }, `did you mean "Enemy"?`)
	fails(t, game, ErrSelector, func(g *Game) { g.Find("name:A >> ") }, "column 11", "^")
}

func TestLocatorsFollowTheTree(t *testing.T) {
	t.Parallel()
	game := headless(t, "menu")
	boss := game.Find("name:Boss")
	boss.Set("name", "Chief")
	assert.Zero(t, boss.Count())
	game.Find("name:Grunt").Set("name", "Boss")
	assert.Equal(t, "red", boss.Call("get_meta", "team").String())

	game.Eval(`get_tree().set("paused", true)`)
	game.ChangeScene("uid://b5kq2other1")
	assert.Equal(t, "The other scene", game.Find("class:Label").Text())
	fails(t, game, ErrUnknown, func(g *Game) { g.ChangeScene("res://mian.tscn") }, `did you mean "res://main.tscn"?`)
}

func TestLocatorsFollowEveryKindOfChange(t *testing.T) {
	t.Parallel()
	game := headless(t, "menu")
	backs := game.Find("text:Back")
	for _, tc := range []struct {
		change string
		want   []string
	}{
		{"0", []string{"Back1", "Back2"}},
		{"move_child($Back2, 0)", []string{"Back2", "Back1"}},
		{`$Load.set("text", "Back up")`, []string{"Back2", "Back1", "Load"}},
		{"$Back2.reparent($Field)", []string{"Back1", "Load", "Back2"}},
		{"remove_child($Field)", []string{"Back1", "Load"}},
		{"add_child($Load.duplicate(), true)", []string{"Back1", "Load", "Load2"}},
		{`(func(n): n.name = "Sign"; n.text = "Back"; add_child(n); move_child(n, 0)).call(Label3D.new())`, []string{"Sign", "Back1", "Load", "Load2"}},
		{`(func(s): s.source_code = "extends Node\nvar text = 'Back'"; s.reload(); add_child(s.new(), true)).call(GDScript.new())`, []string{"Sign", "Back1", "Load", "Load2", "Node"}},
	} {
		game.Find("name:Menu").Eval(tc.change)
		assert.Equal(t, tc.want, names(backs), tc.change)
	}
}
