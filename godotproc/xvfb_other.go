//go:build !linux

package godotproc

import (
	"context"
	"errors"
	"image"
)

const hasPrivateDisplay = false

func openScreen(context.Context, image.Point, *Home) (*screen, error) {
	return nil, errors.ErrUnsupported
}

func (h *Home) furnish() error { return nil }
