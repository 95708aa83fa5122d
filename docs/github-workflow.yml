# Copy this file to .github/workflows/stagehand.yml. It expects go.mod at the root.
name: Game tests
on: [push, pull_request]
permissions:
  contents: read

env:
  GODOT_VERSION: 4.6.3
  GOTESTSUM: gotest.tools/gotestsum@v1.13.0

jobs:
  # Spreads the test packages over the jobs, by how long each took last time.
  plan:
    runs-on: ubuntu-latest
    outputs:
      matrix: ${{ steps.plan.outputs.matrix }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - uses: actions/cache/restore@v4
        with:
          path: timing
          key: timing-${{ github.run_id }}
          restore-keys: timing-
      - id: plan
        shell: bash
        run: |
          go list -f '{{if or .TestGoFiles .XTestGoFiles}}{{.ImportPath}}{{end}}' ./... |
            go run "$GOTESTSUM" tool ci-matrix --timing-files 'timing/*.json' --partitions 4 >matrix.json
          echo "matrix=$(jq -c '.include |= map(select(.packages != ""))' matrix.json)" >>"$GITHUB_OUTPUT"

  test:
    needs: plan
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix: ${{ fromJSON(needs.plan.outputs.matrix) }}
    name: test ${{ matrix.description }}
    steps:
      - uses: actions/checkout@v5
        with:
          lfs: true
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - name: Install Godot and a display
        run: |
          sudo apt-get update
          sudo apt-get install -y xvfb libgl1 libgl1-mesa-dri mesa-vulkan-drivers libxcursor1 libxinerama1 libxi6 libxrandr2
          name="Godot_v$GODOT_VERSION-stable_linux.x86_64"
          curl -fsSLo "$RUNNER_TEMP/godot.zip" "https://github.com/godotengine/godot/releases/download/$GODOT_VERSION-stable/$name.zip"
          unzip -q "$RUNNER_TEMP/godot.zip" -d "$RUNNER_TEMP"
          echo "GODOT_BIN=$RUNNER_TEMP/$name" >>"$GITHUB_ENV"
      - name: Test
        env:
          PACKAGES: ${{ matrix.packages }}
          STAGEHAND_ARTIFACTS: ${{ runner.temp }}/report
          JOB: ${{ matrix.id }}
        run: |
          mkdir -p timing "$STAGEHAND_ARTIFACTS"
          go run "$GOTESTSUM" --junitfile "$STAGEHAND_ARTIFACTS/junit.xml" --jsonfile-timing-events "timing/$JOB.json" \
            --packages "$PACKAGES" -- -count=1
      - name: Keep the report; open its index.html
        if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: report-${{ matrix.id }}
          path: ${{ runner.temp }}/report
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: timing-${{ matrix.id }}
          path: timing

  remember:
    needs: test
    runs-on: ubuntu-latest
    steps:
      - uses: actions/download-artifact@v5
        with:
          pattern: timing-*
          path: timing
          merge-multiple: true
      - uses: actions/cache/save@v4
        with:
          path: timing
          key: timing-${{ github.run_id }}
