name: test
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
env:
  # The oldest Rust that Cargo.toml allows. Fixed, so that a new Clippy fails nobody's change.
  RUSTUP_TOOLCHAIN: "1.95"
jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v6
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --no-self-update
      - run: cargo test --locked --no-fail-fast
      - name: Check that this system builds the committed sheets
        run: cargo run --locked -- check --deny warnings

  everything:
    name: linters, browser, engines and install
    runs-on: ubuntu-latest
    # The browsers and Godot come from Debian.
    container: rust:1.95-bookworm
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy,rustfmt --no-self-update
      - run: .ci/run
