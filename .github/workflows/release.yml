# Builds every package for a tag such as v0.2.0, and attaches them to a draft release. It publishes to
# no registry: docs/releasing.md has those steps.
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
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel, windows-2025]
    runs-on: ${{ matrix.runner }}
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Install the oldest Rust that the crate supports
        run: |
          rust=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
          rustup toolchain install "$rust" --profile minimal
          rustup override set "$rust"
      - run: scripts/release
      - uses: actions/upload-artifact@v5
        with:
          name: ${{ matrix.runner }}
          # The last job makes the packages that all platforms share.
          path: |
            dist/*.tar.gz*
            dist/*.whl
            dist/*.mcpb
            dist/npm-tabrelay-*-*-*.tgz
          if-no-files-found: error

  draft:
    needs: build
    if: github.ref_type == 'tag'
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v6
        with:
          path: dist
          merge-multiple: true
      - run: scripts/release --common
      - name: Check that the tag is the version
        run: test "v$(jq -r .version dist/server.json)" = "$GITHUB_REF_NAME"
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes dist/*
        env:
          GH_TOKEN: ${{ github.token }}
