# Cross-builds the conformance programs on Linux, and runs them on the systems that
# the tests can only inspect or emulate.
name: Real systems

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-24.04
    container: debian:12
    timeout-minutes: 90
    env:
      REFRACT_CACHE: /var/cache/refract
    steps:
      - name: Install what the actions need
        run: |
          apt-get update
          apt-get install --yes --no-install-recommends bzip2 ca-certificates git zstd
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
          micromamba-binary-path: /usr/local/bin/micromamba
      - uses: actions/cache@v4
        with:
          path: ${{ env.REFRACT_CACHE }}
          key: refract-${{ hashFiles('sysroots/**') }}-${{ github.sha }}
          restore-keys: refract-${{ hashFiles('sysroots/**') }}-
      - name: Build the SDK and the programs
        shell: bash
        run: |
          targets=({x86_64,aarch64}-{windows-gnu,macos})
          ci/build "${targets[@]}"
          for target in "${targets[@]}"; do
            python3 tests/support/bundle.py build bundle --target "$target" \
              --sdk build/sdk tests/conformance
          done
      - uses: actions/upload-artifact@v4
        with:
          name: bundle
          path: bundle
          if-no-files-found: error

  run:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        include:
          - { target: x86_64-windows-gnu, system: windows-2025 }
          - { target: aarch64-windows-gnu, system: windows-11-arm }
          - { target: x86_64-macos, system: macos-15-intel }
          - { target: aarch64-macos, system: macos-15 }
    runs-on: ${{ matrix.system }}
    timeout-minutes: 20
    steps:
      - name: Keep the line endings of the expected outputs
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - uses: actions/download-artifact@v4
        with:
          name: bundle
          path: bundle
      - run: python tests/support/bundle.py run bundle --target ${{ matrix.target }}
