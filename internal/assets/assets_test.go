package assets

import (
	"archive/zip"
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/godot-stagehand/godot-stagehand/internal/assettest"
	"github.com/godot-stagehand/godot-stagehand/internal/files"
	"github.com/godot-stagehand/godot-stagehand/stagehand"
	"github.com/godot-stagehand/godot-stagehand/stagehand/project"
)

type obj = map[string]any

func open(t *testing.T, name string) *Service {
	s, err := Open(name)
	require.NoError(t, err)
	return s
}

func plan(t *testing.T, dir, id, variant, folder string) (*Import, error) {
	p, err := project.Open(dir)
	require.NoError(t, err)
	if id == "Rock001" {
		return open(t, "ambientcg").Plan(t.Context(), p, id, variant, folder)
	}
	return open(t, "polyhaven").Plan(t.Context(), p, id, variant, folder)
}

func fetch(t *testing.T, dir, id, variant, folder string) (Imported, error) {
	im, err := plan(t, dir, id, variant, folder)
	if err != nil {
		return Imported{}, err
	}
	return im.Apply(t.Context(), nil)
}

// contents returns all that is in a folder, empty folders too.
func contents(t *testing.T, dir string) map[string]string {
	all := map[string]string{}
	require.NoError(t, filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		data, _ := os.ReadFile(path) // A folder has none.
		all[path] = string(data)
		return err
	}))
	return all
}

func TestSearch(t *testing.T) {
	server := assettest.Start(t)
	found, total, err := open(t, "polyhaven").Search(t.Context(), "Brick", Texture, 1)
	require.NoError(t, err)
	assert.Equal(t, 2, total)
	require.Len(t, found, 1)
	assert.Equal(t, "brick_floor", found[0].ID)
	found, _, err = open(t, "polyhaven").Search(t.Context(), "red brick", Texture, 5)
	require.NoError(t, err)
	require.Len(t, found, 1)
	assert.Equal(t, []string{"First Author", "Second Author"}, found[0].Authors)

	server.Answers["/api/v3/assets?include=type%2Ctitle%2Ctags&limit=3&q=a%26b&sort=popular&type=3d-model"] = obj{"totalResults": 1, "assets": []obj{{"id": "Apple", "type": "3d-model"}}}
	found, _, err = open(t, "ambientcg").Search(t.Context(), "a&b", Model, 3)
	require.NoError(t, err)
	assert.Equal(t, []Asset{{ID: "Apple", Name: "Apple", Kind: Model, Authors: []string{"ambientCG"}, Page: "https://ambientcg.com/a/Apple"}}, found)

	server.Answers["/api/v3/assets"] = []byte("<html>")
	_, _, err = open(t, "ambientcg").Search(t.Context(), "", HDRI, 3)
	assert.ErrorContains(t, err, "cannot read the answer of ambientCG")
}

func TestTheEngineLoadsWhatWasImported(t *testing.T) {
	assettest.Start(t)
	dir := assettest.Project(t)
	wall, err := fetch(t, dir, "brick_wall", "", "")
	require.NoError(t, err)
	const folder = "res://assets/polyhaven/brick_wall/"
	assert.Equal(t, []string{folder + "diff_1k.png", folder + "nor_gl_1k.png", folder + "brick_wall_1k-png_NOTICE.txt"}, wall.Files)
	rock, err := fetch(t, dir, "Rock001", "1K-PNG", "res://rock")
	require.NoError(t, err)
	assert.Equal(t, []string{"Rock001.blend", "Rock001.tres"}, rock.Skipped)
	assert.NoFileExists(t, filepath.Join(dir, "rock", "Rock001.tres"))
	_, err = fetch(t, dir, "chair", "", "chair")
	require.NoError(t, err)
	sky, err := plan(t, dir, "dusk", "", "res://")
	require.NoError(t, err)
	assert.Equal(t, "res://dusk_1k-hdr_NOTICE.txt", sky.Notice)

	game := stagehand.Launch(t, dir, stagehand.Headless())
	assert.EqualValues(t, 8, game.Eval(`load("`+wall.Files[0]+`").get_width()`).Int())
	assert.EqualValues(t, 16, game.Eval(`load("res://rock/Rock001_Color.png").get_width()`).Int())
	game.Eval(`add_child(load("res://chair/chair_1k.gltf").instantiate())`)
	game.Find("name:Seat").Expect().ToSatisfy("mesh.get_faces().size() == 3 and get_active_material(0).albedo_texture.get_width() == 32")
	assert.Equal(t, `Brick Wall

Source:  Poly Haven, https://polyhaven.com/a/brick_wall
Authors: First Author, Second Author
Licence: CC0 1.0 Universal, https://creativecommons.org/publicdomain/zero/1.0/
Variant: 1k-png

Files:
  diff_1k.png
  nor_gl_1k.png
`, game.Eval(`FileAccess.get_file_as_string("`+wall.Files[2]+`")`).String())
}

func zipWith(t *testing.T, header zip.FileHeader, mode fs.FileMode) []byte {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	header.SetMode(mode)
	_, err := w.CreateRaw(&header)
	require.NoError(t, err)
	require.NoError(t, w.Close())
	return out.Bytes()
}

func TestARefusedImportChangesNothing(t *testing.T) {
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("another server was contacted") }))
	defer other.Close()
	type server = *assettest.Server
	var many []string
	for i := range maxFiles + 1 {
		many = append(many, fmt.Sprint(i, ".png"), "")
	}
	zipped := func(archive []byte) func(server, string) { return func(s server, _ string) { s.SetZip(archive) } }
	for name, c := range map[string]struct {
		id, variant, folder string
		prepare             func(s server, dir string)
		want                string
	}{
		"unknown asset":   {id: "sofa", want: `Poly Haven has no asset "sofa"`},
		"bad id":          {id: "../files/chair", want: "is not the id"},
		"unknown variant": {id: "brick_wall", variant: "3k", want: "it has 1k-png, 2k-png"},
		"large variant":   {id: "Rock001", variant: "8k-png", want: "above the limit of 256 MiB"},
		"outside":         {id: "chair", folder: "../chair", want: "outside the project"},
		"git":             {id: "chair", folder: ".git/x", want: "never written"},
		"file as folder":  {id: "chair", folder: "main.tscn", want: "not a folder"},
		"linked folder": {id: "chair", folder: "c", want: "outside the project", prepare: func(_ server, dir string) {
			require.NoError(t, os.Mkdir(filepath.Join(dir, "c"), 0o777))
			require.NoError(t, os.Symlink(t.TempDir(), filepath.Join(dir, "c", "textures")))
		}},
		"checksum":     {id: "chair", want: "MD5", prepare: func(s server, _ string) { s.Answers["/dl/wood.png"] = []byte("other") }},
		"missing file": {id: "chair", want: "not there", prepare: func(s server, _ string) { delete(s.Answers, "/dl/wood.png") }},
		"short file": {id: "chair", want: "not the 99", prepare: func(s server, _ string) {
			s.SetChair(obj{"a.png": obj{"url": s.URL + "/dl/chair.bin", "size": 99}})
		}},
		"climbing include": {id: "chair", want: `"../a.png"`, prepare: func(s server, _ string) { s.SetChair(obj{"../a.png": s.File("a", nil)}) }},
		"script include":   {id: "chair", want: `"a.gd"`, prepare: func(s server, _ string) { s.SetChair(obj{"a.gd": s.File("a", nil)}) }},
		"other host":       {id: "chair", want: "own hosts", prepare: func(s server, _ string) { s.SetChair(obj{"a.png": obj{"url": other.URL}}) }},
		"redirect": {id: "Rock001", want: "own hosts", prepare: func(s server, _ string) {
			s.Answers["/get"] = http.HandlerFunc(http.RedirectHandler(other.URL, http.StatusFound).ServeHTTP)
		}},
		"larger than listed": {id: "Rock001", want: "larger than 256 MiB", prepare: func(s server, _ string) {
			s.Answers["/get"] = http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("Content-Length", fmt.Sprint(maxDownload+1))
			})
		}},
		"no zip":        {id: "Rock001", want: "cannot unpack", prepare: zipped([]byte("text"))},
		"climbing zip":  {id: "Rock001", want: "outside its folder", prepare: zipped(assettest.Zip("../a.png", ""))},
		"backslash zip": {id: "Rock001", want: `a.png`, prepare: zipped(assettest.Zip("-.png", "", `..\a.png`, ""))},
		"crowded zip":   {id: "Rock001", want: "more than 200 files", prepare: zipped(assettest.Zip(many...))},
		"useless zip":   {id: "Rock001", want: "no files that Godot can import", prepare: zipped(assettest.Zip("a.gd", ""))},
		"large zip":     {id: "Rock001", want: "more than 0.5 GiB", prepare: zipped(zipWith(t, zip.FileHeader{Name: "a.png", UncompressedSize64: maxUnpacked + 1}, 0o644))},
		"link in zip":   {id: "Rock001", want: "neither a file nor a folder", prepare: zipped(zipWith(t, zip.FileHeader{Name: "a.png"}, fs.ModeSymlink))},
		"late failure": {id: "Rock001", folder: "r", want: "it is a folder", prepare: func(s server, dir string) {
			s.SetZip(assettest.Zip("a.png", "new", "b/c/d.png", "new", "z.png", "new"))
			require.NoError(t, files.Write(filepath.Join(dir, "r", "a.png"), []byte("old")))
			require.NoError(t, os.Mkdir(filepath.Join(dir, "r", "z.png"), 0o777))
		}},
	} {
		t.Run(name, func(t *testing.T) {
			s, dir := assettest.Start(t), assettest.Project(t)
			if c.prepare != nil {
				c.prepare(s, dir)
			}
			before := contents(t, filepath.Dir(dir))
			_, err := fetch(t, dir, c.id, c.variant, c.folder)
			assert.ErrorContains(t, err, c.want)
			assert.Equal(t, before, contents(t, filepath.Dir(dir)))
		})
	}
}

func TestOnlyWhatWasPlannedIsReplaced(t *testing.T) {
	assettest.Start(t)
	dir := assettest.Project(t)
	im, err := plan(t, dir, "chair", "", "c")
	require.NoError(t, err)
	require.NoError(t, files.Write(filepath.Join(dir, "c", "textures", "wood.png"), []byte("mine")))
	before := contents(t, dir)
	_, err = im.Apply(t.Context(), nil)
	assert.ErrorContains(t, err, "not planned to replace it")
	assert.Equal(t, before, contents(t, dir))

	im, err = plan(t, dir, "chair", "", "c")
	require.NoError(t, err)
	assert.Equal(t, []string{"res://c/textures/wood.png"}, im.Replaces)
	ctx, cancel := context.WithCancel(t.Context())
	_, err = im.Apply(ctx, func(_, _ int64) { cancel() })
	assert.ErrorIs(t, err, context.Canceled)
	assert.Equal(t, before, contents(t, dir))

	var last [2]int64
	_, err = im.Apply(t.Context(), func(done, total int64) { last = [2]int64{done, total} })
	require.NoError(t, err)
	assert.Equal(t, [2]int64{im.Variant.Size, im.Variant.Size}, last)
}

// This asks the rule alone, and makes no request.
func TestTheServicesOwnHosts(t *testing.T) {
	t.Setenv("STAGEHAND_POLYHAVEN_URL", "")
	allows := open(t, "polyhaven").client.Allows
	for host, want := range map[string]bool{"dl.polyhaven.org": true, "CDN.polyhaven.com": true, "notpolyhaven.com": false, "polyhaven.com.example": false} {
		assert.Equal(t, want, allows(&url.URL{Scheme: "https", Host: host}), host)
	}
}
