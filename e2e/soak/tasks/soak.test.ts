import { expect, inject, test } from 'vitest';
import { skipsSandbox } from '../../../scripts/lib/sandbox-needs.mjs';
import { until } from '../../support/until.ts';
import { testWorld } from '../../support/vitest.ts';
import { countBy } from '../sessions/audit.ts';
import { auditWork, found, leftWhenClosed, leftWhenPruned } from './audit.ts';
import { FILES } from './project.ts';
import { Workload } from './workload.ts';

const TASKS = Number(process.env.SOAK_TASKS ?? inject('soakTasks'));
const SEED = Number(process.env.SOAK_SEED ?? 1);

test.skipIf(skipsSandbox)(
  `${TASKS} confined tasks land once or not at all, through random kills (seed ${SEED})`,
  { timeout: 3_600_000 },
  async () => {
    const world = await testWorld({ confined: true, files: FILES });
    const workload = new Workload(world);
    await workload.run(TASKS, SEED);

    // A host deletes folders after its reply, and clears up after one that was killed.
    await world.json(['list']);
    await until(async () => Object.keys(found(await leftWhenClosed(world))).length === 0).catch(() => {});
    const closed = await leftWhenClosed(world);
    const { tasks, counts, surprises, user } = workload;
    console.log({
      ...countBy(tasks, ({ end }) => end),
      rounds: tasks.flatMap(({ id }) => world.events(id, 'executor.result')).length,
      userCommits: user.commits.length,
      tickets: world.offpeak.tickets.length,
      unsettledTickets: world.offpeak.tickets.filter(({ settledAt }) => !settledAt).length,
      ...Object.fromEntries(Object.entries(counts).sort()),
    });
    await world.json(['prune', '--older-than', '0d', '--yes']);

    expect(found({ ...auditWork(world, workload), ...closed, ...leftWhenPruned(world), surprises })).toEqual(
      {},
    );
    expect([counts['killed: host'] > 0, tasks.some(({ end }) => end === 'landed')]).toEqual([true, true]);
  },
);
