// Random plans through the real host. What ran when is read afterwards, from the logs and from the checks themselves.
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { until } from '../support/until.ts';
import { createWorld, type World } from '../support/world.ts';
import { FILES, taskText } from './support.ts';

const SEED = Number(process.env.WAITING_SEED ?? 20_270_104);
const PLANS = Number(process.env.WAITING_PLANS ?? 4);

const index = fc.nat({ max: 5 });
const planned = fc.record({
  after: fc.option(index, { freq: 2 }),
  agent: fc.constantFrom('works', 'works', 'needs-a-round', 'fails-once', 'asks'),
  offpeak: fc.boolean(),
});
const act = fc.tuple(
  fc.constantFrom('cancel', 'cancel', 'rework', 'discard', 'kill', 'answer'),
  index,
  fc.nat({ max: 500 }),
);
const plan = fc.record({
  maxRunning: fc.integer({ min: 1, max: 3 }),
  tasks: fc.array(planned, { minLength: 5, maxLength: 6 }),
  acts: fc.array(act, { minLength: 3, maxLength: 6 }),
});

function turnsOf({ agent }, n: number) {
  const match = `# Task ${n}`;
  const writes = (content: string) => [{ waitMs: 80 }, { write: `src/${n}.txt`, content }];
  const first = {
    'needs-a-round': writes('wrong\n'),
    'fails-once': [{ fail: 'overloaded' }],
    asks: [{ questions: [{ question: 'Which?', options: ['A', 'B'] }] }, ...writes('ok\n')],
  }[agent];
  return [...(first ? [{ match, times: 1, steps: first }] : []), { match, steps: writes('ok\n') }];
}

async function answerAll(world: World, id: string): Promise<void> {
  const { pending } = await world.json(['status', id]);
  if (pending) await world.run(['answer', id, '--request', pending.requestId, 'A']);
}

/** Resolves once no task will move unless someone acts. Each that still waits must say why. */
async function untilStill(world: World) {
  return until(async () => {
    const { sessions } = await world.json(['list']);
    const isStill = ({ phase, taskDetail }) => phase !== 'running' || Boolean(taskDetail.waitsFor?.trouble);
    for (const { id, phase } of sessions) if (phase === 'pending') await answerAll(world, id);
    return sessions.every((row) => row.phase !== 'pending' && isStill(row)) && sessions;
  });
}

/** When the agent was at work: from its message, or an answer's effect, to its last word before a request or the end. */
function turnSpans(events) {
  const spans = [];
  let open = null;
  for (const { type, timestamp, payload } of events) {
    if (type === 'turn.started' || (type === 'tool.updated' && payload.kind === 'result' && !open)) {
      open = [timestamp, timestamp];
      spans.push(open);
    } else if (type === 'executor.gate' || type === 'executor.result' || type === 'executor.send')
      open = null;
    else if (open && timestamp) open[1] = timestamp;
  }
  return spans;
}

function mostAtOnce(spansByTask: number[][][]): number {
  const busyAt = (time: number) =>
    spansByTask.filter((spans) => spans.some(([from, to]) => from <= time && time < to));
  return Math.max(...spansByTask.flat().map(([from]) => busyAt(from).length));
}

async function play(world: World, { maxRunning, tasks, acts }): Promise<number> {
  const spanFile = (n: number) => join(world.home, `checks-${n}`);
  const now = `node -p 'Date.now()'`;
  world.zcode.script({ turns: tasks.flatMap(turnsOf) });
  const ids: string[] = [];
  const afterOf = (n: number) => (tasks[n].after === null || n === 0 ? null : tasks[n].after % n);
  for (const [n, { offpeak }] of tasks.entries()) {
    const checks = [`from=$(${now}); echo "$from $(${now})" >> '${spanFile(n)}'`, `grep -qx ok src/${n}.txt`];
    const flags = [
      ...(afterOf(n) === null ? [] : ['--after', ids[afterOf(n)]]),
      ...(offpeak ? ['--offpeak'] : []),
    ];
    ids.push((await world.json(['run', '-', ...flags], { input: taskText(`# Task ${n}`, { checks }) })).id);
  }
  for (const [what, n, pauseMs] of acts) {
    const id = ids[n % ids.length];
    // Spreads the acts over the steps of the tasks.
    await new Promise((resolve) => setTimeout(resolve, pauseMs));
    if (what === 'kill') await world.killHost().then(() => world.json(['resume']));
    else if (what === 'answer') await answerAll(world, id);
    else
      expect([0, 2]).toContain((await world.run([what, id, ...(what === 'rework' ? ['Again.'] : [])])).code);
  }

  // Whatever is held up names a task that has failed, and a rework of those frees all the rest.
  for (let pass = 0; ; pass++) {
    const rows = await untilStill(world);
    const failed = rows.filter(({ taskState }) => taskState === 'failed').map(({ id }) => id);
    for (const { taskDetail } of rows.filter(({ taskState }) => taskState === 'waiting'))
      expect(failed).toContain(/^x_\w+/.exec(taskDetail.waitsFor.trouble)[0]);
    expect([rows.filter(({ phase }) => phase === 'stale'), pass < 12]).toEqual([[], true]);
    if (failed.length === 0) break;
    for (const id of failed) await world.json(['rework', id, 'Again.']);
  }

  const steps = (id: string, name: string) =>
    world.events(id, 'executor.task').filter(({ step }) => step?.name === name);
  for (const [n, id] of ids.entries()) {
    const [started] = steps(id, 'clone');
    const wasFreed = world
      .events(id, 'executor.task')
      .slice(1)
      .some(({ after }) => after === null);
    if (afterOf(n) !== null && started && !wasFreed)
      expect(Date.parse(steps(ids[afterOf(n)], 'ready')[0]?.at)).toBeLessThanOrEqual(Date.parse(started.at));
    const paid = world.zcode.records('turn').filter(({ input }) => input.includes(`# Task ${n}`));
    expect(paid.filter(({ funding }) => (funding === 'offpeak') !== tasks[n].offpeak)).toEqual([]);
  }
  await until(() => world.offpeak.tickets.every(({ state }) => state !== 'ready' && state !== 'active'));
  expect(world.read(join(world.dataDir, 'host.log'))).toBeNull();

  const checkSpans = (n: number) =>
    (world.read(spanFile(n))?.trim().split('\n') ?? []).map((line) => line.split(' ').map(Number));
  const most = mostAtOnce(ids.map((id, n) => [...turnSpans(world.events(id)), ...checkSpans(n)]));
  expect(most).toBeLessThanOrEqual(maxRunning);
  return most;
}

test(
  'no task starts before its predecessor is ready, waits without saying why, or runs above the cap',
  async () => {
    const seen: number[] = [];
    const property = fc.asyncProperty(plan, async (planned) => {
      const config = { maxRunning: planned.maxRunning };
      const world = await createWorld({ files: FILES, config, offpeak: { ready: 'at-once', allowance: 99 } });
      try {
        seen.push(await play(world, planned));
      } finally {
        await world.close();
      }
    });
    await fc.assert(property, { seed: SEED, numRuns: PLANS, endOnFailure: true });
    expect(Math.max(...seen)).toBeGreaterThan(1);
  },
  PLANS * 60_000,
);
