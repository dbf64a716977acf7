name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  verify:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 25
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      # As root, since tests make network namespaces and act as a second user.
      - run: sudo env "PATH=$PATH" "JAVA_HOME=$JAVA_HOME" .ci/run
      - uses: actions/upload-artifact@v4
        with:
          name: floe
          path: cli/target/floe-*.tar.gz
