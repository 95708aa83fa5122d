package stagehand

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/godot-stagehand/godot-stagehand/internal/files"
)

var unsafeInName = regexp.MustCompile(`[\x00-\x1f\x7f<>:"\\|?*%]|^[. ]|[. ]$`)

// safePath turns a test's or a golden's name into a relative path that every
// system accepts. Different names give different paths.
func safePath(name string) string {
	const longest = 100
	escape := func(c string) string { return fmt.Sprintf("%%%02X", c) }
	parts := strings.Split(name, "/")
	for i, part := range parts {
		safe := unsafeInName.ReplaceAllStringFunc(part, escape)
		switch {
		case safe == "":
			safe = "%"
		case files.IsDeviceName(safe):
			safe = escape(safe[:1]) + safe[1:]
		}
		if len(safe) > longest {
			safe = strings.ToValidUTF8(safe[:longest-25], "") + "-" + files.Digest(part)
		}
		parts[i] = safe
	}
	return filepath.Join(parts...)
}

// claimed lists, for each folder, the names that this process may be about to write there.
var claimed = struct {
	sync.Mutex
	names map[string][]string
}{names: map[string][]string{}}

// distinctPath returns path below dir, spelled so that it stays apart from its
// neighbours where letter case does not count. Of two names that differ only in
// case, the one that came second gets a suffix.
func distinctPath(dir, path string) string {
	claimed.Lock()
	defer claimed.Unlock()
	for name := range strings.SplitSeq(path, string(filepath.Separator)) {
		taken := slices.Clone(claimed.names[dir])
		entries, _ := os.ReadDir(dir) // It may not exist yet.
		for _, entry := range entries {
			taken = append(taken, entry.Name())
		}
		ext := filepath.Ext(name)
		suffixed := strings.TrimSuffix(name, ext) + "~" + files.Digest(name)[:6] + ext
		clashes := !slices.Contains(taken, name) && slices.ContainsFunc(taken, func(other string) bool { return strings.EqualFold(other, name) })
		if clashes || slices.Contains(taken, suffixed) {
			name = suffixed
		}
		if updating() && !slices.Contains(taken, name) {
			claimed.names[dir] = append(claimed.names[dir], name)
		}
		dir = filepath.Join(dir, name)
	}
	return dir
}
