package stagehand

import (
	"fmt"
	"image"
	"os"

	"github.com/godot-stagehand/godot-stagehand/internal/files"
)

// Decoding a large PNG takes longer than drawing it. So the cache remembers a
// digest of the pixels of each golden that has matched exactly, by the digest of
// its file. A failure here only costs that time, so none is reported.
type pixelDigest struct{ entry, digest string }

func knownPixels(golden string) (known pixelDigest) {
	if file, err := os.ReadFile(golden); err == nil {
		known.entry, _ = files.Cache("goldens", files.Digest(file))
		digest, _ := os.ReadFile(known.entry)
		known.digest = string(digest)
	}
	return known
}

func digestOf(picture *image.NRGBA) string {
	return fmt.Sprint(picture.Rect, files.Digest(picture.Pix))
}

func (p pixelDigest) are(picture *image.NRGBA) bool {
	return p.digest != "" && p.digest == digestOf(picture)
}

func (p pixelDigest) remember(picture *image.NRGBA) {
	if p.entry != "" {
		_ = files.Write(p.entry, []byte(digestOf(picture)))
	}
}
