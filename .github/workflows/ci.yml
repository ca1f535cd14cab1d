name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

defaults:
  run:
    shell: bash

jobs:
  test:
    # This image has Chromium, which Ubuntu itself offers only as a snap.
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v7
        with: { persist-credentials: false }
      - uses: ./.github/actions/toolchains
      - uses: mamba-org/setup-micromamba@v3
        with: { init-shell: none }
      - name: Allow user namespaces, in which the tests cut agent CLIs off from the network
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: make licences
      - run: .ci/run

  install:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
        # Cargo cannot fetch from a shallow clone.
        with: { persist-credentials: false, fetch-depth: 0 }
      - uses: ./.github/actions/toolchains
      - run: make dist
      - run: packaging/check-install --git target/dist/*.tar.gz

  build:
    # By hand too, to try a release without publishing it.
    if: github.ref_type == 'tag' || github.event_name == 'workflow_dispatch'
    strategy:
      fail-fast: false
      matrix:
        # Debian 12's glibc is older than the runner's, so its binaries run on more systems.
        include:
          - { runner: ubuntu-24.04, container: "rust:1.100-bookworm" }
          - { runner: ubuntu-24.04-arm, container: "rust:1.100-bookworm" }
          - { runner: macos-26 }
          - { runner: macos-26-intel }
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v7
        with: { persist-credentials: false }
      - uses: ./.github/actions/toolchains
      - run: make dist
      - run: packaging/check-install target/dist/*.tar.gz
      - name: Compare the tag with the version
        if: github.ref_type == 'tag'
        run: diff <(target/release/holdco --version) <(echo "holdco ${GITHUB_REF_NAME#v}")
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.runner }}
          path: target/dist
          if-no-files-found: error

  publish:
    if: github.ref_type == 'tag'
    needs: [test, install, build]
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v7
        with: { persist-credentials: false }
      - uses: actions/download-artifact@v8
        with: { path: release, merge-multiple: true }
      - name: Give the install script its release's URL
        run: |
          url=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/releases/download/$GITHUB_REF_NAME
          sed "s|^own_release=\$|own_release=$url|" packaging/install.sh >release/install.sh
          grep -qxF "own_release=$url" release/install.sh
      - run: gh release create "$GITHUB_REF_NAME" release/* --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
