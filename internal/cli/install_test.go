//go:build linux

package cli

import (
	"archive/zip"
	"bytes"
	"crypto/sha512"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/godot-stagehand/godot-stagehand/godotproc"
	"github.com/godot-stagehand/godot-stagehand/internal/release"
	"github.com/godot-stagehand/godot-stagehand/stagehand"
)

func TestInstallCommand(t *testing.T) {
	engine, err := godotproc.FindEngine(t.Context(), "")
	require.NoError(t, err)
	for _, variable := range []string{"STAGEHAND_GODOT_BIN", "GODOT_BIN", "GODOT_PATH"} {
		t.Setenv(variable, "")
	}
	t.Setenv("STAGEHAND_CACHE", t.TempDir())
	// Each release's program is a script, and the good ones hand over to the real engine.
	site, working := fstest.MapFS{}, fmt.Sprintf("exec %q \"$@\"", engine.Path)
	for version, script := range map[string]string{release.Tested: working, "4.5": working, "4.4": "exit 1"} {
		build, err := release.Find(version, runtime.GOOS, runtime.GOARCH, false)
		require.NoError(t, err)
		var data bytes.Buffer
		archive := zip.NewWriter(&data)
		require.NoError(t, archive.AddFS(fstest.MapFS{strings.TrimSuffix(build.Archive, ".zip"): {Data: []byte("#!/bin/sh\n" + script)}}))
		require.NoError(t, archive.Close())
		site[build.Tag+"/"+build.Archive] = &fstest.MapFile{Data: data.Bytes()}
		site[build.Tag+"/SHA512-SUMS.txt"] = &fstest.MapFile{Data: fmt.Appendf(nil, "%x  %s\n", sha512.Sum512(data.Bytes()), build.Archive)}
	}
	server := httptest.NewServer(http.FileServerFS(site))
	defer server.Close()
	install := func(args ...string) (string, string, error) {
		return runCommandLine(t, "install", append(args, "--mirror", server.URL)...)
	}
	uses := func(tag string) {
		t.Helper()
		found, err := godotproc.FindEngine(t.Context(), "")
		require.NoError(t, err)
		assert.Contains(t, found.Path, os.Getenv("STAGEHAND_CACHE")+"/engines/Godot_v"+tag)
	}

	out, progress, err := install()
	require.NoError(t, err)
	assert.Contains(t, out, "Installed Godot "+engine.Version)
	assert.Contains(t, progress, "100%")
	uses(release.Tested)
	stagehand.Launch(t, emptyGame(t, ""), stagehand.Headless()).Find("name:Main").Expect().ToExist()

	_, _, err = install("4.5")
	require.NoError(t, err)
	_, _, err = install("4.4")
	assert.ErrorContains(t, err, "not a working Godot")
	_, _, err = install("latest")
	assert.ErrorContains(t, err, "not a version")
	uses("4.5")

	clear(site)
	t.Setenv("GODOT_BIN", engine.Path)
	out, progress, err = install()
	require.NoError(t, err)
	assert.Regexp(t, `(?s)Already installed.*GODOT_BIN.*unset`, out)
	assert.Empty(t, progress)
	t.Setenv("GODOT_BIN", "")
	uses(release.Tested)
}
