import picomatch from 'picomatch';

const SUBMODULE_MODE = '160000';

/** Files that say what a package manager installs. */
const MANIFESTS = [
  '{package,npm-shrinkwrap,composer,deno,vcpkg}.json',
  '{pnpm-workspace,pubspec,environment}.{yaml,yml}',
  '*.{lock,lockb,lockfile,resolved,gemspec,csproj,fsproj}',
  '*{-,.}lock.{json,yaml,toml}',
  '{pyproject,pixi,cargo}.toml',
  '{*requirements*,constraints*}.{txt,in}',
  '{setup.py,setup.cfg,pipfile,gemfile,podfile,mix.exs,go.mod,go.sum,pom.xml,package.swift,conanfile.*}',
  '*.{gradle,gradle.kts,versions.toml}',
];

/** What the user must run in their checkout, for it to work after these changes. */
export function setupAgainAfter(changes: { path: string; mode: string }[], setup: string[]): string[] {
  const isManifest = picomatch(MANIFESTS, { dot: true, basename: true, nocase: true });
  const words = setup
    .flatMap((command) => command.split(/[\s"';&|=]+/))
    .map((word) => word.replace(/^\.\//, ''));
  const changesSetup = changes.some(({ path }) => isManifest(path) || words.includes(path));
  const movesSubmodule = changes.some(({ mode }) => mode === SUBMODULE_MODE);
  return [
    ...(movesSubmodule ? ['git submodule update --init --recursive'] : []),
    ...(changesSetup ? setup : []),
  ];
}
