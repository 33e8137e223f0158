import { setTimeout as delay, setImmediate as letOthersRun } from 'node:timers/promises';
import { deferred, whenAborted } from '../base/deferred.ts';
import type { Session } from '../sessions/session.ts';
import type { ApiContext, Handler } from './context.ts';
import { trySnapshot } from './registry.ts';
import { rechecked } from './verify.ts';

const MIN_INTERVAL_MS = 300;
const RECHECK_INTERVAL_MS = 2000;
/** With many verdicts or a large repository, looking takes at most a fifth of the time. */
const REST_PER_LOOK = 4;

/** What a person must see at once. */
function urgentState(session: Session | undefined): string {
  const requests = session?.requests.all.map(({ request, reported }) => request.requestId + reported) ?? [];
  return [session?.phase, session?.view.task?.step.name, session?.queue[0]?.id, ...requests].join();
}

function liveIds({ sessions, registry }: ApiContext): Set<string> {
  const unfinished = sessions.unfinished.map(({ entry }) => entry);
  try {
    return new Set(
      [...unfinished, ...registry.all().entries.filter(({ task }) => task && !task.closed)].map(
        ({ id }) => id,
      ),
    );
  } catch {
    // A damaged registry must not hide the requests that are waiting.
    return new Set(unfinished.map(({ id }) => id));
  }
}

/** Holds only the ids of sessions that have changed, so a reader that never reads costs no more than that. */
export const watch: Handler<'watch'> = async (context, { scope }, caller) => {
  const { sessions, registry } = context;
  const ended = AbortSignal.any([caller.signal, context.stopping]);
  const due = new Set<string>();
  const resting = new Map<string, { timer: NodeJS.Timeout; urgentState: string; hasChanged: boolean }>();
  const urgentStateOf = (id: string): string =>
    urgentState(sessions.unfinished.find(({ entry }) => entry.id === id));
  /** Those shown as passed. Nothing tells the host of an edit by hand, so it looks while someone is watching. */
  const verified = new Set<string>();
  const recheck = async (id: string): Promise<unknown> =>
    trySnapshot(context, id)?.verify && rechecked(context, id).catch(() => {});
  const keepRechecking = async (): Promise<void> => {
    let restMs = RECHECK_INTERVAL_MS;
    while (await delay(restMs, true, { signal: ended }).catch(() => false)) {
      const began = performance.now();
      for (const id of [...verified]) if (!ended.aborted) await recheck(id);
      restMs = Math.max(RECHECK_INTERVAL_MS, REST_PER_LOOK * (performance.now() - began));
    }
  };
  let wakeUp = deferred();

  const makeDue = (id: string): void => {
    clearTimeout(resting.get(id)?.timer);
    resting.delete(id);
    due.add(id);
    wakeUp.resolve();
  };
  const onChange = (id: string, isEvent: boolean): void => {
    const rest = resting.get(id);
    if (!rest || (scope === 'live' && !isEvent && rest.urgentState !== urgentStateOf(id))) makeDue(id);
    else rest.hasChanged = true;
  };
  const push = async (id: string): Promise<void> => {
    if (scope === 'all' && !verified.has(id)) await recheck(id);
    due.delete(id);
    const session = trySnapshot(context, id);
    if (session?.verify?.standing === 'passed') verified.add(id);
    else verified.delete(id);
    const timer = setTimeout(
      () => (resting.get(id)?.hasChanged ? makeDue(id) : resting.delete(id)),
      MIN_INTERVAL_MS,
    );
    resting.set(id, { timer, urgentState: urgentStateOf(id), hasChanged: false });
    if (session) await caller.push({ type: 'session', session });
    else if (!registry.has(id)) await caller.push({ type: 'removed', id });
    await letOthersRun();
  };

  const unsubscribe = sessions.subscribe(onChange);
  void whenAborted(ended).then(() => wakeUp.resolve());
  try {
    for (const id of scope === 'all' ? registry.all().entries.map((entry) => entry.id) : liveIds(context))
      if (!ended.aborted) await push(id);
    await caller.push({ type: 'synced' });
    if (scope === 'all') void keepRechecking();
    while (!ended.aborted) {
      const [id] = due;
      wakeUp = deferred();
      await (id === undefined ? wakeUp.promise : push(id));
    }
    return null;
  } finally {
    unsubscribe();
    for (const { timer } of resting.values()) clearTimeout(timer);
  }
};
