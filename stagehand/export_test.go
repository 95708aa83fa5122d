package stagehand

import "github.com/godot-stagehand/godot-stagehand/godotproc"

// AsOldEngine reads errors from the output, as is done before Godot 4.5.
func AsOldEngine() Option { return func(c *config) { c.readOutput = true } }

// OnDesktop shares the display that DISPLAY names, as on macOS and Windows.
func OnDesktop() Option { return func(c *config) { c.display = godotproc.Desktop } }

var SafePath = safePath

// ForgetGoldens makes the next use of each golden its first, as in a new process.
func ForgetGoldens() { usedGoldens.Clear() }

// Untraced runs f without recording, so that the cost of that can be measured.
func (g *Game) Untraced(f func()) {
	kept := g.in.tape
	g.in.tape, g.in.run.tape = nil, nil
	f()
	g.in.tape, g.in.run.tape = kept, kept
}

// Send makes a request of this size, and calls began once its operation has.
func (g *Game) Send(size int, began func()) {
	g.do("Send()", func(o *op) {
		began()
		o.ask("", args{"padding": make([]byte, size)})
	})
}

// Ask runs one of the agent's operations, as another version might.
func (g *Game) Ask(name string) { g.do("Ask()", func(o *op) { o.must(name, nil) }) }

// WasStartedAhead reports whether the game's engine was a spare.
func (g *Game) WasStartedAhead() bool {
	return g.Eval("Engine.get_main_loop()._agent.Loader.config.held").Bool()
}
