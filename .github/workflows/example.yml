name: Example
on: [pull_request]

jobs:
  ring:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      security-events: write
    steps:
      - uses: actions/checkout@v5
      - name: Build sigtrail and the example
        run: |
          scripts/run --version
          cmake -S examples/ring -B examples/ring/build "-DSigtrail_DIR=$PWD/cmake"
          cmake --build examples/ring/build
      - id: check
        uses: ./
        with:
          working-directory: examples/ring
          upload-sarif: true
      - if: always() && steps.check.outputs.reports != ''
        uses: actions/upload-artifact@v4
        with:
          name: interface-report
          path: ${{ steps.check.outputs.reports }}/report.html
