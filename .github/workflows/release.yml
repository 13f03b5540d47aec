# Builds the portable wheel and tarball and the Debian package, and publishes them for a tag.
name: Release
on:
  push:
    tags: ["v[0-9]*"]

permissions: {}

jobs:
  portable:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    # The AArch64 build is untried, so a release does not wait for it. It is published if it passes.
    continue-on-error: ${{ endsWith(matrix.runner, '-arm') }}
    timeout-minutes: 60
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: The tag, the build and the changelog name one version
        run: |
          version=${GITHUB_REF_NAME#v}
          grep -F "project(sigtrail VERSION $version " CMakeLists.txt
          grep -Fx "## $version" CHANGELOG.md
      - uses: mamba-org/setup-micromamba@v2
      - run: scripts/wheel
      - run: scripts/test-wheel
      - uses: actions/upload-artifact@v4
        with:
          name: portable-${{ runner.arch }}
          path: dist/*

  debian:
    runs-on: ubuntu-24.04
    container: debian:12
    timeout-minutes: 30
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Build the package, and install it
        run: |
          scripts/run --version
          apt-get install --yes --no-install-recommends dpkg-dev file
          cpack --config build/CPackConfig.cmake -B dist
          apt-get install --yes ./dist/*.deb
          sigtrail --version
      - uses: actions/upload-artifact@v4
        with:
          name: debian
          path: dist/*.deb

  publish:
    needs: [portable, debian]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - name: Publish the files with their checksums and the changelog's section
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          awk -v title="## ${GITHUB_REF_NAME#v}" '/^## / { on = $0 == title; next } on' CHANGELOG.md >notes.md
          (cd dist && sha256sum sigtrail* >SHA256SUMS)
          gh release create "$GITHUB_REF_NAME" dist/* --verify-tag --notes-file notes.md \
            --repo "$GITHUB_REPOSITORY" --title "sigtrail ${GITHUB_REF_NAME#v}"
