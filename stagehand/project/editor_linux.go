package project

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// editorRunsIn reports whether a Godot editor has the project in dir open. An
// editor makes the project its working folder. It passes over the processes whose id is known.
func editorRunsIn(dir string, known func(pid string) bool) bool {
	processes, _ := filepath.Glob("/proc/[0-9]*")
	return slices.ContainsFunc(processes, func(process string) bool {
		if cwd, _ := os.Readlink(process + "/cwd"); cwd != dir || known(filepath.Base(process)) {
			return false
		}
		program, _ := os.Readlink(process + "/exe")
		line, _ := os.ReadFile(process + "/cmdline")
		args := strings.Split(string(line), "\x00")
		return strings.Contains(strings.ToLower(filepath.Base(program)+filepath.Base(args[0])), "godot") &&
			slices.ContainsFunc(args, func(arg string) bool {
				return arg == "-e" || arg == "--editor" || strings.HasSuffix(arg, "project.godot")
			})
	})
}
