import { relative } from 'node:path';
import type { Params } from '../../contract/api.ts';
import { ExecutorError } from '../../contract/errors.ts';
import { LIMITS } from '../../contract/limits.ts';
import type { Message } from '../../contract/message.ts';
import { say } from '../../contract/say.ts';
import type { SessionEntry } from '../../contract/sessions.ts';
import type { TaskReceipt } from '../../contract/tasks.ts';
import { checkoutAt, findCheckout } from '../../shared/git-folder.ts';
import { type Env, homeOf, isInside } from '../../shared/paths.ts';
import { checkPayment } from '../funding/session-funding.ts';
import type { TaskFacts } from '../journal/task-record.ts';
import { newEntry } from '../sessions/new-entry.ts';
import type { Session } from '../sessions/session.ts';
import { taskDetailOf } from '../sessions/task-detail.ts';
import { loadConfig } from '../store/config.ts';
import { currentBranch, nameSome, tipOf, uncommittedIn } from '../workspace/base-branch.ts';
import { openProject, type Project, requireRecentGit } from '../workspace/project.ts';
import { scopeMatcher } from '../workspace/scope.ts';
import { readable } from '../workspace/trees/raw-paths.ts';
import { accessFor, chooseModel } from '../zcode/providers/choose.ts';
import { resumeAfterCrash, type TaskDesk } from './controls.ts';
import { taskOf } from './life.ts';
import { baseAfter } from './predecessor.ts';
import { readTaskText, storeTaskText, titleOf } from './task-text.ts';

export const DEFAULT_ROUNDS = 3;

export function receiptOf(session: Session, warnings: Message[] = []): TaskReceipt {
  const { id, cwd } = session.entry;
  const { base, state } = taskDetailOf(session, taskOf(session));
  return { id, cwd, base, taskState: state, warnings };
}

function checkoutAround(cwd: string, env: Env, entries: SessionEntry[]): string {
  const topLevel = findCheckout(cwd, env)?.topLevel;
  if (!topLevel) throw new ExecutorError('no-base', say('task-outside-repository', { cwd }));
  // Its git folder is the agent's, and goes when that task lands.
  const owner = entries.find((entry) => entry.task && isInside(entry.cwd, topLevel));
  if (owner)
    throw new ExecutorError(
      'no-base',
      say('task-inside-task', { id: owner.id, checkout: owner.repoRoot ?? '' }),
    );
  return topLevel;
}

async function findBase(
  project: Project,
  asked: string | undefined,
): Promise<{ base: string; ancestor: string }> {
  const base = asked ?? (await currentBranch(project));
  if (base === null) throw new ExecutorError('no-base', say('head-detached', { checkout: project.topLevel }));
  const ancestor = await tipOf(project, base);
  if (ancestor !== null) return { base, ancestor };
  const isUnborn = base === (await currentBranch(project));
  throw new ExecutorError('no-base', say(isUnborn ? 'base-has-no-commit' : 'base-unknown', { base }));
}

async function warnOfUncommitted(
  project: Project,
  scope: string[],
  taskFile: string | null,
): Promise<Message[]> {
  const paths = [...(await uncommittedIn(project)).keys()].map(readable);
  const inScope = paths.filter(scopeMatcher(scope)).filter((path) => path !== taskFile);
  return inScope.length > 0 ? [say('uncommitted-in-scope', { files: nameSome(inScope) })] : [];
}

/** Makes a task and starts it. Whatever can be refused is refused here, before anything is stored. */
export async function run(desk: TaskDesk, params: Params<'run'>, env: Env): Promise<TaskReceipt> {
  const { registry, sessions, driver } = desk;
  const { entries } = registry.all();
  const repeated = entries.find(({ task }) => task?.callId === params.callId);
  const earlier = repeated && sessions.get(repeated.id);
  if (earlier?.view.task) {
    await resumeAfterCrash(desk, earlier, env);
    return receiptOf(earlier);
  }

  const { after = null, funding = 'plan' } = params;
  const text = readTaskText(params.task);
  const project = await openProject(checkoutAround(params.cwd, env, entries), env);
  const config = loadConfig(desk.dataDir, homeOf(env));
  const taskFile =
    'path' in params.task ? relative(project.topLevel, params.task.path).replaceAll('\\', '/') : null;
  await requireRecentGit(project);
  const start = await findBase(project, after ? baseAfter(desk, after, project, params.base) : params.base);
  const [model, uncommitted] = await Promise.all([
    chooseModel(env, config, params),
    warnOfUncommitted(project, text.scope, taskFile),
  ]);
  // Now, while someone is there to be told: its first turn may be hours away.
  const choice = {
    provider: model.providerId,
    modelId: model.modelId,
    tier: model.tier,
    thoughtLevel: model.thoughtLevel,
  };
  await checkPayment(funding, desk.secrets, async () => ({
    env,
    access: await accessFor(env, config, choice),
  }));
  const repoRoot = checkoutAt(project.topLevel)?.repoRoot ?? project.topLevel;
  desk.sandbox.confinementFor(repoRoot, env);
  if (registry.all().entries.filter(({ task }) => task && !task.closed).length >= LIMITS.openTasks)
    throw new ExecutorError('limit', say('too-many-tasks', { limit: LIMITS.openTasks }));
  desk.stopping.throwIfAborted();

  const id = repeated?.id ?? registry.newId();
  const cwd = driver.places.worktreeFor(id, project.topLevel);
  const title = desk.secrets.scrub(params.title ?? titleOf(text));
  const place = { cwd, isWorktree: true, repoRoot, worktreeRoot: cwd };
  registry.put({
    ...newEntry(id, place, model, { ...params, title }),
    task: { callId: params.callId, checkout: project.topLevel, closed: null },
  });
  const session = sessions.get(id);
  const facts: TaskFacts = {
    ...start,
    after,
    taskSha256: storeTaskText(session, text, desk.secrets),
    commitMessage: titleOf(text),
    funding,
    timeoutSec: params.timeoutSec ?? null,
    round: 0,
    maxRounds: params.rounds ?? DEFAULT_ROUNDS,
    briefing: { note: null, failure: null, conflicts: null },
    callId: params.callId,
    unfinished: null,
    installsHooks: false,
    judged: null,
    offered: null,
  };
  void driver.start(session, env, { ...facts, step: { name: after ? 'follow' : 'clone' } });
  const below = isInside(params.cwd, project.topLevel)
    ? []
    : [say('task-from-subfolder', { checkout: project.topLevel })];
  return receiptOf(session, [...uncommitted, ...below, ...model.warnings]);
}
