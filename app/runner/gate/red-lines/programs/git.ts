import { basename, join, relative } from 'node:path';
import { type Context, inHome } from '../context.ts';
import { derived, literal, type Value } from '../value.ts';
import { changeShared, pushToFolder } from './git-shared.ts';
import { type Call, hasFlag, having, operandsOf, optionOf } from './program.ts';

// What git's subcommands do beyond the roles of their arguments.

// Not a real path. It stands for git's index, between `git add` and `git push` in one command.
const INDEX = '/dev/git-index';

export function writesOwnConfig(call: Call): undefined {
  const { analysis, cwd } = call.context;
  const [first, value] = operandsOf(call);
  const changes = hasFlag(
    call,
    '--unset',
    '--unset-all',
    '--add',
    '--replace-all',
    '--remove-section',
    '-e',
    '--edit',
  );
  const reads =
    hasFlag(call, '--get', '--get-all', '--get-regexp', '--get-urlmatch', '--get-color', '--get-colorbool') ||
    ['get', 'list'].includes(first?.text ?? '');
  if (reads || (!changes && value === undefined && first?.text !== 'edit')) return undefined;
  const file = optionOf(call, '-f', '--file');
  if (hasFlag(call, '--global')) analysis.effects.write(inHome('.gitconfig', call.context), cwd);
  else if (hasFlag(call, '--system')) analysis.effects.write('/etc/gitconfig', cwd);
  else if (file) analysis.effects.write(file.text, cwd);
  else changeShared(call, 'config');
  return undefined;
}

/** From then on, git finds that repository in the folder, and not the session's. */
function assumeRepository(folder: string, { analysis: { effects }, cwd }: Context): void {
  const found = effects.locate(folder, cwd);
  if (found !== null && effects.entryAt('.git', found) === 'missing')
    effects.disk.assume(join(found, '.git'), 'folder');
}

export function init(call: Call): undefined {
  assumeRepository(operandsOf(call)[0]?.text ?? '.', call.context);
}

export function clone(call: Call): undefined {
  const [url, named] = operandsOf(call);
  const { effects } = call.context.analysis;
  const folder = named?.text ?? basename(url?.text ?? '', '.git');
  effects.create(folder, call.context.cwd);
  assumeRepository(folder, call.context);
  effects.disk.mayHaveNewFolders = true;
}

export function revParse(call: Call): Value {
  const { analysis, cwd } = call.context;
  const { places, disk } = analysis.effects;
  const here = analysis.effects.locate('.', cwd);
  if (here === null || !places.checkout?.isFoundFrom(here, disk)) return derived();
  const { topLevel, folders } = places.checkout;
  const asFolder = (path: string): string => (path ? `${path}/` : '');
  const answers = {
    '--show-toplevel': topLevel,
    '--show-cdup': asFolder(relative(here, topLevel)),
    '--show-prefix': asFolder(relative(topLevel, here)),
    '--git-common-dir': folders.common,
    '--git-path': `${folders.common}/${operandsOf(call)[0]?.text}`,
    '--git-dir': folders.own,
    '--absolute-git-dir': folders.own,
  };
  const answer = Object.entries(answers).find(([flag]) => hasFlag(call, flag));
  return answer ? literal(`${answer[1]}\n`) : derived();
}

/** A path after `:/` starts from git's top level, wherever the shell stands. */
export function removeFromTop(call: Call): undefined {
  const { effects } = call.context.analysis;
  for (const { text } of having(call.args, 'remove')) {
    const path = /^:(?:\/|\(top\))(.*)/s.exec(text)?.[1];
    if (path !== undefined) effects.remove(path || '.', effects.places.checkout?.topLevel ?? null);
  }
}

export function add({ inputs, context }: Call): undefined {
  if (inputs.some(({ secret }) => secret)) context.analysis.effects.stage(INDEX, derived(inputs));
  return undefined;
}

export function push(call: Call): undefined {
  const { context, name } = call;
  pushToFolder(call);
  const { effects } = context.analysis;
  effects.send([effects.read(INDEX, null)], [], `${name} push`);
  return undefined;
}
