import { cpus, totalmem } from 'node:os';
import { commands } from './commands.ts';
import { desktop } from './desktop.ts';
import { gate } from './gate.ts';
import { growth } from './growth.ts';
import { history } from './history.ts';
import { latency } from './latency.ts';
import { closeWorlds, type Group, type Row } from './measure.ts';
import { panel } from './panel.ts';
import { sandbox } from './sandbox.ts';
import { streaming } from './streaming.ts';

const GROUPS: Record<string, Group> = {
  commands,
  latency,
  gate,
  sandbox,
  history,
  streaming,
  desktop,
  panel,
  growth,
};

const isMet = ({ ratio, goal }: Row): boolean | null => (goal === null ? null : ratio <= goal);

function format(row: Row): string {
  const number = (value: number): string =>
    value.toFixed(value < 100 && row.unit === 'ms' ? 1 : 0).padStart(7);
  const verdict = row.goal === null ? '' : `goal ≤ ${row.goal}${isMet(row) ? '' : '  MISSED'}`;
  const against = `${number(row.floor)} (${row.floorIs})`;
  return `  ${row.work.padEnd(56)}${number(row.value)} ${row.unit.padEnd(5)} /${against.padEnd(26)}= ${row.ratio.toFixed(2).padStart(5)}  ${verdict}`;
}

export async function runBench(args: string[]): Promise<number> {
  const json = args.includes('--json');
  const named = args.filter((arg) => arg !== '--json');
  if (named.some((name) => !(name in GROUPS))) {
    console.error(`Usage: npm run bench -- [--json] [${Object.keys(GROUPS).join(' ')}]`);
    return 1;
  }
  const machine = `${cpus().length} × ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GiB, ${process.platform}, Node ${process.version}`;
  const print = json ? console.error : console.log;
  const rows = [];
  print(`${machine}. U is one \`node -e 0\`.`);
  for (const group of named.length > 0 ? named : Object.keys(GROUPS)) {
    print(`\n${group}`);
    try {
      for await (const row of GROUPS[group]()) {
        rows.push({ group, ...row, met: isMet(row) });
        print(format(row));
      }
    } finally {
      await closeWorlds();
    }
  }
  const judged = rows.filter(({ met }) => met !== null);
  print(`\n${judged.filter(({ met }) => met).length} of ${judged.length} goals met.`);
  if (json) console.log(JSON.stringify({ machine, rows }));
  return 0;
}
