package variant

import (
	"reflect"
	"strconv"
)

// Data is [ToJSON] in the types that encoding/json decodes into, so that it is
// the same after a trip through a file. An int that a float64 cannot hold becomes a string.
func Data(value any) any { return decoded(ToJSON(value)) }

func decoded(value any) any {
	switch v := value.(type) {
	case map[string]any:
		for key, item := range v {
			v[key] = decoded(item)
		}
	case []any:
		for i, item := range v {
			v[i] = decoded(item)
		}
	case float32:
		short, _ := strconv.ParseFloat(formatReal(float64(v), 32), 64) // It was just formatted.
		return short
	}
	switch v := reflect.ValueOf(value); {
	case v.Kind() == reflect.String:
		return v.String()
	case v.CanInt() && (v.Int() <= -1<<53 || v.Int() >= 1<<53):
		return strconv.FormatInt(v.Int(), 10)
	case isNumber(v):
		return v.Convert(of[float64]()).Float()
	}
	return value
}
