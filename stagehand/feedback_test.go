package stagehand_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/godot-stagehand/godot-stagehand/stagehand"
)

func TestFeedbackQueue(t *testing.T) {
	t.Parallel()
	id := func(n string) string { return "20300101-000000-000000" + n }
	for _, way := range []string{"by project", "by game"} {
		t.Run(way, func(t *testing.T) {
			t.Parallel()
			dir, outside := copyProject(t, "feedback", "game"), t.TempDir()
			folder := filepath.Join(dir, ".stagehand", "feedback")
			q, err := ProjectFeedback(dir)
			require.NoError(t, err)
			if way == "by game" {
				q = Launch(t, dir, Headless()).Feedback()
			}
			items, _, err := q.List(10, true)
			require.NoError(t, err)
			assert.Empty(t, items)

			for name, text := range map[string]string{
				id("1.json"): "\ufeff{\"format\": 1,\r\n\"note\": \"Hi\", \"time\": \"2030-01-01T00:00:00Z\", \"source\": \"game\", \"id\": \"other\"}",
				id("1.png"):  "\x89PNG", id("2.json"): `{"format": 1, "no`, id("2.png"): "no picture", id("3.json"): `{"format": 2, "note": []}`,
				id("4.json"): `{"format": 1, "note": "` + strings.Repeat("x", 40_000) + `"}`, id("6.png"): "its note is not written yet", "notes.json": "{}",
			} {
				write(t, filepath.Join(folder, name), text)
			}
			write(t, filepath.Join(outside, id("5.json")), `{"format": 1, "note": "private"}`)
			require.NoError(t, os.Symlink(filepath.Join(outside, id("5.json")), filepath.Join(folder, id("5.json"))))

			const damaged = "its note is damaged or cannot be read"
			good := Feedback{ID: id("1"), Time: time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC), Note: "Hi", Source: "game"}
			items, _, err = q.List(10, false)
			require.NoError(t, err)
			assert.Equal(t, []Feedback{
				good, {ID: id("2"), Problem: damaged}, {ID: id("3"), Problem: "it has format 2: update Stagehand to read it"},
				{ID: id("4"), Problem: damaged}, {ID: id("5"), Problem: damaged},
			}, items)

			for range 2 {
				require.NoError(t, q.MarkHandled(id("1")))
			}
			items, more, err := q.List(1, false)
			require.NoError(t, err)
			assert.Equal(t, []any{id("2"), 3}, []any{items[0].ID, more})
			item, err := q.Get(id("1"))
			require.NoError(t, err)
			good.Handled, good.Picture = true, []byte("\x89PNG")
			assert.Equal(t, good, item)
			item, err = q.Get(id("2"))
			require.NoError(t, err)
			assert.Contains(t, item.Problem, "its picture is damaged")

			require.NoError(t, q.Delete(id("1")))
			require.NoError(t, q.Delete(id("5")))
			left, _ := filepath.Glob(filepath.Join(folder, id("[15]*")))
			assert.Empty(t, left)
			failure(t, q.Delete(id("1")), ErrUnknown, `Feedback().Delete("`+id("1"), "no feedback item")
			for _, bad := range []string{"", "notes", "../" + id("2"), id("2") + "\n"} {
				failure(t, q.Delete(bad), ErrInvalid, "not the id")
			}

			require.NoError(t, os.RemoveAll(folder))
			require.NoError(t, os.Symlink(outside, folder))
			assert.Error(t, q.Delete(id("5")))
			assert.FileExists(t, filepath.Join(outside, id("5.json")))
		})
	}
}
