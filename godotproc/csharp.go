package godotproc

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/godot-stagehand/godot-stagehand/internal/projectfs"
)

// UsesCSharp reports whether the project needs the .NET build of the engine.
func (p *Project) UsesCSharp() bool {
	// One in a folder below may be that of a tool.
	isOwnProjectFile := func(f projectfs.File) bool { return f.Ext() == ".csproj" && !strings.Contains(f.Path, "/") }
	return slices.ContainsFunc(p.Files, isOwnProjectFile) || p.has(".cs") && strings.Contains(p.settings["application/config/features"], `"C#"`)
}

func (e *Engine) checkCSharp(p *Project) error {
	if !p.UsesCSharp() {
		return nil
	}
	if !strings.Contains(e.Version, ".mono") {
		return fmt.Errorf("this is a C# project, and %s is not the .NET build of Godot: set GODOT_BIN to that build", e.Path)
	}
	entries, _ := os.ReadDir(filepath.Join(p.dataDir(), "mono", "temp", "bin", "Debug")) // Missing means not built.
	if !slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return path.Ext(e.Name()) == ".dll" }) {
		return fmt.Errorf("this C# project has not been built: run \"dotnet build\" in %s", p.Dir)
	}
	return nil
}
