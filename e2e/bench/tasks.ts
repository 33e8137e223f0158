import { whyNoSandbox } from '../../scripts/lib/sandbox-needs.mjs';
import type { World } from '../support/world.ts';
import { benchWorld, type Group, inTurns, row, runCli, skipped, timeCli, timeNode } from './measure.ts';

const ROUNDS = 15;

export const taskWith = (check = 'true'): string =>
  `---\nscope: ["src/**", "lib/**"]\nchecks: ${JSON.stringify([check])}\n---\n# Change the code\n`;

let edits = 0;

/** Has the agent write one file, with content that no earlier task wrote. */
export function nextEdit(world: World): void {
  world.zcode.steps(
    { write: 'src/app.ts', content: `export const answer = ${++edits};\n` },
    { say: 'Done.' },
  );
}

/** Nothing is taken off: the simulator's start and a check that does nothing are in the figure. */
async function* runAndLand(confined: boolean) {
  const world = await benchWorld({ confined });
  let id: string;
  const run = () => {
    nextEdit(world);
    const { ms, stdout } = runCli(world, ['run', '-', '--wait', '--json'], taskWith());
    id = JSON.parse(stdout).id;
    return ms;
  };
  const [ran, unit, landed] = await inTurns(
    ROUNDS,
    run,
    () => timeNode(world),
    () => timeCli(world, ['land', id]),
  );
  const mode = confined ? 'confined' : 'sandbox off';
  yield row(`\`run --wait\` on a small repository, ${mode}`, ran, unit, 'U', 50);
  yield row(`\`land\` on a base that has not moved, ${mode}`, landed, unit, 'U', 8);
}

export const tasks: Group = async function* () {
  if (!skipped('confined tasks', whyNoSandbox())) yield* runAndLand(true);
  yield* runAndLand(false);
};
