package testgen

import "strings"

// Package returns the name of the package that a new test in the folder must have.
func (t *Test) Package() string {
	for _, file := range t.neighbours() {
		return strings.TrimSuffix(file.Name.Name, "_test")
	}
	return "tests"
}
