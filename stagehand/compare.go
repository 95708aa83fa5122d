package stagehand

import (
	"reflect"
	"strings"

	"github.com/google/go-cmp/cmp"

	"github.com/godot-stagehand/godot-stagehand/internal/variant"
)

// deepestForCmp keeps go-cmp quick: its time doubles with each level of arrays.
const deepestForCmp = 12

const labelDiff = "-want +got"

var sameObject = cmp.Comparer(func(a, b Object) bool { return a.ID == b.ID })

// scalarKind is the same for values that can be equal, and 0 for all but numbers, strings and bools.
func scalarKind(value any) reflect.Kind {
	switch v := reflect.ValueOf(value); {
	case v.CanInt() || v.CanUint() || v.CanFloat():
		return reflect.Float64
	case v.Kind() == reflect.String || v.Kind() == reflect.Bool:
		return v.Kind()
	}
	return 0
}

// alike returns want and what was seen in one Go type, where they fit one.
func (o *op) alike(want any, seen sight) (any, any) {
	o.metHandle = false
	if converted := o.toVariant(want); o.metHandle {
		want = variant.Plain(converted)
	}
	// An approximate option works on floats, also for a want written as 300.
	if _, isFloat := seen.Value.(float64); isFloat {
		if n, isInt := want.(int); isInt && n == int(float64(n)) {
			want = float64(n)
		}
	}
	return want, variant.Like(seen.Value, want, seen.Single)
}

// matches compares with go-cmp, whose panics explain a misuse and become failures.
func (o *op) matches(want any, seen sight, opts ...cmp.Option) bool {
	want, got := o.alike(want, seen)
	if variant.Depth(seen.Value) > deepestForCmp {
		o.require(len(opts) == 0, "go-cmp options work on values of up to %d levels", deepestForCmp)
		return reflect.DeepEqual(want, got)
	}
	var misuse any
	equal := func() bool {
		defer func() { misuse = recover() }()
		return cmp.Equal(want, got, cmp.Options(opts), sameObject)
	}()
	o.require(misuse == nil, "go-cmp cannot compare a %v: %v", reflect.TypeOf(want), misuse)
	return equal
}

func difference(want, got any, opts ...cmp.Option) string {
	const longest = 40
	lines := strings.Split(strings.ReplaceAll(cmp.Diff(want, got, opts...), "\u00a0", " "), "\n")
	if len(lines) > longest {
		lines = append(lines[:longest], "...")
	}
	return strings.Join(lines, "\n")
}
