// Package release installs official builds of Godot in Stagehand's cache.
package release

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/godot-stagehand/godot-stagehand/internal/files"
)

const (
	// Official is where the Godot project publishes its builds.
	Official = "https://github.com/godotengine/godot-builds/releases/download"
	// Tested is the version that Stagehand is tested on.
	Tested = "4.6.3"

	// shelf is a part of the cache that does not expire.
	shelf = "engines"
	// choice names the file that holds the path of the chosen engine, within the shelf.
	choice = "chosen-1"
)

// A Build is one download.
type Build struct {
	// Tag names the release, as in 4.6.3-stable.
	Tag string
	// Archive is the name of the zip file.
	Archive string
	// program is how the engine's path in the archive ends.
	program string
}

var versionSyntax = regexp.MustCompile(`^v?4\.(\d{1,2})(?:\.0|(\.[1-9]\d?))?(?:[-.](stable|(?:dev|beta|rc)\d{1,2}))?$`)

// Find returns the build of a version, such as "4.6.3" or "4.7-rc1", for a
// system as Go names it. With dotnet it is the build that can run C#.
func Find(version, goos, goarch string, dotnet bool) (Build, error) {
	match := versionSyntax.FindStringSubmatch(strings.ToLower(version))
	if match == nil {
		return Build{}, fmt.Errorf("%q is not a version of Godot 4: write it as %s or 4.7-rc1", version, Tested)
	}
	if minor, _ := strconv.Atoi(match[1]); minor < 3 {
		return Build{}, fmt.Errorf("godot %s is too old: Stagehand needs 4.3 or later", version)
	}
	if match[3] == "" {
		match[3] = "stable"
	}
	platform, ok := map[string]string{
		"linux/amd64": "linux.x86_64", "linux/arm64": "linux.arm64", "linux/386": "linux.x86_32", "linux/arm": "linux.arm32",
		"windows/amd64": "win64.exe", "windows/arm64": "windows_arm64.exe", "windows/386": "win32.exe",
		"darwin/amd64": "macos.universal", "darwin/arm64": "macos.universal",
	}[goos+"/"+goarch]
	if !ok {
		return Build{}, fmt.Errorf("there is no official Godot for %s/%s: build it, and set GODOT_BIN to it", goos, goarch)
	}
	b := Build{Tag: "4." + match[1] + match[2] + "-" + match[3], program: "_" + platform}
	if goos == "darwin" {
		b.program = ".app/Contents/MacOS/Godot"
	}
	if dotnet {
		platform = "mono_" + strings.Replace(strings.TrimSuffix(platform, ".exe"), "linux.", "linux_", 1)
	}
	b.Archive = "Godot_v" + b.Tag + "_" + platform + ".zip"
	return b, nil
}

// Choose makes an engine that [Build.Install] returned the one that [Chosen] returns.
func Choose(program string) error {
	path, err := files.Cache(shelf, choice)
	if err != nil {
		return err
	}
	relative, err := filepath.Rel(filepath.Dir(path), program)
	if err != nil {
		return err
	}
	return files.Write(path, []byte(relative))
}

// Chosen returns the path of the chosen engine, or "" if there is none.
func Chosen() string {
	path, _ := files.Cache(shelf, choice) // Without a cache, nothing is installed.
	if relative, _ := os.ReadFile(path); filepath.IsLocal(string(relative)) {
		return filepath.Join(filepath.Dir(path), string(relative))
	}
	return ""
}
