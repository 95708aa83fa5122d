package addon

import (
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/godot-stagehand/godot-stagehand/internal/files"
)

const (
	recordName   = ".setup.json"
	recordFormat = 1
)

// A record says what setup did. It is committed with the addon, so that any
// checkout can upgrade or undo it.
type record struct {
	Format int `json:"format"`
	// MadeAddons and MadeFolder are true for the folders that were not there before.
	MadeAddons bool  `json:"made_addons"`
	MadeFolder bool  `json:"made_folder"`
	HasBackup  bool  `json:"has_backup"`
	Lines      lines `json:"project_godot"`
	// Files holds the digest of each file as it was written.
	Files map[string]string `json:"files"`
}

// clean takes out what an editor or a checkout may add to a text file.
func clean(data []byte) []byte {
	return bytes.ReplaceAll(bytes.TrimPrefix(data, []byte("\ufeff")), []byte("\r\n"), []byte("\n"))
}

func digest(data []byte) string { return files.Digest(clean(data)) }

func (p *project) loadRecord() error {
	if _, ok := p.files[recordName]; !ok {
		return nil
	}
	p.record = &record{}
	err := json.Unmarshal(clean(p.content(recordName)), p.record)
	if p.record.Format > recordFormat {
		return fmt.Errorf("%s/%s was written by a later release: update godot-stagehand", Folder, recordName)
	}
	if err != nil || p.record.Format != recordFormat {
		return fmt.Errorf("%s/%s is damaged: restore it from version control, or delete it and run setup again", Folder, recordName)
	}
	return nil
}

func (p *project) storeRecord() error {
	data, err := json.MarshalIndent(p.record, "", "\t")
	if data = append(data, '\n'); !p.holds(recordName, digest(data)) {
		p.files[recordName] = entry{data: string(data)}
	}
	return err
}
