# `npm run package` builds this system's installers into release/. See docs/install.md.

# Must equal APP_ID in app/main/desktop/identity.ts, or Windows drops the notifications.
appId: dev.zcode-executor.app
copyright: Apache License 2.0
artifactName: ${name}-${version}-${os}-${arch}.${ext}
publish: null
directories:
  output: release
  buildResources: packaging
beforeBuild: ./packaging/no-node-modules.cjs
electronLanguages: [en, en-US, zh_CN, zh-CN]

files:
  - dist/desktop.cjs
  - dist/desktop/**
  - dist/preload.cjs
  - dist/renderer/**
  - assets/icons/128x128.png
  - assets/tray/**

# Outside the archive, laid out like the npm package.
extraResources:
  - from: dist
    to: dist
    filter: [cli.cjs, cli/**, headless.cjs, headless/**, licenses/**]
  - from: packaging/bin
    to: bin
  - from: skills
    to: skills
  - from: .claude-plugin
    to: .claude-plugin
  - LICENSE

electronFuses:
  # The CLI, the headless host and, at need, ZCode run on the app's binary.
  runAsNode: true
  # Off, it would also ignore NODE_EXTRA_CA_CERTS.
  enableNodeOptionsEnvironmentVariable: true
  enableNodeCliInspectArguments: false
  grantFileProtocolExtraPrivileges: false
  onlyLoadAppFromAsar: true
  enableEmbeddedAsarIntegrityValidation: true

mac:
  target:
    - { target: dmg, arch: [arm64, x64] }
    - { target: zip, arch: [arm64, x64] }
  category: public.app-category.developer-tools
  icon: assets/icons/icon.icns
  # Ad hoc. scripts/package.mjs replaces both when CSC_LINK or CSC_NAME is set.
  identity: "-"
  hardenedRuntime: false
  extendInfo:
    LSUIElement: true
    NSUserNotificationAlertStyle: alert

linux:
  target: [AppImage, deb]
  # The deb links this name into /usr/bin, so it cannot be the CLI's.
  executableName: zcode-executor-app
  category: Development
  icon: assets/icons
  maintainer: zcode-executor

deb:
  # The agent's sandbox. `depends` would replace Electron's own needs.
  fpm: [--depends=bubblewrap, --depends=socat]

appImage:
  # The default would switch Chromium's sandbox off, even where it works.
  executableArgs: []

win:
  target: nsis
  icon: assets/icons/icon.ico

nsis:
  oneClick: true
  perMachine: false

# A deb must have the field. Give it a value with -c.extraMetadata.homepage=URL.
extraMetadata:
  homepage: ""
