package conditions

import "math/big"

// Whole returns the number in a condition if it is one that an int64 holds.
// Unlike [Condition.Wanted], it is exact above 2^53.
func Whole(text string) (int64, bool) {
	if m := syntax.FindStringSubmatch(text); m != nil {
		if n, ok := new(big.Rat).SetString(m[4]); ok && n.IsInt() && n.Num().IsInt64() {
			return n.Num().Int64(), true
		}
	}
	return 0, false
}
