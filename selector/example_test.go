package selector_test

import (
	"fmt"
	"log"

	"github.com/godot-stagehand/godot-stagehand/selector"
)

func ExampleParse() {
	parts, err := selector.Parse("name:PauseMenu >> text:Resume")
	if err != nil {
		log.Fatal(err)
	}
	for _, part := range parts {
		fmt.Println(part.Kind, part.Value)
	}
	// Output:
	// name PauseMenu
	// text Resume
}
