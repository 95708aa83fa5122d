package projectfs

import (
	"os"
	"path/filepath"
	"testing"
)

// PackageDir is the folder of the package under test, whatever a test changes to.
var PackageDir, _ = os.Getwd()

// Trackable spells a path so that go test notices when the file changes, and
// does not report a cached pass. It watches only the files that a test touches
// by a path that starts inside the module, but it does not clean the path first.
func Trackable(path string) string {
	absolute, err := filepath.Abs(path)
	if err != nil || !testing.Testing() {
		return path
	}
	// The system resolves ".." from where the package really is.
	base, err := filepath.EvalSymlinks(PackageDir)
	if err != nil {
		return path
	}
	relative, err := filepath.Rel(base, absolute)
	if err != nil {
		return path
	}
	return PackageDir + string(filepath.Separator) + relative
}
