package project

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// What a diff shows, and how far it looks for the place where two texts agree again.
const (
	diffLines = 80
	diffWidth = 200
	diffReach = 300
)

// Diff returns the lines that the change removes and adds, cut short if they are many.
func (c *Change) Diff() string {
	if !utf8.ValidString(c.old.text) || !utf8.Valid(c.data) {
		return fmt.Sprintf("%d bytes become %d\n", len(c.old.text), len(c.data))
	}
	// Most of a large file is the same at both ends, and need not be split into lines.
	const block = 4096
	old, now, start := c.old.text, c.data, 0
	for start+block < min(len(old), len(now)) && old[start:start+block] == string(now[start:start+block]) {
		start += block
	}
	start = strings.LastIndexByte(old[:start], '\n') + 1
	first := 1 + strings.Count(old[:start], "\n")
	old, now = old[start:], now[start:]
	for min(len(old), len(now)) > 2*block && old[len(old)-2*block:] == string(now[len(now)-2*block:]) {
		old, now = old[:len(old)-block], now[:len(now)-block]
	}
	a, b := slices.Collect(strings.Lines(old)), slices.Collect(strings.Lines(string(now)))
	var out []string
	show := func(sign string, lines []string) {
		for _, line := range lines[:min(len(lines), diffLines)] {
			out = append(out, fmt.Sprintf("%s%.*s\n", sign, diffWidth, strings.TrimRight(line, "\r\n")))
		}
	}
	for line := first; len(a)+len(b) > 0 && len(out) <= diffLines; {
		if len(a) > 0 && len(b) > 0 && a[0] == b[0] {
			a, b, line = a[1:], b[1:], line+1
			continue
		}
		removed, added := divergence(a, b)
		out = append(out, fmt.Sprintf("@@ line %d\n", line))
		show("-", a[:removed])
		show("+", b[:added])
		a, b, line = a[removed:], b[added:], line+removed
	}
	if len(out) > diffLines {
		out = append(out[:diffLines], "and more\n")
	}
	return strings.Join(out, "")
}

// divergence returns the fewest lines to skip in a and b for them to agree on one that is not blank.
func divergence(a, b []string) (int, int) {
	for sum := 1; sum < diffReach; sum++ {
		for i := max(0, sum-len(b)+1); i <= sum && i < len(a); i++ {
			if j := sum - i; a[i] == b[j] && strings.TrimSpace(a[i]) != "" {
				for i > 0 && j > 0 && a[i-1] == b[j-1] {
					i, j = i-1, j-1
				}
				return i, j
			}
		}
	}
	i, j := len(a), len(b)
	for i > 0 && j > 0 && a[i-1] == b[j-1] {
		i, j = i-1, j-1
	}
	return i, j
}
