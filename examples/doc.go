// Package examples is a small game, Starfall, and a test suite for it to copy
// from. Run it with "make demo".
package examples
