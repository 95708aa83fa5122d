package visual_test

import (
	"fmt"
	"image"
	"image/color"

	"github.com/godot-stagehand/godot-stagehand/visual"
)

func ExampleCompare() {
	want, got := image.NewGray(image.Rect(0, 0, 8, 8)), image.NewGray(image.Rect(0, 0, 8, 8))
	got.Set(2, 3, color.White)

	diff := visual.Compare(want, got)
	fmt.Println(diff.Match(), diff.Pixels)
	fmt.Println(visual.Compare(want, got, visual.Mask(image.Rect(0, 0, 4, 4))).Match())
	// Output:
	// false 1
	// true
}
