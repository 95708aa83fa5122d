package release

import (
	"archive/zip"
	"bytes"
	"crypto/sha512"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestFindNamesTheArchive(t *testing.T) {
	for ask, want := range map[string]string{
		"4.6.3 linux amd64":                 "Godot_v4.6.3-stable_linux.x86_64.zip",
		"v4.5.0 linux arm64 dotnet":         "Godot_v4.5-stable_mono_linux_arm64.zip",
		"4.7-RC1 windows amd64":             "Godot_v4.7-rc1_win64.exe.zip",
		"4.4.1.stable windows amd64 dotnet": "Godot_v4.4.1-stable_mono_win64.zip",
		"4.10 darwin arm64 dotnet":          "Godot_v4.10-stable_mono_macos.universal.zip",
		"4.2.2 linux amd64":                 "too old",
		"3.6 linux amd64":                   "not a version",
		"4.6/../x linux amd64":              "not a version",
		"4.6 plan9 amd64":                   "no official Godot",
	} {
		words := strings.Fields(ask)
		build, err := Find(words[0], words[1], words[2], len(words) == 4)
		if strings.HasSuffix(want, ".zip") {
			assert.Equal(t, want, build.Archive)
		} else {
			assert.ErrorContains(t, err, want)
		}
	}
}

const program = "Godot_v4.6.3-stable_linux.x86_64"

func header(name string, mode fs.FileMode, size uint64) *zip.FileHeader {
	h := &zip.FileHeader{Name: name, UncompressedSize64: size}
	h.SetMode(mode)
	return h
}

// zipOf gives each file its name as its content, unless it claims a size.
func zipOf(t *testing.T, headers ...*zip.FileHeader) []byte {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, h := range headers {
		create := archive.CreateHeader
		if h.UncompressedSize64 > 0 {
			create, h.CompressedSize64 = archive.CreateRaw, uint64(len(h.Name))
		}
		file, err := create(h)
		require.NoError(t, err)
		io.WriteString(file, h.Name)
	}
	require.NoError(t, archive.Close())
	return out.Bytes()
}

// publish serves a release, with send in place of its archive if that is set.
func publish(t *testing.T, build Build, archive []byte, send http.HandlerFunc) string {
	t.Setenv("STAGEHAND_CACHE", t.TempDir())
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case path.Dir(r.URL.Path) != "/4.6.3-stable":
			http.NotFound(w, r)
		case path.Base(r.URL.Path) == sumsFile:
			fmt.Fprintf(w, "\ufeff%X *%s\r\n00  other.zip\r\n", sha512.Sum512(archive), build.Archive)
		case send != nil:
			send(w, r)
		default:
			w.Write(archive)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func quiet(int64) io.Writer { return io.Discard }

func TestInstallDownloadsOnce(t *testing.T) {
	for goos, names := range map[string][]string{
		"linux":   {program},
		"windows": {"Godot_v4.6.3-stable_win64.exe", "Godot_v4.6.3-stable_win64_console.exe"},
		"darwin":  {"Godot.app/Contents/MacOS/Godot", "Godot.app/Contents/Info.plist"},
	} {
		t.Run(goos, func(t *testing.T) {
			build, _ := Find(Tested, goos, "amd64", false)
			var headers []*zip.FileHeader
			for _, name := range names {
				headers = append(headers, header(name, 0o644, 0))
			}
			archive := zipOf(t, headers...)
			var downloads atomic.Int32
			source := publish(t, build, archive, func(w http.ResponseWriter, _ *http.Request) {
				downloads.Add(1)
				w.Write(archive)
			})
			var installs sync.WaitGroup
			for range 3 {
				installs.Go(func() {
					found, err := build.Install(t.Context(), source+"/", quiet)
					assert.NoError(t, err)
					data, _ := os.ReadFile(found)
					assert.Equal(t, names[0], string(data))
				})
			}
			installs.Wait()
			assert.EqualValues(t, 1, downloads.Load())
		})
	}
}

func TestAFailedInstallLeavesNothing(t *testing.T) {
	build, _ := Find(Tested, "linux", "amd64", false)
	with := func(more ...*zip.FileHeader) []byte { return zipOf(t, append(more, header(program, 0o755, 0))...) }
	good := with()
	claiming := func(size int) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Content-Length", fmt.Sprint(size)) }
	}
	for words, tc := range map[string]struct {
		archive []byte
		send    http.HandlerFunc
		change  func(*Build)
	}{
		"does not match its SHA-512":  {archive: good, send: func(w http.ResponseWriter, _ *http.Request) { w.Write(good[1:]) }},
		"unexpected EOF":              {archive: good, send: claiming(100)},
		"larger than 1024 MiB":        {archive: good, send: claiming(maxArchive + 1)},
		"503":                         {archive: good, send: func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(503) }},
		"has been released":           {archive: good, change: func(b *Build) { b.Tag = "4.99-stable" }},
		"cannot be verified":          {archive: good, change: func(b *Build) { b.Archive = "unlisted.zip" }},
		"cannot unpack":               {archive: []byte("no zip")},
		"outside its folder":          {archive: with(header("../escaped", 0o644, 0))},
		"neither a file nor a folder": {archive: with(header("link", fs.ModeSymlink|0o777, 0))},
		"more than 2 GiB":             {archive: with(header("a", 0o644, 1<<30), header("b", 0o644, 1<<30+1))},
		"not a valid zip":             {archive: with(header("longer than it says", 0o644, 1))},
		"holds no Godot":              {archive: zipOf(t, header("README", 0o644, 0))},
	} {
		t.Run(words, func(t *testing.T) {
			source, build := publish(t, build, tc.archive, tc.send), build
			if tc.change != nil {
				tc.change(&build)
			}
			_, err := build.Install(t.Context(), source, quiet)
			assert.ErrorContains(t, err, words)
			cache := os.Getenv("STAGEHAND_CACHE")
			left, _ := filepath.Glob(filepath.Join(cache, "*", "*"))
			assert.Equal(t, []string{filepath.Join(cache, shelf, ".lock")}, left)
		})
	}
}
