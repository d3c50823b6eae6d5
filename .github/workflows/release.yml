# A tag such as v0.1.0 makes a release: see docs/releasing.md. A manual run only keeps the files as artifacts.
name: release
on:
  push:
    tags: ["v*"]
  workflow_dispatch:
permissions:
  contents: read
env:
  RUSTUP_TOOLCHAIN: "1.95"
defaults:
  run:
    shell: bash
jobs:
  build:
    strategy:
      fail-fast: false
      # Each is built on its own kind of machine, so that it can be run before it ships.
      matrix:
        include:
          - { os: ubuntu-latest, target: x86_64-unknown-linux-musl }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl }
          - { os: macos-15-intel, target: x86_64-apple-darwin }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    env:
      TARGET: ${{ matrix.target }}
      # So that the program needs no Visual C++ runtime.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
      BINARY: target/${{ matrix.target }}/dist/bakesheet${{ contains(matrix.target, 'windows') && '.exe' || '' }}
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target "$TARGET" --no-self-update
      # The job `npm` packs the tarballs again, because the main one must name every platform.
      - name: Build the program and the wheel
        run: packaging/build dist "$TARGET" && rm dist/*.tgz
      - name: Check that the tag is the program's version
        if: github.ref_type == 'tag'
        run: test "$("$BINARY" --version)" = "bakesheet ${GITHUB_REF_NAME#v}"
      - name: Check that it builds the committed sheets
        run: '"$BINARY" check --deny warnings'
      - name: Make the archive
        run: |
          folder=bakesheet-$TARGET
          mkdir -p "$folder/completions" "$folder/schemas"
          cp -R "$BINARY" README.md LICENSE docs "$folder"
          "$BINARY" man > "$folder/bakesheet.1"
          for pair in bash:bakesheet.bash zsh:_bakesheet fish:bakesheet.fish powershell:bakesheet.ps1 elvish:bakesheet.elv; do
            "$BINARY" completions "${pair%:*}" > "$folder/completions/${pair#*:}"
          done
          for file in spec palette atlas; do
            "$BINARY" schema "$file" > "$folder/schemas/$file.schema.json"
          done
          if [[ $RUNNER_OS == Windows ]]; then
            7z a "dist/$folder.zip" "$folder"
          else
            tar -czf "dist/$folder.tar.gz" "$folder"
          fi
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.target }}
          path: dist
          if-no-files-found: error

  npm:
    needs: build
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - uses: actions/download-artifact@v7
        with:
          merge-multiple: true
          path: archives
      - name: Pack the main package and one for each platform
        run: |
          for file in archives/*.tar.gz; do tar -xzf "$file" -C archives; done
          unzip -q archives/*.zip -d archives
          pairs=()
          for folder in archives/bakesheet-*/; do
            target=${folder#archives/bakesheet-}
            pairs+=("${target%/}=$(find "$folder" -name bakesheet -o -name bakesheet.exe)")
          done
          node packaging/npm/build.mjs dist "${pairs[@]}"
      - uses: actions/upload-artifact@v6
        with:
          name: npm
          path: dist
          if-no-files-found: error

  draft:
    if: github.event_name == 'push'
    needs: npm
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          merge-multiple: true
      - run: sha256sum bakesheet-* > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes bakesheet-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}

  publish:
    needs: draft
    runs-on: ubuntu-latest
    environment: release
    permissions:
      contents: write
      id-token: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          merge-multiple: true
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      # npm trusts this workflow by its identity, so there is no token.
      - name: Publish to npm, the platform packages first
        run: |
          npm install --global npm@^11.5.1
          for file in ./bakesheet-[a-z]*.tgz ./bakesheet-[0-9]*.tgz; do
            package=$(tar -xzOf "$file" package/package.json | jq -r '.name + "@" + .version')
            npm view "$package" version 2>/dev/null | grep . || npm publish --access public "$file"
          done
      - run: mkdir wheels && mv ./*.whl wheels
      - uses: pypa/gh-action-pypi-publish@release/v1
        with:
          packages-dir: wheels
          skip-existing: true
      - run: gh release edit "$GITHUB_REF_NAME" --draft=false
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
