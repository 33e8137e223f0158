// Part of `npm run lint`: who may import whom, types included, and no circle of files or folders.
import { readdirSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { root } from './lib/run.mjs';

/** Top first. A folder imports only from the rows below its own. */
const RUNNER_ROWS = [
  ['api', 'doctor'],
  ['tasks'],
  ['verify'],
  ['sessions'],
  ['funding', 'gate'],
  ['journal'],
  ['zcode'],
  ['workspace', 'sandbox'],
  ['store'],
  ['base'],
].map((row) => row.map((name) => `app/runner/${name}`));

const BELOW_RUNNER = ['app/contract', 'app/shared', 'node:'];

/** The first folder that holds a file decides. It may import from itself, from packages, and from these. */
const MAY_IMPORT = [
  ...RUNNER_ROWS.flatMap((row, index) =>
    row.map((folder) => [folder, [...RUNNER_ROWS.slice(index + 1).flat(), ...BELOW_RUNNER]]),
  ),
  ['app/runner', BELOW_RUNNER],
  ['app/contract', ['package.json']],
  ['app/shared', ['app/contract', 'node:']],
  ['app/install', ['app/contract', 'app/shared', 'node:']],
  ['app/main', ['app/runner', 'app/install', 'app/contract', 'app/shared', 'node:', 'electron']],
  ['app/renderer', ['app/contract']],
  ['cli', ['app/install', 'app/contract', 'app/shared', 'node:']],
];

const holds = (folder, path) => path === folder || path.startsWith(`${folder}/`);

/** Our own files by their path; Node and Electron by one name each. Other packages are left out. */
function importsOf(file) {
  const source = readFileSync(join(root, file), 'utf8');
  return [...source.matchAll(/(?:\bfrom |\bimport\(|^import )'([^']+)'/gm)].flatMap(([, name]) => {
    if (name.startsWith('.')) return posix.join(posix.dirname(file), name);
    return /^node:|^electron(?=\/|$)/.exec(name)?.[0] ?? [];
  });
}

function layerFaults(file, imports) {
  const [folder, allowed] = MAY_IMPORT.find(([candidate]) => holds(candidate, file)) ?? [];
  if (!folder || (folder === 'app/runner' && posix.dirname(file) !== folder))
    return [`${file} lies in a folder that has no place in scripts/lint-layers.mjs.`];
  return imports
    .filter((target) => ![folder, ...allowed].some((candidate) => holds(candidate, target)))
    .map((target) => `${file} may not import ${target}.`);
}

/** An import joins the two neighbours, files or folders, at which its paths part. */
function neighboursOf(file, target) {
  const [from, to] = [file.split('/'), target.split('/')];
  const depth = from.findIndex((name, index) => name !== to[index]) + 1;
  return [from, to].map((names) => names.slice(0, depth).join('/'));
}

function circlesIn(edges) {
  const cleared = new Set();
  const visit = (node, path) => {
    if (path.includes(node)) return [`A circle: ${[...path.slice(path.indexOf(node)), node].join(' → ')}`];
    if (cleared.has(node)) return [];
    const found = [...(edges.get(node) ?? [])].flatMap((next) => visit(next, [...path, node]));
    cleared.add(node);
    return found;
  };
  return [...edges.keys()].flatMap((node) => visit(node, []));
}

const sources = ['app', 'cli']
  .flatMap((top) => readdirSync(join(root, top), { recursive: true }).map((name) => `${top}/${name}`))
  .map((file) => file.replaceAll('\\', '/'))
  .filter((file) => /\.tsx?$/.test(file) && !/\.(test|fixture)\./.test(file));

const faults = [];
const edges = new Map();
for (const file of sources) {
  const imports = importsOf(file);
  faults.push(...layerFaults(file, imports));
  for (const [from, to] of imports.map((target) => neighboursOf(file, target)))
    edges.set(from, (edges.get(from) ?? new Set()).add(to));
}
faults.push(...circlesIn(edges));

for (const fault of faults) console.error(fault);
process.exitCode = faults.length > 0 ? 1 : 0;
