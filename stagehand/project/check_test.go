package project_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/godot-stagehand/godot-stagehand/stagehand/project"
)

func TestTheExampleHasNoProblems(t *testing.T) {
	t.Parallel()
	project.Check(t, "../../examples/starfall")
}

// go test keys its cache on the files that a test binary lists in this log, if their paths start in the module.
func TestCheckTellsGoTestOfTheProjectsFiles(t *testing.T) {
	t.Parallel()
	log := filepath.Join(t.TempDir(), "log")
	output, err := exec.Command(os.Args[0], "-test.run=TestTheExampleHasNoProblems", "-test.testlogfile="+log).CombinedOutput()
	require.NoError(t, err, "%s", output)
	logged, err := os.ReadFile(log)
	require.NoError(t, err)
	here, err := os.Getwd()
	require.NoError(t, err)
	assert.Contains(t, string(logged), "stat "+here+filepath.FromSlash("/../../examples/starfall/world/boat.gd\n"))
}

// A listener takes the failure that a test would get.
type listener struct {
	testing.TB
	said string
}

func (l *listener) Errorf(format string, args ...any) { l.said += fmt.Sprintf(format, args...) }

func sceneWith(resources, nodes string) string {
	return "[gd_scene format=3]\n" + resources + "\n[node name=\"A\" type=\"Node\"]\n" + nodes
}

func scripted(script string) string {
	return sceneWith(`[ext_resource type="Script" path="`+script+`" id="1"]`, `script = ExtResource("1")`)
}

func places(message string) (list []string) {
	for _, m := range regexp.MustCompile(`(?m)^ *res://(\S+): `).FindAllStringSubmatch(message, -1) {
		list = append(list, m[1])
	}
	return list
}

func TestCheckGivesEveryProblemWithItsPlace(t *testing.T) {
	t.Parallel()
	f := made(t,
		"project.godot", "config_version=5\n[autoload]\nBank=\"*res://bank.gd\"\nGone=\"*res://gone.gd\"\n",
		"bank.gd", "extends Node\nvar coins := 1\nfunc _ready():\n\tFileAccess.open(\"res://ran\", FileAccess.WRITE)\n",
		"named.gd", "class_name Named\nextends Node\n",
		"good.gd", "extends Named\nfunc f():\n\treturn Bank.coins\n",
		"bad.gd", "extends Node\n\nfunc f():\n\treturn nothing\n",
		"heir.gd", "extends Node\nconst Bad = preload(\"bad.gd\")\n",
		"loads.gd", "extends Node\nfunc f():\n\tload(\"res://gone.png\")\n",
		"bad.gdshader", "shader_type canvas_item;\nvoid fragment() {\n\tCOLOR = nothing;\n}\n",
		"uses_bad.tscn", scripted("bad.gd"),
		"missing.tscn", sceneWith("[ext_resource type=\"Script\" path=\"res://a.gd\" id=\"1\"]\n[ext_resource type=\"Texture2D\" path=\"res://b.png\" id=\"2\"]", `script = ExtResource("1")`),
		"uses_missing.tscn", sceneWith(`[ext_resource type="PackedScene" path="res://missing.tscn" id="1"]`, `[node name="B" parent="." instance=ExtResource("1")]`),
		"cut.tscn", sceneWith("", "x = \"open"),
		"value.tscn", sceneWith("", "metadata/x = Vector2(1)\n"),
		"built_in.tscn", sceneWith("[sub_resource type=\"GDScript\" id=\"1\"]\nscript/source = \"extends Node\nvar a = nothing\n\"", `script = SubResource("1")`),
		"nodes.tscn", sceneWith("", "[node name=\"B\" type=\"Nod\" parent=\".\"]\n[node name=\"C\" type=\"Node\" parent=\"X\"]\n[connection signal=\"ready\" from=\".\" to=\".\" method=\"go\"]"),
		"class.tres", "[gd_resource type=\"Curve\" format=3]\n[sub_resource type=\"Nothing\" id=\"1\"]\n[resource]\n",
		"marked.tscn", "\ufeff"+sceneWith("", ""),
		"takes.gd", "extends Node\nfunc one(_a: Array[int]): pass\nfunc some(_a, _b := [1, 2], _c: int = 3): pass\nfunc any(..._all): pass\n",
		"wrong.tscn", scripted("takes.gd")+`
[node name="B" type="Label" parent="."]
position = "abc"
nope = 3
horizontal_alignment = 99
z_index = 99999
[connection signal="ready" from="B" to="." method="one"]
[connection signal="ready" from="B" to="." method="some" binds= [1]]
[connection signal="gui_input" from="B" to="." method="any"]
[connection signal="gui_input" from="B" to="B" method="hide" unbinds=1]
[connection signal="gui_input" from="B" to="B" method="show"]`,
		"garbage.res", "not a resource",
	)
	heard := &listener{TB: t}
	project.Check(heard, f.Dir())
	assert.Equal(t, strings.Fields(`bad.gd:4 bad.gdshader:3 built_in.tscn:4 class.tres:2 cut.tscn:4 garbage.res loads.gd:3 marked.tscn:1 missing.tscn:2
		missing.tscn:3 nodes.tscn:4 nodes.tscn:5 nodes.tscn:6 project.godot:4 value.tscn:4 wrong.tscn:6 wrong.tscn:7 wrong.tscn:8 wrong.tscn:9 wrong.tscn:10 wrong.tscn:14`), places(heard.said), heard.said)
	assert.Contains(t, heard.said, "res://missing.tscn:3: res://b.png is missing")
	assert.Contains(t, heard.said, "res://marked.tscn:1: the file starts with a byte order mark")
	assert.Contains(t, f.apply(f.SetNodeProperties(t.Context(), "marked.tscn", ".", props{"process_mode": 1})), "byte order mark")
	assert.NoFileExists(t, f.path("ran"))
}

func TestRunSaysHowItEnded(t *testing.T) {
	t.Parallel()
	for name, tc := range map[string]struct {
		script string
		ended  project.Ending
		errors string
	}{
		"runs on":        {"func _process(_d):\n\tprint(\"x\".repeat(5000))\n\tpush_error(\"again\")", project.TimedOut, "res://a.gd:4: again"},
		"quits at once":  {"func _ready():\n\tget_tree().quit(3)", project.Quit, ""},
		"quits later":    {"func _ready():\n\tawait get_tree().create_timer(0.1).timeout\n\tget_tree().quit(3)", project.Quit, ""},
		"does not parse": {"var a = nothing", project.TimedOut, "res://a.gd:2: Parse Error"},
		"crashes":        {"func _ready():\n\tpush_error(\"first\")\n\tOS.kill(OS.get_process_id())", project.Crashed, "res://a.gd:3: first"},
		"hangs":          {"func _process(_d):\n\twhile Engine.get_process_frames() > 2:\n\t\tOS.delay_msec(10)", project.Hung, ""},
		"has no scene":   {"", project.NotStarted, "res://a.tscn:"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := made(t, "a.tscn", scripted("a.gd"), "a.gd", "extends Node\n"+tc.script)
			if tc.script == "" {
				f.put("a.tscn", sceneWith("", "x = Vector2(1)"))
			}
			result, err := f.Run(t.Context(), "a.tscn", time.Second)
			require.NoError(t, err)
			assert.Equal(t, tc.ended, result.Ended, result.Reason)
			assert.Less(t, len(result.Output), 17<<10)
			assert.NotContains(t, result.Output, "Program crashed")
			if tc.ended == project.Quit {
				assert.Equal(t, new(3), result.ExitCode)
			}
			if tc.errors == "" {
				assert.Empty(t, result.Errors)
			} else {
				assert.Contains(t, fmt.Sprint(result.Errors), tc.errors)
			}
		})
	}
}
