import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Message } from '../../contract/message.ts';
import { say } from '../../contract/say.ts';
import type { FailedCommand, TaskFailure } from '../../contract/tasks.ts';
import type { Work } from '../../contract/trees.ts';
import type { CheckResult } from '../../contract/verdict.ts';
import { type Env, homeOf } from '../../shared/paths.ts';
import type { Confinement, ScriptPlace } from '../base/confinement.ts';
import type { Secrets } from '../base/secrets.ts';
import type { TaskRecord } from '../journal/task-record.ts';
import { TREES } from '../sessions/kept-trees.ts';
import type { Runtime } from '../sessions/runtime.ts';
import type { Session } from '../sessions/session.ts';
import type { Sessions } from '../sessions/sessions.ts';
import { repoOf } from '../sessions/snapshot.ts';
import { originOf } from '../sessions/task-origin.ts';
import type { Look } from '../sessions/work.ts';
import { loadConfig } from '../store/config.ts';
import type { Trial } from '../verify/judge.ts';
import { learnSecrets } from '../verify/learn-secrets.ts';
import { type Bench, runCommand } from '../verify/run-command.ts';
import { openProject, type Project } from '../workspace/project.ts';
import { Tracker } from '../workspace/trees/tracker.ts';
import { taskOf } from './life.ts';
import type { Places } from './places.ts';
import { storedTaskText, type TaskText } from './task-text.ts';

export interface Host extends Runtime {
  sessions: Sessions;
}

/** All that a step works with. It is made afresh for each, so it follows the user's settings. */
export interface Workshop {
  id: string;
  task: TaskRecord;
  text: TaskText;
  /** The user's checkout. */
  project: Project;
  worktree: string;
  /** The first call pins the worktree's index, so it comes before set-up and the agent. */
  tracker(): Promise<Tracker>;
  /** The work as it is now. */
  look(): Promise<Look>;
  /** The work as it was last seen, if someone has deleted the worktree. Its tree is safe in the repository. */
  orphanedWork(): Work | null;
  onCheck?: Trial['onCheck'];
  confinement: Confinement;
  places: Places;
  /** For the output of one kind of command. */
  outputFolder(name: 'setup' | 'landing'): string;
  secrets: Secrets;
  timeoutSec: number;
  signal: AbortSignal;
}

export async function openWorkshop(
  host: Host,
  places: Places,
  session: Session,
  env: Env,
  signal: AbortSignal,
  text = storedTaskText(session, taskOf(session)),
): Promise<Workshop> {
  const { id, cwd: worktree } = session.entry;
  const { dataDir, sandbox, secrets } = host;
  const origin = originOf(session.entry);
  const task = taskOf(session);
  const config = loadConfig(dataDir, homeOf(env));
  const confinement = sandbox.confinementFor(repoOf(session.entry), env);
  const project = await openProject(origin, env);
  await learnSecrets(host, session, env, project);
  return {
    id,
    task,
    text,
    project,
    worktree,
    tracker: () =>
      Tracker.open({ id, folder: session.folder.file(TREES), topLevel: worktree, origin, confinement }),
    look: () => session.work.look(env, { signal }),
    orphanedWork: () => (existsSync(worktree) ? null : session.view.work),
    confinement,
    places,
    outputFolder: (name) => session.folder.file(name),
    secrets,
    timeoutSec: config.checkTimeoutSec,
    signal,
  };
}

export function branchOf(id: string): string {
  return `task-${id}`;
}

export async function atBench<T>(
  shop: Workshop,
  place: ScriptPlace,
  action: (bench: Bench) => Promise<T>,
): Promise<T> {
  const scripts = await shop.confinement.scripts(place);
  try {
    return await action({ scripts, secrets: shop.secrets, timeoutSec: shop.timeoutSec, signal: shop.signal });
  } finally {
    await scripts.close();
  }
}

/** Stops at the first command that fails, and returns its result. */
export async function runSetup(
  shop: Workshop,
  bench: Bench,
  outputFolder: string,
): Promise<CheckResult | null> {
  for (const [index, text] of shop.text.setup.entries()) {
    const outputFile = join(outputFolder, `setup-${index + 1}.log`);
    const { length: total } = shop.text.setup;
    shop.onCheck?.({ kind: 'setup', index, total, command: shop.secrets.scrub(text) });
    const { confined: _, ...result } = await runCommand(bench, { kind: 'setup', text, outputFile });
    if (result.exitCode !== 0) return result;
  }
  return null;
}

export function joined([first, ...more]: [Message, ...Message[]]): Message {
  return more.reduce((sofar, second) => say('both', { first: sofar, second }), first);
}

/** What the sandbox refused these commands is added to the reason. */
export function failureOf(
  cause: TaskFailure['cause'],
  reason: Message,
  results: CheckResult[] = [],
): TaskFailure {
  const failed = results.filter(({ exitCode }) => exitCode !== 0);
  const late = failed
    .filter(({ timedOut }) => timedOut)
    .map(({ command }) => say('command-timed-out', { command }));
  const commands = failed.map(
    ({ command, exitCode, tail }): FailedCommand => ({ command, exitCode, output: tail ?? '' }),
  );
  return {
    cause,
    reason: joined([reason, ...late, ...failed.flatMap(({ refusals }) => refusals)]),
    commands,
    conflicts: [],
  };
}
