name: ci
on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
permissions:
  contents: read

jobs:
  debian:
    name: ${{ matrix.job }}
    strategy:
      fail-fast: false
      matrix:
        job: [gate, downloads]
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends bzip2 ca-certificates git python3
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # Some tests take the first release from history.
      - run: git config --global --add safe.directory '*'
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - if: matrix.job == 'gate'
        run: .ci/run
      - if: matrix.job == 'downloads'
        run: |
          scripts/release
          tests/systems/run.py build-linux-x64/rigidvat --record dist/digests.json
      - if: matrix.job == 'downloads'
        uses: actions/upload-artifact@v4
        with:
          name: dist
          path: dist

  test-downloads:
    needs: debian
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: windows-latest, system: windows-x64 }
          - { runner: ubuntu-latest, system: linux-x64 }
          - { runner: macos-latest, system: macos-arm64 }
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - uses: actions/download-artifact@v4
        with:
          name: dist
          path: dist
      - run: python tests/systems/run.py dist/rigidvat-*-"$SYSTEM".* --compare dist/digests.json
        shell: bash
        env:
          SYSTEM: ${{ matrix.system }}

  # Each system's own compiler: MSVC, GCC and Apple's Clang.
  vcpkg:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: windows-latest, program: build/Release/rigidvat.exe }
          - { runner: ubuntu-latest, program: build/rigidvat }
          - { runner: macos-latest, program: build/rigidvat }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/checkout@v4
        with:
          repository: microsoft/vcpkg
          path: build-vcpkg
          fetch-depth: 0 # It must hold the manifest's baseline.
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: cmake -S . -B build --toolchain build-vcpkg/scripts/buildsystems/vcpkg.cmake
      - run: cmake --build build --config Release --parallel 3 --target rigidvat
      - run: python tests/systems/run.py ${{ matrix.program }}

  publish:
    if: github.ref_type == 'tag'
    needs: test-downloads
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: dist
      - run: |
          sha256sum rigidvat-* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes rigidvat-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
