name: Toolchains
description: Installs the Rust and the Node.js that Holdco needs.
runs:
  using: composite
  steps:
    - uses: actions/setup-node@v7
      with:
        node-version: 26
    - shell: bash
      run: |
        version=$(sed -n 's/^rust-version = "\(.*\)"$/\1/p' Cargo.toml)
        rustup toolchain install "$version" --profile minimal --component clippy,rustfmt --no-self-update
        echo "RUSTUP_TOOLCHAIN=$version" >>"$GITHUB_ENV"
