package visual_test

import (
	"bytes"
	"crypto/rand"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"os"
	"path/filepath"
	"testing"

	"github.com/sebdah/goldie/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/godot-stagehand/godot-stagehand/visual"
)

type patch struct {
	area  image.Rectangle
	shade uint8
}

// grey returns a black picture of 100x100 with patches on it.
func grey(patches ...patch) *image.Gray {
	img := image.NewGray(image.Rect(0, 0, 100, 100))
	for _, p := range patches {
		draw.Draw(img, p.area, image.NewUniform(color.Gray{p.shade}), image.Point{}, draw.Src)
	}
	return img
}

func TestTolerances(t *testing.T) {
	want, got := grey(), grey(patch{image.Rect(0, 0, 10, 10), 3}, patch{image.Rect(60, 60, 62, 61), 200})
	diff := visual.Compare(want, got)
	assert.Equal(t, "102 of 10000 pixels differ (1.02%), by up to 200 of 255", diff.String())
	assert.Equal(t, []image.Rectangle{image.Rect(0, 0, 10, 10), image.Rect(60, 60, 62, 61)}, diff.Regions())
	assert.Equal(t, color.NRGBA{R: 255, A: 255}, diff.Image().At(60, 60))
	for name, tc := range map[string]struct{ enough, short []visual.Option }{
		"share":    {[]visual.Option{visual.MaxShare(0.0102)}, []visual.Option{visual.MaxShare(0.0101)}},
		"count":    {[]visual.Option{visual.MaxPixels(102)}, []visual.Option{visual.MaxPixels(101)}},
		"distance": {[]visual.Option{visual.MaxDistance(3), visual.MaxPixels(2)}, []visual.Option{visual.MaxDistance(2), visual.MaxPixels(2)}},
		"mask":     {[]visual.Option{visual.Mask(image.Rect(-5, -5, 62, 61))}, []visual.Option{visual.Mask(image.Rect(0, 0, 61, 61))}},
	} {
		assert.True(t, visual.Compare(want, got, tc.enough...).Match(), name)
		assert.False(t, visual.Compare(want, got, tc.short...).Match(), name)
	}
	for pixels := range 100 {
		line := grey(patch{image.Rect(0, 0, pixels, 1), 1})
		assert.True(t, visual.Compare(want, line, visual.MaxShare(float64(pixels)/10000)).Match(), "a share of exactly %d pixels", pixels)
	}
	smaller := visual.Compare(want, got.SubImage(image.Rect(50, 50, 100, 100)), visual.MaxShare(1))
	assert.False(t, smaller.Match())
	assert.Equal(t, "the size is 50x50, want 100x100", smaller.String())
}

func TestOnlyAntialiasingIsIgnored(t *testing.T) {
	edge := func(at int, blend uint8) []patch {
		return []patch{{image.Rect(0, 0, at, 100), 255}, {image.Rect(at, 0, at+1, 100), blend}}
	}
	same := func(want, got []patch) bool {
		return visual.Compare(grey(want...), grey(got...), visual.IgnoreAntialiasing()).Match()
	}
	assert.True(t, same(edge(50, 90), edge(50, 170)), "another blend")
	assert.True(t, same(edge(50, 0), edge(50, 60)), "a blend and none")
	assert.False(t, same(edge(50, 0), edge(51, 0)), "a hard edge that moved")
	assert.False(t, same(edge(50, 90), edge(53, 90)), "a soft edge that moved")
	assert.False(t, same(nil, []patch{{image.Rect(5, 5, 6, 6), 40}}), "a new dot")
}

func TestAnyKindOfImageCompares(t *testing.T) {
	premultiplied, straight := image.NewRGBA(image.Rect(5, 5, 8, 6)), image.NewNRGBA(image.Rect(0, 0, 3, 1))
	premultiplied.Set(7, 5, color.NRGBA{R: 255, A: 51})
	straight.Pix = []byte{9, 9, 9, 0, 0, 0, 0, 0, 255, 0, 0, 51}
	assert.True(t, visual.Compare(premultiplied, straight).Match())
}

func TestWhatIsNotAPictureIsNamed(t *testing.T) {
	path := filepath.Join(t.TempDir(), "golden.png")
	for content, want := range map[string]string{
		"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n": "Git LFS pointer",
		"\x89PNG\r\n\x1a\n\x00\x00": "broken PNG",
	} {
		require.NoError(t, os.WriteFile(path, []byte(content), 0o666))
		_, err := visual.Load(path)
		assert.ErrorContains(t, err, want)
	}
}

func TestWithGoldie(t *testing.T) {
	encoded := func(img image.Image) []byte {
		var out bytes.Buffer
		require.NoError(t, png.Encode(&out, img))
		return out.Bytes()
	}
	equal := visual.EqualPNG(visual.MaxDistance(1))
	g := goldie.New(t, goldie.WithFixtureDir(t.TempDir()), goldie.WithEqualFn(equal))
	require.NoError(t, g.Update(t, "black", encoded(grey())))
	g.Assert(t, "black", encoded(grey(patch{image.Rect(0, 0, 9, 9), 1})))
	assert.False(t, equal(encoded(grey(patch{image.Rect(0, 0, 9, 9), 2})), encoded(grey())))
}

// BenchmarkCompare1080p has a target of 5 ms.
func BenchmarkCompare1080p(b *testing.B) {
	want := image.NewRGBA(image.Rect(0, 0, 1920, 1080))
	rand.Read(want.Pix)
	for i := 3; i < len(want.Pix); i += 4 {
		want.Pix[i] = 255
	}
	for name, changed := range map[string]image.Rectangle{"same": {}, "a tenth differs": image.Rect(0, 0, 640, 324), "all differs": want.Rect} {
		got := image.NewNRGBA(want.Rect)
		copy(got.Pix, want.Pix)
		draw.Draw(got, changed, image.White, image.Point{}, draw.Src)
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				visual.Compare(want, got)
			}
		})
	}
}
