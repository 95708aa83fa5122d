package project

import (
	"io"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
)

// newUID spells a random number as Godot spells a UID.
func newUID() string {
	const digits = "abcdefghijklmnopqrstuvwxy012345678"
	var text []byte
	for n := rand.Int64() | 1; n > 0; n /= int64(len(digits)) {
		text = append(text, digits[n%int64(len(digits))])
	}
	slices.Reverse(text)
	return "uid://" + string(text)
}

// opening returns the start of a file, which is enough to tell its type and its UID.
func (p *Project) opening(res string) string {
	if info, err := os.Stat(p.onDisk(res)); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := os.Open(p.onDisk(res))
	if err != nil {
		return ""
	}
	defer file.Close()
	data, _ := io.ReadAll(io.LimitReader(file, 2048))
	return string(data)
}

var (
	ownUID  = regexp.MustCompile(`(?m)(?:^\x{feff}?|^uid="|\[gd_\w+ .*\buid=")(uid://\w+)`)
	ownType = regexp.MustCompile(`(?m)(?:^|\[gd_resource .*\b)type="(\w+)"`)
)

// fact finds something that a file's header says of it, or the file that Godot keeps beside it.
func (p *Project) fact(res string, pattern *regexp.Regexp) string {
	places := []string{res + ".import", res + ".uid"}
	if slices.Contains(textResources, extension(res)) {
		places = []string{res}
	}
	for _, place := range places {
		if m := pattern.FindStringSubmatch(p.opening(place)); m != nil {
			return m[1]
		}
	}
	return ""
}

func (p *Project) uidOf(res string) string { return p.fact(res, ownUID) }

// pathOfUID returns the file that has a UID, or else the UID.
func (p *Project) pathOfUID(uid string) string {
	for _, res := range p.paths() {
		if p.uidOf(res) == uid {
			return res
		}
	}
	return uid
}
