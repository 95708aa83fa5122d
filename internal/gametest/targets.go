package gametest

import (
	"fmt"
	"testing"
)

// AtLeast reports a benchmark's figure, and prints it as a row of the table of make bench.
func AtLeast(b *testing.B, target, measured float64, unit string) {
	row(b, "at least", target, measured, unit, measured >= target)
}

// AtMost is [AtLeast] for a figure that should be small.
func AtMost(b *testing.B, target, measured float64, unit string) {
	row(b, "at most", target, measured, unit, measured <= target)
}

func row(b *testing.B, relation string, target, measured float64, unit string, met bool) {
	b.ReportMetric(measured, unit)
	fmt.Printf("\nTARGET|%s|%.4g %s|%s %g|%s\n", b.Name()[len("Benchmark"):], measured, unit, relation, target, map[bool]string{true: "met", false: "MISSED"}[met])
}
