# The tools have a modfile of their own, so that users of the library do not inherit them.
TOOL := go tool -modfile=.ci/tools.mod

.PHONY: demo test lint bench soak dist engine helpers

demo: engine
	$(TOOL) gotestsum --format testname -- -count=1 ./examples

test: engine helpers
	$(TOOL) gotestsum -- -count=1 -timeout 30m ./...

lint: engine
	@unformatted=$$(gofmt -l .); test -z "$$unformatted" || { echo "run gofmt on: $$unformatted"; exit 1; }
	go vet ./...
	GOOS=darwin go vet ./...
	GOOS=windows go vet ./...
	$(TOOL) staticcheck ./...
	$(TOOL) actionlint docs/github-workflow.yml
	.ci/check-gdscript

# The benchmarks on Godot's demo games run when STAGEHAND_DEMOS names their folder.
bench: engine helpers
	.ci/bench

dist:
	.ci/dist

soak: engine
	.ci/soak

engine:
	@.ci/install-godot

helpers:
	@.ci/install-helpers
