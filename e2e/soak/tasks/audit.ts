// Judges a soak by what git, the disk, the process table and the off-peak server show.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { UNKNOWN_TICKET } from '../../../app/contract/unknown-ticket.ts';
import { workDirOf } from '../../../app/shared/paths.ts';
import type { World } from '../../support/world.ts';
import { git, subjects } from '../../tasks/support.ts';
import { countBy } from '../sessions/audit.ts';
import { processes } from './accidents.ts';
import { escapeLog, fileOf } from './project.ts';
import type { Account } from './workload.ts';

const linesOf = (text: string | null): string[] => (text ?? '').split('\n').filter(Boolean);
const pathsIn = (folder: string): string[] =>
  existsSync(folder) ? readdirSync(folder).map((name) => join(folder, name)) : [];

/** Every commit that the base has ever been at. */
function commitsThatFail(world: World): string[] {
  const clone = mkdtempSync(join(world.root, 'audit-'));
  world.git(['clone', '-q', '--shared', world.repo, clone], world.root);
  return linesOf(git(world, 'log', '--walk-reflogs', '--format=%H %s', 'main')).filter((line) => {
    world.git(['checkout', '-q', line.split(' ')[0]], clone);
    return spawnSync('sh', ['check.sh'], { cwd: clone }).status !== 0;
  });
}

export function auditWork(world: World, { tasks, approvals, user }: Account) {
  const commits = countBy(subjects(world), (subject) => subject);
  const files = linesOf(git(world, 'ls-tree', '-r', '--name-only', 'main'));
  const named = (test: (task: Account['tasks'][number]) => boolean) =>
    tasks.filter(test).map(({ name, id }) => `${name} ${id}`);
  const unconfined = countBy(linesOf(world.read(escapeLog(world))), (name) => name);
  return {
    commitsThatFail: commitsThatFail(world),
    landedTwice: named(({ name }) => commits[name] > 1),
    lost: [
      ...named(({ end }) => end === 'stuck'),
      ...named(({ name, end }) => end === 'landed' && !(commits[name] && files.includes(fileOf(name)))),
      ...user.commits.filter((subject) => !commits[subject]),
    ],
    landedUnasked: named(({ name, end }) => end === 'discarded' && files.includes(fileOf(name))),
    changesToUncommittedWork: user.changesToTheirWork(),
    unapprovedCommands: Object.keys(unconfined).filter(
      (name) => unconfined[name] > (approvals.get(name)?.size ?? 0),
    ),
    hostFaults: linesOf(world.read(join(world.dataDir, 'host.log'))),
  };
}

/** A host that is killed during a take never learns the ticket's id, and must say so. */
function ticketsLeft(world: World): string[] {
  const inDoubt = pathsIn(join(world.dataDir, 'runs'))
    .flatMap((folder) => world.events(basename(folder), 'executor.offpeak.unsettled'))
    .flatMap(({ ticketId, offPeakId }) => (ticketId === UNKNOWN_TICKET ? offPeakId : []));
  return world.offpeak.tickets
    .filter(({ settledAt, taskId }) => !settledAt && !inDoubt.includes(taskId))
    .map(({ id }) => id);
}

/** Once every task has landed or been discarded. */
export async function leftWhenClosed(world: World) {
  const ours = [world.dataDir, workDirOf(world.dataDir)].flatMap((folder) =>
    ['worktrees', 'checkouts', 'processes', 'unfinished'].map((name) => join(folder, name)),
  );
  return {
    processes: (await processes()).map(({ command }) => command).filter((line) => line.includes(world.root)),
    folders: [...ours, world.tmp].flatMap(pathsIn).filter((path) => path !== world.worktree),
    tickets: ticketsLeft(world),
  };
}

/** A closed task keeps its log and its trees until it is pruned. */
export function leftWhenPruned(world: World) {
  const gitFolder = join(world.repo, '.git');
  const inGit = readdirSync(gitFolder, { recursive: true, encoding: 'utf8' });
  const usersRefs = ['refs/heads/main', 'refs/heads/demo', 'refs/stash'];
  return {
    refs: linesOf(git(world, 'for-each-ref', '--format=%(refname)')).filter(
      (ref) => !usersRefs.includes(ref),
    ),
    gitLocks: inGit.filter((path) => path.endsWith('.lock')),
    runFolders: pathsIn(join(world.dataDir, 'runs')),
  };
}

/** Only the kinds that were found. */
export function found(findings: Record<string, string[]>): Record<string, string[]> {
  return Object.fromEntries(Object.entries(findings).filter(([, list]) => list.length > 0));
}
