import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, inject, test } from 'vitest';
import { testWorld } from '../../support/vitest.ts';
import { allowedCalls, countBy, decidedCalls, unreadableFiles } from './audit.ts';
import { SCRIPT, Workload } from './workload.ts';

const SESSIONS = 16;
/** `npm run soak` is the long run; `npm test` has the short one. */
const DISPATCHES = inject('soakDispatches');
const SEED = Number(process.env.SOAK_SEED ?? 1);

test(`${SESSIONS} sessions lose nothing over ${DISPATCHES} dispatches with random kills (seed ${SEED})`, {
  timeout: 3_600_000,
}, async () => {
  const world = await testWorld({ script: SCRIPT });
  const sessions = [];
  for (let n = 0; n < SESSIONS; n++) sessions.push(await world.newSession(world.addWorktree(`soak-${n}`)));

  const workload = new Workload(world, SEED);
  await workload.run(sessions, DISPATCHES);

  const phases = (await world.json(['list'])).sessions.map(({ phase }) => phase);
  const events = sessions.flatMap((id) => world.events(id));
  const results = events.filter(({ type }) => type === 'executor.result');
  const resultsById = countBy(results, ({ result }) => result.dispatchId);
  const answers = events.filter(({ type }) => /^executor\.(approve|deny|answer)$/.test(type));
  const allowed = allowedCalls(world);
  const decided = decidedCalls(events);
  const findings = {
    unfinishedSessions: phases.filter((phase) => phase !== 'exited' && phase !== 'idle'),
    sendsWithoutResult: workload.accepted.filter(({ dispatchId }) => !resultsById[dispatchId]),
    sendsWithTwoResults: Object.entries(resultsById).filter(([, count]) => count > 1),
    allowsWithoutDecision: allowed.filter((call) => !decided.has(call)),
    requestsAnsweredTwice: [
      ...Object.entries(countBy(answers, ({ requestId }) => requestId)),
      ...workload.winners,
    ].filter(([, count]) => count > 1),
    orphans: world.liveZcodePids(),
    keyFiles: readdirSync(world.tmp),
    unreadableFiles: unreadableFiles(world.dataDir),
    hostFaults: world.read(join(world.dataDir, 'host.log'))?.split('\n') ?? [],
  };
  console.log({
    accepted: workload.accepted.length,
    outcomes: countBy(results, ({ outcome, result }) => result.errorCode ?? outcome),
    ...workload.counts,
    racedRequests: workload.winners.size,
    allows: allowed.length,
  });

  expect(findings).toEqual(Object.fromEntries(Object.keys(findings).map((name) => [name, []])));
  expect(workload.counts.hostKills + workload.counts.zcodeKills).toBeGreaterThan(0);
});
