package trace

import (
	"bytes"
	"cmp"
	"errors"
	"image"
	"image/color"
	"image/gif"
	"image/jpeg"
	"slices"

	"github.com/godot-stagehand/godot-stagehand/internal/files"
)

// WriteClip writes JPEG pictures as an animated GIF, each shown for delay
// hundredths of a second.
func WriteClip(path string, pictures [][]byte, delay int) error {
	if len(pictures) == 0 {
		return errors.New("there are no pictures for a clip")
	}
	var clip gif.GIF
	for _, file := range pictures {
		picture, err := jpeg.Decode(bytes.NewReader(file))
		if err != nil {
			return err
		}
		clip.Image, clip.Delay = append(clip.Image, paletted(picture)), append(clip.Delay, delay)
		size := picture.Bounds().Size() // The window may have been resized.
		clip.Config.Width, clip.Config.Height = max(clip.Config.Width, size.X), max(clip.Config.Height, size.Y)
	}
	clip.Delay[len(clip.Delay)-1] = 100
	var out bytes.Buffer
	if err := gif.EncodeAll(&out, &clip); err != nil {
		return err
	}
	return files.Write(path, out.Bytes())
}

// paletted keeps the picture's commonest colours. The standard library has only
// fixed palettes, which turn a game's gradients into noise.
func paletted(picture image.Image) *image.Paletted {
	bounds := picture.Bounds()
	pixels := make([]color.RGBA, 0, bounds.Dx()*bounds.Dy())
	counts := map[color.RGBA]int{}
	var common []color.RGBA
	for y := bounds.Min.Y; y < bounds.Max.Y; y++ {
		for x := bounds.Min.X; x < bounds.Max.X; x++ {
			r, g, b, _ := picture.At(x, y).RGBA()
			c := color.RGBA{uint8(r>>8)&^7 | 4, uint8(g>>8)&^7 | 4, uint8(b>>8)&^7 | 4, 255}
			if pixels = append(pixels, c); counts[c] == 0 {
				common = append(common, c)
			}
			counts[c]++
		}
	}
	slices.SortStableFunc(common, func(a, b color.RGBA) int { return cmp.Compare(counts[b], counts[a]) })
	out := image.NewPaletted(bounds, nil)
	for _, c := range common[:min(256, len(common))] {
		out.Palette = append(out.Palette, c)
	}
	nearest := make(map[color.RGBA]uint8, len(common))
	for _, c := range common {
		nearest[c] = uint8(out.Palette.Index(c))
	}
	for i, c := range pixels {
		out.Pix[i] = nearest[c]
	}
	return out
}
