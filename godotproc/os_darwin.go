package godotproc

import (
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
)

const godotFolder = "Godot"

func enginePlaces(home string) []string {
	const app = "/Godot*.app/Contents/MacOS/Godot"
	return []string{"/Applications" + app, home + "/Applications" + app, home + "/Downloads" + app}
}

func (h *Home) dataDir() string { return filepath.Join(h.Dir, "Library", "Application Support") }

func (h *Home) environment() []string { return []string{"HOME=" + h.Dir} }

// startTied starts cmd in a group of its own. macOS cannot tie it to this
// process, so a game relies on the agent's lifeline.
func startTied(cmd *exec.Cmd) (release func(), err error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	return func() {}, cmd.Start()
}

// forbidCoreDump has nothing to do: macOS writes none unless it is asked to.
func forbidCoreDump(*os.Process) {}
