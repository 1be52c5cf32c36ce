# A tag such as v0.1.0 makes a release with a binary for each system, and pushes the image.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - name: The tag is the crate's version
        run: cargo pkgid | grep -q "[#@]${GITHUB_REF_NAME#v}$"
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/run
      - run: tests/install-check --debug

  binary:
    needs: check
    strategy:
      matrix:
        include:
          # The oldest runners, so that the binaries ask for an old C library.
          - { runner: ubuntu-22.04, target: x86_64-unknown-linux-gnu, flags: "" }
          - { runner: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu, flags: "" }
          - { runner: macos-latest, target: aarch64-apple-darwin, flags: "" }
          # librdkafka's own build needs a Unix shell.
          - { runner: windows-latest, target: x86_64-pc-windows-msvc, flags: "--no-default-features --features http,sqlite,postgres,mysql,sftp,ftp,smtp,s3,sqs,jms,mqtt,json-schema,opentelemetry" }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - run: cargo install --locked --profile dist --path . --root dist ${{ matrix.flags }}
      - name: It passes a project of its own
        run: dist/bin/arriero init shop && dist/bin/arriero test shop && dist/bin/arriero lint shop
      - run: cp LICENSE dist/bin && tar -czf arriero-${{ matrix.target }}.tar.gz -C dist/bin .
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: arriero-*.tar.gz

  image:
    needs: check
    runs-on: ubuntu-24.04
    permissions:
      contents: read
      packages: write
    steps:
      - uses: actions/checkout@v4
      - name: Build, try and push
        env:
          TOKEN: ${{ github.token }}
        run: |
          image="ghcr.io/${GITHUB_REPOSITORY,,}:${GITHUB_REF_NAME#v}"
          docker build --tag "$image" .
          docker run --rm "$image" version
          echo "$TOKEN" | docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin
          docker push "$image"

  release:
    needs: [binary, image]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - env:
          GH_TOKEN: ${{ github.token }}
        run: |
          sha256sum arriero-*.tar.gz > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes arriero-*.tar.gz SHA256SUMS
