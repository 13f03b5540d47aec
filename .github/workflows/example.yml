name: Example
on: [pull_request]

# An older run must not finish last, and leave its report in the comment.
concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  ring:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pull-requests: write
      security-events: write
    steps:
      - uses: actions/checkout@v5
        with:
          # A git baseline needs the history, its tags and the submodules' history.
          fetch-depth: 0
          submodules: recursive
      - name: Build sigtrail and the example
        run: |
          scripts/run --version
          echo "$PWD/build" >>"$GITHUB_PATH"
          cmake -S examples/ring -B examples/ring/build "-DSigtrail_DIR=$PWD/cmake"
          cmake --build examples/ring/build
      - id: check
        uses: ./
        with:
          working-directory: examples/ring
          comment: true
          upload-sarif: true
      - if: always() && steps.check.outputs.reports != ''
        uses: actions/upload-artifact@v4
        with:
          name: interface-report
          path: ${{ steps.check.outputs.reports }}/report.html
