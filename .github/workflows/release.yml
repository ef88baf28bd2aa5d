# Builds and tests a wheel and a plain binary for each platform. For a tag, it attaches them to a draft release.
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
          - { runner: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { runner: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu }
          - { runner: macos-15, target: aarch64-apple-darwin }
          - { runner: macos-15-intel, target: x86_64-apple-darwin }
          - { runner: windows-2022, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.runner }}
    env:
      TARGET: ${{ matrix.target }}
    steps:
      # Bundled games are known by their text, so Windows must not change their line endings.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - run: rustup toolchain install stable --profile minimal && rustup default stable

      - name: Build the binary
        run: cargo build --release --locked --bin plotwright --target-dir target-binary
      - name: Test the binary
        run: |
          target-binary/release/plotwright tournament examples/battle.ron --games 4 --seed 1 --out "$RUNNER_TEMP/cup"
          # The signature of a fixed set of games, which must be the same on every platform.
          signature=$(target-binary/release/plotwright bench --quick --json | jq -r .signature)
          git grep --quiet --fixed-strings "\"$signature\"" -- tests/cli
      - name: Pack the binary
        run: |
          name="plotwright-$TARGET"
          mkdir -p dist "$name"
          cp README.md LICENSE-* "$name"
          if [ "$RUNNER_OS" = Windows ]; then
            cp target-binary/release/plotwright.exe "$name"
            7z a "dist/$name.zip" "$name"
          else
            cp target-binary/release/plotwright "$name"
            tar -czf "dist/$name.tar.gz" "$name"
          fi

      - uses: actions/setup-python@v5
        with:
          python-version: "3.10"
      - name: Build the wheel
        uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          manylinux: "2_28"
          args: --release --out dist
      - name: Test the wheel on the oldest Python
        run: &test-wheel |
          python -m pip install --upgrade pip
          python -m pip install --group dev "$(ls dist/*.whl)[cluster,gym,notebook]"
          python -m pytest
      - uses: actions/setup-python@v5
        with:
          python-version: "3.x"
      - name: Test the wheel on the newest Python
        run: *test-wheel

      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: dist

  source:
    runs-on: ubuntu-22.04
    steps:
      - uses: actions/checkout@v4
      - uses: PyO3/maturin-action@v1
        with:
          command: sdist
          args: --out dist
      - uses: actions/upload-artifact@v4
        with:
          name: source
          path: dist

  draft:
    if: github.ref_type == 'tag'
    needs: [build, source]
    runs-on: ubuntu-22.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --repo "$GITHUB_REPOSITORY" --title "$GITHUB_REF_NAME"
        env:
          GH_TOKEN: ${{ github.token }}
