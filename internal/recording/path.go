package recording

import (
	"fmt"
	"regexp"
	"strings"
)

// Folder is where a game keeps its recordings.
const Folder = "user://stagehand_recordings/"

var segment = regexp.MustCompile(`^[A-Za-z0-9_.-]+$`)

// Name returns the part of a path below [Folder]. The path is relative to that
// folder or spells it in full.
func Name(path string) (string, error) {
	name := strings.TrimPrefix(path, Folder)
	for part := range strings.SplitSeq(name, "/") {
		if !segment.MatchString(part) || part == "." || part == ".." {
			return "", fmt.Errorf("%q is not a path within %s, made of letters, digits, _, - and . and without . or .. as a segment", path, Folder)
		}
	}
	return name, nil
}
