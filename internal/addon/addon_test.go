package addon

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

const (
	plain        = "; A comment.\nconfig_version=5\n\n[application]\n\nconfig/name=\"Game\"\n"
	autoloadLine = autoloadName + "=" + autoloadValue
	pluginLine   = "enabled=PackedStringArray(" + pluginItem + ")"
	registered   = plain + "\n[autoload]\n\n" + autoloadLine + "\n\n[editor_plugins]\n\n" + pluginLine + "\n"
	inAddon      = Folder + "/"
)

type folder = map[string]string

func makeProject(t *testing.T, files folder) string {
	t.Helper()
	dir := t.TempDir()
	put(t, dir, folder{settingsFile: plain})
	put(t, dir, files)
	return dir
}

func put(t *testing.T, dir string, files folder) {
	t.Helper()
	for name, text := range files {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o777))
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666))
	}
}

// contents returns every file's text, every link's target and every folder.
func contents(t *testing.T, dir string) folder {
	t.Helper()
	all := folder{}
	require.NoError(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, file fs.DirEntry, err error) error {
		if target, err := os.Readlink(filepath.Join(dir, name)); err == nil {
			all[name] = "link to " + target
		} else {
			data, _ := os.ReadFile(filepath.Join(dir, name))
			all[name] = string(data)
		}
		return err
	}))
	return all
}

// refuses asserts that a change fails with these words and leaves the project alone.
func refuses(t *testing.T, change func(string, bool) (*Report, error), dir string, words ...string) {
	t.Helper()
	before := contents(t, dir)
	_, err := change(dir, false)
	for _, word := range words {
		assert.ErrorContains(t, err, word)
	}
	assert.Equal(t, before, contents(t, dir))
}

func must(t *testing.T, change func(string, bool) (*Report, error), dir string, force bool) *Report {
	t.Helper()
	report, err := change(dir, force)
	require.NoError(t, err)
	return report
}

// age makes the installed addon that of an earlier release, which had these files.
func age(t *testing.T, dir string, files folder) {
	t.Helper()
	var r record
	require.NoError(t, json.Unmarshal([]byte(contents(t, dir)[inAddon+recordName]), &r))
	for name, text := range files {
		r.Files[name] = digest([]byte(text))
		put(t, dir, folder{inAddon + name: text})
	}
	data, err := json.Marshal(r)
	require.NoError(t, err)
	put(t, dir, folder{inAddon + recordName: string(data)})
}

func TestSetupChangesOnlyItsOwnLines(t *testing.T) {
	for name, tc := range map[string]struct{ before, after string }{
		"plain":            {plain, registered},
		"no final newline": {strings.TrimSpace(plain), strings.TrimSpace(registered)},
		"already there":    {registered, registered},
		"other plugins and autoloads": {
			"[autoload]\n\nSave=\"*res://save.gd\" ; saves\n\n; Tools.\n[editor_plugins]\n\nenabled = PackedStringArray( \"a)\" ) ; ours\n",
			"[autoload]\n\nSave=\"*res://save.gd\" ; saves\n" + autoloadLine + "\n\n; Tools.\n[editor_plugins]\n\nenabled = PackedStringArray( \"a)\", " + pluginItem + " ) ; ours\n",
		},
		"empty sections and list": {
			"[editor_plugins]\nenabled=PackedStringArray()\n[autoload]\n",
			"[editor_plugins]\n" + pluginLine + "\n[autoload]\n" + autoloadLine + "\n",
		},
		"a list over several lines": {
			"[autoload]\n" + autoloadLine + "\n[editor_plugins]\nenabled=[\n\"a\", ; first\n]\n",
			"[autoload]\n" + autoloadLine + "\n[editor_plugins]\nenabled=[\n\"a\", " + pluginItem + ", ; first\n]\n",
		},
		"lookalikes": {
			"[application]\n;" + autoloadLine + "\ntext=\"a \\\"\n[autoload]\nb\"\nlist=[\n[\"autoload\"]\n]\n",
			"[application]\n;" + autoloadLine + "\ntext=\"a \\\"\n[autoload]\nb\"\nlist=[\n[\"autoload\"]\n]\n" + strings.TrimPrefix(registered, plain),
		},
	} {
		for style, save := range map[string]func(string) string{
			"clean":        func(text string) string { return text },
			"CRLF and BOM": func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") },
		} {
			t.Run(name+", "+style, func(t *testing.T) {
				dir := makeProject(t, folder{settingsFile: save(tc.before)})
				before := contents(t, dir)
				require.NoError(t, Install(dir))
				after := contents(t, dir)
				assert.Equal(t, save(tc.after), after[settingsFile])
				for name, data := range shipped() {
					assert.Equal(t, string(data), after[inAddon+name], name)
				}
				again := must(t, Setup, dir, false)
				assert.False(t, again.Files || again.Settings)
				assert.Empty(t, append(again.Before.Missing, again.Before.Outdated...))
				assert.Equal(t, after, contents(t, dir))
				must(t, Undo, dir, false)
				assert.Equal(t, before, contents(t, dir))
				assert.False(t, must(t, Undo, dir, false).Files)
			})
		}
	}
}

func TestUnregisterInvertsRegister(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"", "  ", "; [autoload]", "[autoload]", "[editor_plugins] ; x", "[input]", `A="*res://a.gd" `,
		"enabled=PackedStringArray()", `enabled=PackedStringArray("a", "b")`, `enabled=["a",]`, "x={\n\"a\": [1]\n}", autoloadLine, pluginLine, `StagehandServer="b"`})
	rapid.Check(t, func(t *rapid.T) {
		var before config
		for _, piece := range rapid.SliceOf(pieces).Draw(t, "lines") {
			before += config(piece + rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "ending"))
		}
		before += config(pieces.Draw(t, "last"))
		var done lines
		after, err := before.register(&done, "", true)
		require.NoError(t, err)
		require.Equal(t, before, after.unregister(done, ""))
	})
}

func TestUndoKeepsLaterChanges(t *testing.T) {
	dir := makeProject(t, nil)
	require.NoError(t, Install(dir))
	put(t, dir, folder{
		settingsFile:                      plain + "\n[autoload]\n\nStagehandServer=\"*uid://abc\"\n\n[display]\n\nx=1\n\n[editor_plugins]\n\nenabled=PackedStringArray(" + pluginItem + ", \"b\")\n",
		inAddon + autoloadScript + ".uid": "uid://abc\n", inAddon + "agent.gd.uid": "uid://d\n", inAddon + "core/mine.gd": "mine",
	})
	assert.False(t, must(t, Setup, dir, false).Settings, "an autoload that is named by its UID is ours")
	age(t, dir, folder{autoloadScript: "ours"})
	assert.Equal(t, []string{"core/mine.gd"}, must(t, Undo, dir, false).Kept)
	assert.Equal(t, contents(t, makeProject(t, folder{
		settingsFile: plain + "\n[display]\n\nx=1\n\n[editor_plugins]\n\nenabled=PackedStringArray(\"b\")\n", inAddon + "core/mine.gd": "mine",
	})), contents(t, dir))
}

func originalProject(t *testing.T) string {
	return makeProject(t, folder{
		settingsFile: registered, inAddon + manifest: "[plugin]\nversion=\"0.9.2\"\nscript=\"plugin.gd\"\n",
		inAddon + autoloadScript: "their server", inAddon + "plugin.gd": "their plugin", inAddon + "plugin.gd.uid": "uid://p",
		inAddon + "core/waiter.gd": "edited", inAddon + "protocol/json_rpc.gd": "theirs", inAddon + "core/mine.gd": "mine",
	})
}

func TestSetupReplacesTheOriginalAddon(t *testing.T) {
	dir := originalProject(t)
	require.NoError(t, os.Mkdir(filepath.Join(dir, Folder, "empty"), 0o777))
	before := contents(t, dir)
	report := must(t, Setup, dir, false)
	assert.True(t, report.Before.Original)
	assert.Contains(t, report.Kept, "core/mine.gd")
	after := contents(t, dir)
	assert.Equal(t, "mine", after[inAddon+"core/mine.gd"])
	assert.Equal(t, "edited", after[report.Backup+"/core/waiter.gd"])
	for _, name := range []string{"plugin.gd", "plugin.gd.uid", "core/waiter.gd", "protocol"} {
		assert.NotContains(t, after, inAddon+name)
	}
	must(t, Undo, dir, false)
	assert.Equal(t, before, contents(t, dir))
	refuses(t, Undo, dir, "not installed by setup")

	require.NoError(t, os.RemoveAll(filepath.Join(dir, must(t, Setup, dir, false).Backup)))
	must(t, Undo, dir, false)
	assert.NotContains(t, contents(t, dir)[settingsFile], "stagehand", "without the backup, no line may point at it")
}

func TestSetupUpgrades(t *testing.T) {
	dir := makeProject(t, nil)
	require.NoError(t, Install(dir))
	current := contents(t, dir)
	older := folder{manifest: "[plugin]\nversion=\"0.5.9\"\n", "agent.gd": "old\n", "gone/gone.gd": "old\n"}
	age(t, dir, older)
	put(t, dir, folder{inAddon + "gone/gone.gd.uid": "uid://g", inAddon + "agent.gd": "\ufeffold\r\n"})
	assert.Equal(t, "0.5.9", must(t, Setup, dir, false).Before.Version)
	assert.Equal(t, current, contents(t, dir))

	put(t, dir, folder{inAddon + "agent.gd": "first edit"})
	assert.Equal(t, []string{"agent.gd"}, must(t, Setup, dir, false).Kept, "an edit stays while there is nothing newer")
	age(t, dir, older)
	put(t, dir, folder{inAddon + "agent.gd": "first edit", inAddon + "gone/gone.gd": "second edit"})
	refuses(t, Setup, dir, "agent.gd, gone/gone.gd", "--force")
	first := must(t, Setup, dir, true).Backup
	assert.Equal(t, current[inAddon+"agent.gd"], contents(t, dir)[inAddon+"agent.gd"])

	put(t, dir, folder{inAddon + "agent.gd": "third edit"})
	refuses(t, Undo, dir, "agent.gd", "--force")
	second := must(t, Undo, dir, true).Backup
	assert.Equal(t, contents(t, makeProject(t, folder{
		first + "/agent.gd": "first edit", first + "/gone/gone.gd": "second edit", second + "/agent.gd": "third edit",
	})), contents(t, dir))
}

func TestSetupRefuses(t *testing.T) {
	for words, files := range map[string]folder{
		"Godot 3":          {settingsFile: "config_version=4\n"},
		"another autoload": {settingsFile: "[autoload]\nStagehandServer=\"*res://mine.gd\"\n"},
		"not a list":       {settingsFile: "[editor_plugins]\nenabled=true\n"},
		"never closed":     {settingsFile: "[input]\njump={\n"},
		"in its way":       {"addons": "a file"},
		"newer":            {inAddon + "agent.gd": "", inAddon + manifest: "[plugin]\nversion=\"0.100.0\"\n"},
		"later release":    {inAddon + recordName: `{"format": 2, "files": []}`},
		"damaged":          {inAddon + recordName: "<<<<<<<"},
	} {
		t.Run(words, func(t *testing.T) { refuses(t, Setup, makeProject(t, files), words) })
	}
	refuses(t, Setup, t.TempDir(), "no project.godot")
	dir := makeProject(t, nil)
	require.NoError(t, os.Chmod(filepath.Join(dir, settingsFile), 0o444))
	refuses(t, Setup, dir, "read-only")
}

func TestSetupWritesThroughNoLink(t *testing.T) {
	for name, target := range map[string]string{
		settingsFile: settingsFile, "addons": ".", Folder: ".", inAddon + "core": ".", inAddon + "agent.gd": settingsFile, inAddon + "mine": ".", draftFolder: ".",
	} {
		t.Run(name, func(t *testing.T) {
			dir, outside := makeProject(t, nil), makeProject(t, nil)
			link := filepath.Join(dir, name)
			require.NoError(t, os.MkdirAll(filepath.Dir(link), 0o777))
			require.NoError(t, os.RemoveAll(link))
			require.NoError(t, os.Symlink(filepath.Join(outside, target), link))
			before, untouched := contents(t, dir), contents(t, outside)
			switch {
			case name == draftFolder:
				must(t, Setup, dir, true)
			case strings.HasPrefix(name, inAddon):
				must(t, Setup, dir, true)
				must(t, Undo, dir, false)
				assert.Equal(t, before, contents(t, dir))
			default:
				refuses(t, Setup, dir, "is a link")
			}
			assert.Equal(t, untouched, contents(t, outside))
		})
	}
}

func TestSetupRecoversFromBeingKilled(t *testing.T) {
	dir := originalProject(t)
	before := contents(t, dir)
	require.NoError(t, os.Rename(filepath.Join(dir, Folder), filepath.Join(dir, formerFolder)))
	put(t, dir, folder{draftFolder + "/agent.gd": "half", draftSettings: "half"})
	var setups sync.WaitGroup
	for range 3 {
		setups.Go(func() { assert.NoError(t, Install(dir)) })
	}
	setups.Wait()
	must(t, Undo, dir, false)
	assert.Equal(t, before, contents(t, dir))
}
