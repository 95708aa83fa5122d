package bridge

import "context"

type importedKey struct{}

// OnImported returns a context with which stagehand.Start calls f, on the caller's
// goroutine, once the project is imported and before the engine starts.
func OnImported(ctx context.Context, f func()) context.Context {
	return context.WithValue(ctx, importedKey{}, f)
}

// Imported calls the function that [OnImported] was given, if there is one.
func Imported(ctx context.Context) {
	if f, ok := ctx.Value(importedKey{}).(func()); ok {
		f()
	}
}
