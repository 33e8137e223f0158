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
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  test:
    name: Test on ${{ matrix.os }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-latest, windows-latest]
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          cache: npm

      - name: Everything, on a throwaway desktop
        if: runner.os == 'Linux'
        run: |
          # Ubuntu 24.04 keeps an Electron that no package installed from using Chromium's sandbox,
          # and bubblewrap from starting.
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
          .ci/run

      - name: Install, build, lint and type-check
        if: runner.os != 'Linux'
        run: |
          npm ci
          npm run lint
          npm run typecheck
      # Under CI these never skip. They come first, since no other machine runs the Seatbelt profiles.
      - name: The sandbox
        if: runner.os == 'macOS'
        run: npx vitest run app/runner/sandbox e2e/sandbox e2e/doctor
      - name: Everything but the tests of Linux's tray, notifications and package
        if: runner.os == 'macOS'
        run: npm test
      # The other tests use signals, ps, shell scripts and POSIX paths.
      - name: The tests that need no POSIX system
        if: runner.os == 'Windows'
        run: >-
          npx vitest run --project unit
          cli/text app/main/desktop/notifications app/main/desktop/popover app/main/desktop/live-sessions
          app/runner/workspace/scope app/runner/workspace/task-header app/runner/gate/review
          app/runner/funding/offpeak app/runner/base/proxy
      - name: The built CLI starts and stops a host
        if: runner.os == 'Windows'
        env:
          ZCODE_EXECUTOR_HEADLESS: "1"
        run: |
          node dist/cli.cjs list
          node dist/cli.cjs quit

      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: test-results-${{ runner.os }}
          path: test-results
          if-no-files-found: ignore

  oldest-node:
    name: Test on the oldest Node, without Electron
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: "20.19"
          cache: npm
      - name: Install the sandbox
        run: |
          sudo apt-get update -qq && sudo apt-get install -qq -y bubblewrap socat
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: npm ci
      - run: npx vitest run

  package:
    name: Package on ${{ matrix.os }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        include:
          - os: ubuntu-24.04
            cli: release/linux-unpacked/resources/bin/zcode-executor
          - os: macos-latest
            cli: release/mac-arm64/zcode-executor.app/Contents/Resources/bin/zcode-executor
          - os: windows-latest
            cli: release/win-unpacked/resources/bin/zcode-executor
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          cache: npm
      - run: npm ci
      - name: Build the installers
        # Only a tag gets a real signature, and only if these secrets are set.
        env:
          CSC_LINK: ${{ github.ref_type == 'tag' && runner.os == 'macOS' && secrets.CSC_LINK || '' }}
          CSC_KEY_PASSWORD: ${{ github.ref_type == 'tag' && secrets.CSC_KEY_PASSWORD || '' }}
          APPLE_ID: ${{ github.ref_type == 'tag' && secrets.APPLE_ID || '' }}
          APPLE_APP_SPECIFIC_PASSWORD: ${{ github.ref_type == 'tag' && secrets.APPLE_APP_SPECIFIC_PASSWORD || '' }}
          APPLE_TEAM_ID: ${{ github.ref_type == 'tag' && secrets.APPLE_TEAM_ID || '' }}
          WIN_CSC_LINK: ${{ github.ref_type == 'tag' && secrets.WIN_CSC_LINK || '' }}
          WIN_CSC_KEY_PASSWORD: ${{ github.ref_type == 'tag' && secrets.WIN_CSC_KEY_PASSWORD || '' }}
        run: npm run package -- "-c.extraMetadata.homepage=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"
      - name: The app's signature holds
        if: runner.os == 'macOS'
        run: codesign --verify --deep --strict release/mac-arm64/zcode-executor.app
      - name: The packaged CLI sets itself up, and starts and stops a host
        env:
          CLI: ${{ matrix.cli }}
          ZCODE_EXECUTOR_HEADLESS: "1"
        run: |
          "$CLI" setup
          ~/.local/bin/zcode-executor list
          ~/.local/bin/zcode-executor quit
          "$CLI" setup --undo
      - name: Pack for npm
        if: runner.os == 'Linux'
        run: npm pack --pack-destination release
      - uses: actions/upload-artifact@v4
        with:
          name: installers-${{ runner.os }}
          if-no-files-found: error
          path: |
            release/*.dmg
            release/*.zip
            release/*.AppImage
            release/*.deb
            release/*.exe
            release/*.tgz
