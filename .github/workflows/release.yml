# A tag such as v0.1.0 builds the downloads, and drafts a release of them.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The oldest Ubuntu, since a binary needs the C library that it was built with or a later one.
          - { runner: ubuntu-22.04, target: x86_64-unknown-linux-gnu, program: spinney }
          - { runner: windows-latest, target: x86_64-pc-windows-msvc, program: spinney.exe, flags: -C target-feature=+crt-static }
          - { runner: macos-latest, target: aarch64-apple-darwin, program: spinney }
          - { runner: macos-latest, target: x86_64-apple-darwin, program: spinney, is_foreign: true }
    runs-on: ${{ matrix.runner }}
    env:
      TARGET: ${{ matrix.target }}
      PROGRAM: target/${{ matrix.target }}/release/${{ matrix.program }}
      RUSTFLAGS: ${{ matrix.flags }}
    steps:
      - uses: actions/checkout@v4
      - name: Build
        run: |
          rustup toolchain install stable --profile minimal --target "$TARGET" --no-self-update
          cargo +stable build --release --locked --target "$TARGET"
      - name: Export an oak
        if: ${{ !matrix.is_foreign }}
        run: '"$PROGRAM" export oak -o "$RUNNER_TEMP/oak.glb"'
      - name: Pack
        run: |
          name="spinney-$TARGET"
          mkdir "$name" downloads
          cp -r "$PROGRAM" README.md CHANGELOG.md LICENSE-* docs "$name"
          if [[ $RUNNER_OS == Windows ]]; then
            7z a "downloads/$name.zip" "$name"
          else
            tar czf "downloads/$name.tar.gz" "$name"
          fi
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: downloads

  publish:
    if: ${{ github.ref_type == 'tag' }}
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          sha256sum spinney-* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --generate-notes spinney-* SHA256SUMS
