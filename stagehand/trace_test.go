package stagehand_test

import (
	"context"
	"fmt"
	"image/gif"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/godot-stagehand/godot-stagehand/stagehand"
)

// artifact returns the path that a test logged for one of its files.
func (s *spy) artifact(t testing.TB, label string) string {
	t.Helper()
	for _, line := range s.logs {
		if m := regexp.MustCompile("^stagehand: " + label + ": (.*)").FindStringSubmatch(line); m != nil {
			return m[1]
		}
	}
	require.Fail(t, "no "+label, "%v\n%s", s.logs, s.message())
	return ""
}

// A page is a file that is open in a real Chromium.
type page struct {
	t   testing.TB
	ctx context.Context
}

func openPage(t testing.TB, path string) page {
	opts := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.DisableGPU, chromedp.WindowSize(1400, 850), chromedp.WSURLReadTimeout(2*time.Minute),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	ctx, cancel := chromedp.NewExecAllocator(context.Background(), opts...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	p := page{t, ctx}
	p.do(chromedp.Navigate("file://" + (&url.URL{Path: path}).EscapedPath()))
	return p
}

func (p page) do(actions ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	require.NoError(p.t, chromedp.Do(p.ctx, actions...))
}

func (p page) eval(script string) string {
	p.t.Helper()
	result, err := chromedp.Run(p.ctx, chromedp.Evaluate[string]("String("+script+")"))
	require.NoError(p.t, err)
	return result
}

func (p page) text(css string) string {
	p.t.Helper()
	return p.eval(fmt.Sprintf("[...document.querySelectorAll(%q)].filter(e => e.checkVisibility()).map(e => e.textContent).join('|')", css))
}

func (p page) click(css string)  { p.do(chromedp.Click(chromedp.CSS(css))) }
func (p page) press(keys string) { p.do(chromedp.KeyEvent(keys)) }

const chosenStep = `#steps [aria-selected="true"] code`

func TestTheTraceTellsTheStory(t *testing.T) {
	t.Parallel()
	const hostile = `</script><img src=x onerror="document.title='broken'">&amp;`
	test := spyOn(t, func(t testing.TB) {
		game := drawn(t, "menu", brief)
		game.Find("name:Greeting").Set("text", hostile)
		game.Find("name:Main").Eval("print($Menu/Greeting.text)")
		game.Find("text:Start").Click()
		game.Advance(2 * time.Second)
		game.Find("%Score").Expect().ToHaveText(hostile)
	})
	path := test.artifact(t, "trace")
	assert.Contains(t, test.message(), path)
	p := openPage(t, path)

	assert.Contains(t, p.text(chosenStep), "ToHaveText", "it opens on the failure")
	assert.Regexp(t, `trace_test.go:\d+ · frames 125–142`, p.text("#detail"))
	assert.Contains(t, p.text("#detail"), `game.Find("%Score").Expect().ToHaveText(hostile)`)
	assert.Empty(t, p.text(".note"), "the replay ended on the same picture")
	assert.Equal(t, "640", p.eval("picture.naturalWidth"))
	assert.Contains(t, p.text("#log"), hostile)
	assert.Contains(t, p.text("#tree"), hostile)
	assert.Equal(t, "0 false", p.eval(`document.querySelectorAll("img[src=x]").length + " " + document.title.includes("broken")`))

	p.press(kb.ArrowUp + kb.ArrowUp)
	assert.Equal(t, `Find("text:Start").Click()`, p.text(chosenStep))
	assert.Contains(t, p.text("#detail"), `on /root/Main/Menu/Start (Button "Start")`)
	assert.Equal(t, "frame 2 · aimed", p.text("#moment"))
	assert.Equal(t, "target,pointer", p.eval("[...marks.children].map(e => e.className)"))
	p.press(kb.ArrowRight)
	assert.Equal(t, "frame 4 · after the step", p.text("#moment"))
	p.press(kb.ArrowRight + kb.ArrowRight)
	assert.Equal(t, "frame 16 · filmstrip", p.text("#moment"))

	p.press("/" + kb.Backspace + "starts" + kb.ArrowDown)
	assert.Equal(t, "Main Node", p.text("#tree li"))
	assert.Equal(t, `Find("name:Main")`, p.text("#selector"))
	assert.Contains(t, p.text("#node tr"), "starts1")

	const background = "getComputedStyle(document.body).backgroundColor"
	light := p.eval(background)
	p.press(kb.Escape + "t")
	assert.NotEqual(t, light, p.eval(background))

	p.do(chromedp.Navigate("file://" + test.artifact(t, "index")))
	assert.Contains(t, p.text("article"), "onerror")
	assert.Equal(t, "0", p.eval(`document.querySelectorAll("img[src=x]").length`))
	assert.Contains(t, p.eval(`[...document.links].map(a => decodeURIComponent(a.pathname))`), path)
}

func TestTheTraceComparesPictures(t *testing.T) {
	t.Chdir(t.TempDir())
	play := func(width int) *spy {
		return spyOn(t, func(t testing.TB) {
			drawn(t, "menu").Find("name:Menu").Set("size.x", width).Expect().ToMatchScreenshot("menu")
		})
	}
	t.Setenv("STAGEHAND_UPDATE", "1")
	require.Empty(t, play(200).message())
	t.Setenv("STAGEHAND_UPDATE", "")
	p := openPage(t, play(300).artifact(t, "trace"))
	const shown = `[...stage.querySelectorAll("img")].filter(e => e.checkVisibility()).map(e => e.dataset.visual + e.naturalWidth)`
	assert.Equal(t, "golden200,actual300", p.eval(shown))
	p.click(`button[data-view="slider"]`)
	p.do(chromedp.SendKeys(chromedp.CSS("#wipe"), kb.End))
	assert.Contains(t, p.eval("getComputedStyle(wiped).clipPath"), "100%")
	p.click(`button[data-view="difference"]`)
	assert.Equal(t, "difference300", p.eval(shown))
}

func TestATraceSurvivesTheGame(t *testing.T) {
	t.Parallel()
	for fault, want := range map[string]string{"crash": "crashed with signal", "endless_loop": "stuck in endless_loop"} {
		t.Run(fault, func(t *testing.T) {
			p := openPage(t, spyOn(t, func(t testing.TB) {
				game := drawn(t, "faults", HangTimeout(3*time.Second))
				game.Step(30).Restart().Step(5).Find("name:Main").Set("in_process", fault)
				game.Step(10)
			}).artifact(t, "trace"))
			assert.Contains(t, p.text("#detail"), want)
			assert.Equal(t, "640", p.eval("picture.naturalWidth"))
			assert.Contains(t, p.text("#moment"), "frame 37")
			assert.Empty(t, p.text(".note"))
		})
	}
}

// replayNotes plays a test that passes, and returns what its trace says about the replay.
func replayNotes(t *testing.T, project string, play func(*Game)) string {
	test := spyOn(t, func(t testing.TB) { play(drawn(t, project, KeepTrace())) })
	require.Empty(t, test.message())
	written, err := os.ReadFile(test.artifact(t, "trace"))
	require.NoError(t, err)
	return regexp.MustCompile(`"notes":[^\]]*\]`).FindString(string(written))
}

func TestAReplayIsFaithfulOrSaysSo(t *testing.T) {
	t.Parallel()
	assert.Equal(t, `"notes":[]`, replayNotes(t, "widgets", func(game *Game) {
		toggled := widget(game, "check").Watch("toggled")
		game.Find("name:W").Check().Set("material", game.Eval("CanvasItemMaterial.new()"))
		toggled.Expect().ToHaveSeen(true)
		widget(game, "tree").Select("Bat 15")
		widget(game, "menu_bar").Select("File > Recent > a.txt")
		widget(game, "code").Fill("a\n\tb")
	}))
	assert.Contains(t, replayNotes(t, "values", func(game *Game) {
		write(t, filepath.Join(game.UserDir(), "outside"), "")
		game.Expect().ToSatisfy(`FileAccess.file_exists("user://outside")`)
	}), "At step 2")

	assert.Contains(t, replayNotes(t, "values", func(game *Game) { game.Eval("str(OS.get_process_id())") }), "At step 2 the game gave another answer")
	assert.Equal(t, `"notes":[]`, replayNotes(t, "values", func(game *Game) {
		write(t, filepath.Join(game.UserDir(), "save"), "77")
		game.Restart().Expect().ToSatisfy(`FileAccess.get_file_as_string("user://save") == "77"`)
		game.Eval("[str(self), OS.get_user_data_dir()]")
	}))

	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { requests.Add(1) }))
	defer server.Close()
	assert.Contains(t, replayNotes(t, "repeat", func(game *Game) {
		game.Find("name:Main").Call("work", "http", server.Listener.Addr().(*net.TCPAddr).Port)
		game.Find("name:Main").Expect().ToHaveProperty("done", "http")
	}), "it uses the network")
	assert.EqualValues(t, 1, requests.Load())
}

func TestOnlyAFailureOrARequestLeavesFiles(t *testing.T) {
	t.Parallel()
	assert.Empty(t, spyOn(t, func(t testing.TB) { headless(t, "menu").Step(5) }).logs)
	spyOn(t, func(t testing.TB) {
		headless(t, "menu")
		t.Error("an assertion of the test's own")
	}).artifact(t, "trace")

	file, err := os.Open(spyOn(t, func(t testing.TB) { drawn(t, "menu", KeepClip()).Advance(time.Second) }).artifact(t, "clip"))
	require.NoError(t, err)
	defer file.Close()
	clip, err := gif.DecodeAll(file)
	require.NoError(t, err)
	assert.Len(t, clip.Image, 21)
	assert.Equal(t, 480, clip.Config.Width)
}

// BenchmarkLongTrace has targets of 20 MB and 2 s.
func BenchmarkLongTrace(b *testing.B) {
	path := spyOn(b, func(t testing.TB) {
		game := Launch(t, "../examples/starfall", KeepTrace(), Size(1920, 1080))
		game.Find("text=Play").Click()
		game.Find("name:Level").Set("lives", 1000)
		for range 500 {
			game.Hold("move_left", 100*time.Millisecond).Hold("move_right", 100*time.Millisecond)
		}
	}).artifact(b, "trace")
	info, err := os.Stat(path)
	require.NoError(b, err)
	p := openPage(b, path)
	for b.Loop() {
		p.do(chromedp.Reload())
	}
	b.ReportMetric(float64(info.Size())/1e6, "MB")
}
