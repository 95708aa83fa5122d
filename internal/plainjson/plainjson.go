// Package plainjson writes JSON for people to read.
package plainjson

import (
	"bytes"
	"encoding/json"
)

// Marshal writes a value as a line of JSON, or with an indent as several. It
// leaves the >> of a selector readable.
func Marshal(value any, indent string) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	err := encoder.Encode(value)
	return out.Bytes(), err
}
