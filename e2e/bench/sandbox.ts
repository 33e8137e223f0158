import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { isOnPath } from '../../scripts/lib/run.mjs';
import { whyNoSandbox } from '../../scripts/lib/sandbox-needs.mjs';
import { PROJECT_ROOT, writeFile } from '../support/files.ts';
import type { World } from '../support/world.ts';
import {
  benchWorld,
  type Group,
  inTurns,
  median,
  row,
  skipped,
  timeCli,
  timeNode,
  timeOf,
} from './measure.ts';

const COMMAND = 'git status --short';
const COMMANDS_A_TURN = 8;
const REQUESTS = 300;
const RUNTIME_CLI = join(PROJECT_ROOT, 'node_modules/@anthropic-ai/sandbox-runtime/dist/cli.js');

/** A turn of commands. Gives their median as ZCode sees it, from starting the shell to having the result. */
async function commandTimer(world: World): Promise<() => number> {
  const id = await world.newSession();
  world.zcode.steps(...Array(COMMANDS_A_TURN).fill({ bash: COMMAND, ask: true }));
  return () => {
    timeCli(world, ['send', id, 'go', '--wait']);
    const starts = world.zcode.records('shell').slice(-COMMANDS_A_TURN);
    const ends = world.zcode.records('tool').slice(-COMMANDS_A_TURN);
    if (ends.some(({ output }) => output !== '')) throw new Error(`${COMMAND} printed ${ends[0].output}`);
    return median(ends.map(({ at }, index) => at - starts[index].at));
  };
}

/** sandbox-runtime's own command, with a policy like ours. It is started in an empty folder, where it is quickest. */
function runtimeTimer(world: World): () => Promise<number> {
  const settings = writeFile(join(world.root, 'empty', 'settings.json'), {
    network: { allowedDomains: ['registry.npmjs.org'], deniedDomains: [], allowAllUnixSockets: true },
    filesystem: { denyRead: [join(world.home, '.zcode')], allowWrite: [world.worktree], denyWrite: [] },
  });
  const args = [RUNTIME_CLI, '--settings', settings, '-c', `cd '${world.worktree}' && ${COMMAND}`];
  return () =>
    timeOf(() => {
      const { status, stderr } = spawnSync(process.execPath, args, {
        cwd: join(settings, '..'),
        env: world.env,
      });
      if (status !== 0) throw new Error(`sandbox-runtime exited ${status}: ${stderr}`);
    });
}

async function dispatchTimer(confined: boolean): Promise<() => number> {
  const world = await benchWorld({ confined, script: { timings: { start: 1400 } } });
  const id = await world.newSession();
  await world.json(['send', id, 'go', '--wait']);
  return () => timeCli(world, ['send', id, 'go', '--wait']);
}

/** In every 50 requests: 15 commands, 34 edits in the scope and one outside it. */
async function modelCalls(): Promise<number> {
  const world = await benchWorld({ confined: true });
  const stepAt = (n: number) => {
    if ([3, 6, 9].includes(n % 10)) return { bash: `node -e "console.log(${n})"` };
    return { write: n % 50 === 0 ? 'README.md' : `src/module-${n % 25}.ts`, content: `// ${n}\n` };
  };
  world.zcode.steps(...Array.from({ length: REQUESTS }, (_, n) => stepAt(n)));
  const task = world.write('tasks/T-1.md', '---\nscope: ["src/**"]\n---\nAdd the totals.\n');
  const { summary } = await world.json(['send', await world.newSession(), 'Do it', '--task', task, '--wait']);
  if (summary.gate.allow !== REQUESTS) throw new Error(`Only ${summary.gate.allow} requests were allowed`);
  return world.zcode.records('review').length;
}

export const sandbox: Group = async function* () {
  if (skipped('the sandbox', whyNoSandbox())) return;
  const [on, off] = [await benchWorld({ confined: true }), await benchWorld()];
  const canCompare = !skipped(
    'sandbox-runtime by itself',
    process.platform === 'darwin' || isOnPath('rg') ? null : 'it needs ripgrep',
  );
  const [confined, bare, unit, perCommand] = await inTurns(
    9,
    await commandTimer(on),
    await commandTimer(off),
    () => timeNode(off),
    ...(canCompare ? [runtimeTimer(off)] : []),
  );
  yield row('The sandbox: added to each command', confined - bare, unit, 'U', 5);
  if (canCompare)
    yield row('sandbox-runtime started for each command: added', perCommand - bare, unit, 'U', null);

  const [fenced, open] = await inTurns(9, await dispatchTimer(true), await dispatchTimer(false));
  yield row('The sandbox and its probe: added to a dispatch', fenced - open, unit, 'U', 2);
  yield row(
    'Model calls, 68% in scope, 2% other edits, 30% commands',
    await modelCalls(),
    REQUESTS,
    'requests',
    0.02,
    'calls',
  );
};
