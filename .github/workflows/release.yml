name: Release

# A manual run builds, packs and proves. Only a tag publishes.
on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: stable

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      matrix:
        include:
          - { platform: darwin-arm64, os: macos-15, target: aarch64-apple-darwin }
          - { platform: darwin-x64, os: macos-15-intel, target: x86_64-apple-darwin }
          - { platform: linux-arm64, os: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl }
          - { platform: linux-x64, os: ubuntu-24.04, target: x86_64-unknown-linux-musl }
          - { platform: win32-x64, os: windows-2025, target: x86_64-pc-windows-msvc, suffix: .exe }
    runs-on: ${{ matrix.os }}
    env:
      TARGET: ${{ matrix.target }}
      BINARY: target/${{ matrix.target }}/release/skillsift${{ matrix.suffix }}
      CC_aarch64_unknown_linux_musl: musl-gcc
      # Otherwise the binary needs the Visual C++ runtime.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v5
      - if: runner.os == 'Linux'
        run: sudo apt-get update -qq && sudo apt-get install -y -qq musl-tools
      - run: rustup toolchain install stable --profile minimal --no-self-update --target "$TARGET"
      - run: cargo build --release --locked --target "$TARGET"
      - run: '"$BINARY" --version'
      - uses: actions/upload-artifact@v4
        with:
          name: binary-${{ matrix.platform }}
          path: ${{ env.BINARY }}
          if-no-files-found: error

  pack:
    needs: build
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - name: Check that the tag names this version
        if: github.ref_type == 'tag'
        run: test "$GITHUB_REF_NAME" = "v$(node -p 'require("./package.json").version')"
      - run: rustup toolchain install stable --profile minimal --no-self-update
      - uses: actions/download-artifact@v5
        with:
          pattern: binary-*
          path: dist
      - name: Name this repository in the packages, as npm requires of a trusted publisher
        run: npm pkg set repository.type=git repository.url="git+$GITHUB_SERVER_URL/$GITHUB_REPOSITORY.git"
      - name: Pack
        run: |
          binaries=()
          for file in dist/binary-*/*; do
            folder=$(dirname "$file")
            binaries+=("${folder#dist/binary-}=$file")
          done
          node scripts/pack-npm.mjs dist/npm "${binaries[@]}"
      - run: scripts/prove-install --tarballs dist/npm
      - uses: actions/upload-artifact@v4
        with:
          name: npm
          path: dist/npm
          if-no-files-found: error

  # The registries trust this workflow by its file name and environment, so no token is stored.
  # Both jobs skip a version that is published already, so a failed release can be run again.
  publish-npm:
    if: github.event_name == 'push' && github.ref_type == 'tag'
    needs: pack
    runs-on: ubuntu-24.04
    environment: release
    permissions:
      id-token: write
    steps:
      # Trusted publishing needs npm 11.5.1, and Node 22 comes with npm 10.
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          check-latest: true
      - uses: actions/download-artifact@v5
        with:
          name: npm
      - name: Publish the binaries, then the package that needs them
        run: |
          version=${GITHUB_REF_NAME#v}
          for tarball in ./skillsift-[a-z]*.tgz ./skillsift-[0-9]*.tgz; do
            package=$(basename "$tarball" "-$version.tgz")
            if [ "$(npm view "$package@$version" version 2>/dev/null)" != "$version" ]; then
              npm publish "$tarball"
            fi
          done

  publish-crate:
    if: github.event_name == 'push' && github.ref_type == 'tag'
    needs: pack
    runs-on: ubuntu-24.04
    environment: release
    permissions:
      contents: read
      id-token: write
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install stable --profile minimal --no-self-update
      - id: registry
        run: cargo info --registry crates-io "skillsift@${GITHUB_REF_NAME#v}" || echo "unpublished=true" >> "$GITHUB_OUTPUT"
      - id: auth
        if: steps.registry.outputs.unpublished
        uses: rust-lang/crates-io-auth-action@v1
      - if: steps.registry.outputs.unpublished
        run: cargo publish --locked
        env:
          CARGO_REGISTRY_TOKEN: ${{ steps.auth.outputs.token }}
