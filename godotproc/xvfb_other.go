//go:build !linux

package godotproc

import (
	"context"
	"errors"
	"image"
)

const hasPrivateDisplay = false

func (*window) usePrivateDisplay(context.Context, image.Point, *Home) error {
	return errors.ErrUnsupported
}

// furnish has nothing to add to a home on this system.
func (h *Home) furnish() error { return nil }
