package godotproc

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/godot-stagehand/godot-stagehand/internal/files"
	"github.com/godot-stagehand/godot-stagehand/internal/gdscript"
	"github.com/godot-stagehand/godot-stagehand/internal/projectfs"
)

// An import takes seconds even when nothing changed, so it runs only when its
// signature does: the assets, the global classes and the UIDs. Editing the body
// of a script or a scene changes none of those.

var (
	textSources = strings.Fields(".gd .cs .tscn .tres .uid .import")
	assets      = strings.Fields(`.bmp .exr .hdr .jpeg .jpg .png .svg .tga .webp .mp3 .ogg .wav .blend .dae .escn
		.fbx .glb .gltf .obj .bin .mtl .fnt .font .otc .otf .pfb .pfm .ttc .ttf .woff .woff2 .csv .glsl
		.gdextension .res .scn`)
	ownUID      = regexp.MustCompile(`^[^\n]*\[gd_[^\n]* uid="(uid://\w+)"`)
	csharpClass = regexp.MustCompile(`(?s)\[GlobalClass.*?\bclass\s+[^{]*`)
)

// sourceFacts is what an import takes from one text file.
type sourceFacts struct {
	UID    string
	Digest string
}

func (p *Project) sourceFacts() ([]projectfs.File, []sourceFacts, error) {
	sources := slices.DeleteFunc(slices.Clone(p.Files), func(f projectfs.File) bool {
		return f.Ignored || !slices.Contains(textSources, f.Ext())
	})
	facts, err := projectfs.Memo(p.Dir, "sources-1", sources, func(file projectfs.File, data []byte) (facts sourceFacts) {
		switch file.Ext() {
		case ".gd":
			data = []byte(gdscript.GlobalClass(string(data)))
		case ".cs":
			data = csharpClass.Find(data)
		case ".tscn", ".tres":
			header, _, _ := bytes.Cut(data, []byte("\n"))
			if data = nil; ownUID.Match(header) {
				data = ownUID.FindSubmatch(header)[1]
				facts.UID = string(data)
			}
		}
		if len(data) > 0 {
			facts.Digest = files.Digest(data)
		}
		return facts
	})
	return sources, facts, err
}

// signature is "" for a project that has nothing to import.
func (p *Project) signature() (string, error) {
	sources, facts, err := p.sourceFacts()
	if err != nil {
		return "", err
	}
	var sum bytes.Buffer
	imported := map[string]bool{}
	for i, file := range sources {
		if facts[i].Digest != "" {
			fmt.Fprintln(&sum, file.Path, facts[i].Digest)
		}
		imported[strings.TrimSuffix(file.Path, ".import")] = file.Ext() == ".import"
	}
	// A plugin may import any kind of file.
	plugins := p.hasPlugins()
	for _, file := range p.Files {
		isAsset, known := imported[file.Path]
		isAsset = isAsset || !known && (slices.Contains(assets, file.Ext()) || plugins && file.Ext() != ".go")
		if isAsset && !file.Ignored && file.Path != "project.godot" {
			fmt.Fprintln(&sum, file.Path, file.Size, file.Modified)
		}
	}
	if sum.Len() == 0 {
		return "", nil
	}
	return files.Digest(sum.Bytes()), nil
}

// hasPlugins reports whether an editor plugin other than ours is enabled.
func (p *Project) hasPlugins() bool {
	return strings.Contains(strings.ReplaceAll(p.Setting("editor_plugins/enabled"), "res://addons/stagehand/", ""), "res://")
}

// cacheSignature changes when anything that an import wrote is lost or altered.
func (p *Project) cacheSignature() string {
	var sum bytes.Buffer
	imported, _ := projectfs.Scan(filepath.Join(p.dataDir(), "imported")) // Missing counts as empty.
	for _, file := range imported {
		fmt.Fprintln(&sum, file.Path, file.Size, file.Modified)
	}
	for _, name := range indexFiles {
		data, _ := os.ReadFile(filepath.Join(p.dataDir(), name))
		fmt.Fprintln(&sum, name, files.Digest(data))
	}
	return files.Digest(sum.Bytes())
}
