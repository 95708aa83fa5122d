// Package suggest finds the names that someone probably meant to type.
package suggest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// longest bounds the runes compared, since edit distance is quadratic.
const longest = 80

// Nearest returns up to n distinct names, the one most like typed first.
func Nearest(typed string, names []string, n int) []string {
	scores := make(map[string]float64, len(names))
	var ranked []string
	for _, name := range names {
		if _, seen := scores[name]; !seen && name != "" {
			scores[name] = distance(typed, name)
			ranked = append(ranked, name)
		}
	}
	slices.SortStableFunc(ranked, func(a, b string) int { return cmp.Compare(scores[a], scores[b]) })
	return ranked[:min(n, len(ranked))]
}

// Hint words the nearest name as a question. When no name is near, it lists
// the names if they are few, and else the nearest three. Without names it is empty.
func Hint(typed string, names []string) string {
	const few = 12
	nearest := Nearest(typed, names, few+1)
	switch {
	case len(nearest) == 0:
		return ""
	case distance(typed, nearest[0]) <= 0.5:
		return fmt.Sprintf("did you mean %q?", nearest[0])
	case len(nearest) <= few:
		return "there are: " + Quoted(nearest)
	}
	return "the nearest are: " + Quoted(nearest[:3])
}

// Suffix is [Hint] for the end of a message: it starts with "; " unless it is empty.
func Suffix(typed string, names []string) string {
	return strings.TrimSuffix("; "+Hint(typed, names), "; ")
}

// Quoted lists names in quotes, separated by commas.
func Quoted(names []string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = fmt.Sprintf("%q", name)
	}
	return strings.Join(quoted, ", ")
}

// distance is 0 for names that differ only in case and 1 for unrelated ones.
func distance(a, b string) float64 {
	a, b = fold(a), fold(b)
	size := max(utf8.RuneCountInString(a), utf8.RuneCountInString(b), 1)
	d := float64(levenshtein.ComputeDistance(a, b)) / float64(size)
	if min(len(a), len(b)) >= 3 && (strings.Contains(a, b) || strings.Contains(b, a)) {
		return d / 2
	}
	return d
}

func fold(s string) string {
	return strings.ToLower(fmt.Sprintf("%.*s", longest, s))
}
