import { say } from '../../../../contract/say.ts';
import type { SessionCheckout } from '../checkout.ts';
import { shown } from '../red-line.ts';
import { literal, UNKNOWN } from '../value.ts';
import { type Argument, type Call, hasFlag, having, operandsOf, optionOf } from './program.ts';

// A linked worktree has its own files, index and HEAD. The rest of git's state is the user's too.

type Part = 'stash' | 'config' | 'refs' | 'history' | 'worktrees';
type Finish = (call: Call) => undefined;

function repositoriesOf({ args }: Call): string[] {
  const named = having(args, 'project').filter(({ option }) => /git.dir/i.test(option ?? ''));
  return (named.length > 0 ? named : [literal('.')]).map(({ text }) => text);
}

/** Null if the call works on another repository, or on one that is the session's alone. */
function sharedCheckoutOf(call: Call): SessionCheckout | null {
  const { analysis, cwd } = call.context;
  const { effects } = analysis;
  const { checkout } = effects.places;
  if (!checkout?.isShared) return null;
  const found = repositoriesOf(call).flatMap((folder) => effects.locate(folder, cwd) ?? []);
  return found.some((path) => checkout.isFoundFrom(path, effects.disk)) ? checkout : null;
}

export function changeShared(call: Call, part: Part): undefined {
  const { analysis, cwd } = call.context;
  if (hasFlag(call, '--help', '-h', '--dry-run')) return;
  if (sharedCheckoutOf(call))
    analysis.effects.stop({ ruleId: 'outside-worktree', why: say(`git-shared-${part}`) });
  for (const folder of repositoriesOf(call)) analysis.effects.workIn(folder, cwd);
}

export function changes(part: Part): Finish {
  return (call) => changeShared(call, part);
}

function stopAtBranch(call: Call, code: 'git-other-branch' | 'git-enters-branch', name: string): void {
  const why = say(code, { name: shown(name) });
  call.context.analysis.effects.stop({ ruleId: 'outside-worktree', why });
}

function moveRef(call: Call, name: string | undefined): undefined {
  if (name && sharedCheckoutOf(call)?.isOwnBranch(name) === false)
    stopAtBranch(call, 'git-other-branch', name);
}

/** Git itself has a `-C` and a `-c` too, before the subcommand. */
function ownOption({ args }: Call, names: RegExp): Argument | undefined {
  const start = args.findIndex(({ option }) => option === 'subcommand');
  return args.slice(start).findLast(({ option }) => names.test(option ?? ''));
}

function lists(call: Call): boolean {
  const filters = ['--contains', '--no-contains', '--merged', '--no-merged', '--points-at'];
  return hasFlag(call, '-l', '--list', ...filters);
}

/** A new branch takes nothing from anybody. */
export function branch(call: Call): undefined {
  if (hasFlag(call, '-u', '--set-upstream-to', '--unset-upstream', '--edit-description'))
    return changeShared(call, 'config');
  if (hasFlag(call, '-d', '-D', '--delete', '-m', '-M', '--move', '-f', '--force') || ownOption(call, /^-C$/))
    return changeShared(call, 'refs');
  if (operandsOf(call).length === 0 || lists(call)) return;
  const { analysis, cwd } = call.context;
  for (const folder of repositoriesOf(call)) analysis.effects.workIn(folder, cwd);
}

export function tag(call: Call): undefined {
  if (operandsOf(call).length > 0 && !lists(call) && !hasFlag(call, '-n', '-v', '--verify'))
    changeShared(call, 'refs');
}

export function updateRef(call: Call): undefined {
  if (hasFlag(call, '--stdin', '-d')) return changeShared(call, 'refs');
  moveRef(call, operandsOf(call)[0]?.text);
}

export function symbolicRef(call: Call): undefined {
  if (operandsOf(call).length > 1 || hasFlag(call, '-d', '--delete')) changeShared(call, 'refs');
}

/** Every commit or reset after this would move that branch. */
function enterBranch(call: Call, name: string | undefined): undefined {
  if (name && sharedCheckoutOf(call)?.isOtherBranch(name)) stopAtBranch(call, 'git-enters-branch', name);
}

/** Also `git switch`. */
export function checkout(call: Call): undefined {
  const words = call.argv.map(({ text }) => text);
  const created = ownOption(call, /^(-[bBcC]|--(force-)?create|--orphan)$/);
  if (created) {
    const resets = /^(-[BC]|--force-create)$/.test(created.option ?? '');
    if (resets && sharedCheckoutOf(call)?.isOtherBranch(created.text)) moveRef(call, created.text);
    return;
  }
  const operands = operandsOf(call);
  const namesFiles = operands.length > 1 || words.at(-2) === '--' || hasFlag(call, '-p', '--patch');
  if (!namesFiles && !hasFlag(call, '-d', '--detach')) enterBranch(call, operands[0]?.text);
}

export function rebase(call: Call): undefined {
  if (hasFlag(call, '--update-refs')) return changeShared(call, 'refs');
  enterBranch(call, operandsOf(call)[hasFlag(call, '--root') ? 0 : 1]?.text);
}

/** Also `git pull`. What follows a refspec's colon is a local ref. */
export function fetch(call: Call): undefined {
  if (hasFlag(call, '--prune-tags')) return changeShared(call, 'refs');
  for (const { text } of operandsOf(call).slice(1)) {
    const target = text.split(':')[1];
    if (!target?.startsWith('refs/remotes/')) moveRef(call, target);
  }
}

/** A push to a folder changes the repository that is there, which may be this one or the user's. */
export function pushToFolder(call: Call): void {
  const [remote] = operandsOf(call);
  const folder = (optionOf(call, '--repo') ?? remote)?.text.replace(/^file:\/\//, '') ?? '';
  if (!/^(\.\.?($|\/)|\/)/.test(folder) || folder.includes(UNKNOWN)) return;
  const target = { ...literal(folder), role: 'project', option: '--git-dir' } as const;
  changeShared({ ...call, args: [target] }, 'refs');
}
