import { cpus, loadavg, totalmem } from 'node:os';
import { claude } from './claude.ts';
import { commands, packaged } from './commands.ts';
import { desktop } from './desktop.ts';
import { longLog, longMessage, manySessions } from './growth/sessions.ts';
import { largeDiff, largeRepository, longOutput, manyTasks } from './growth/tasks.ts';
import { history } from './history.ts';
import { latency } from './latency.ts';
import { closeWorlds, type Group, skips } from './measure.ts';
import { panel } from './panel.ts';
import { sandbox } from './sandbox.ts';
import { streaming } from './streaming.ts';
import { HEADER, isMet, lineOf } from './table.ts';
import { tasks } from './tasks.ts';
import { trees } from './trees.ts';

/** What runs when no group is named. */
const GOALS = {
  claude,
  tasks,
  sandbox,
  commands,
  packaged,
  latency,
  trees,
  history,
  streaming,
  desktop,
  panel,
};
const GROWTH = {
  'many-tasks': manyTasks,
  'large-repository': largeRepository,
  'large-diff': largeDiff,
  'long-output': longOutput,
  'many-sessions': manySessions,
  'long-log': longLog,
  'long-message': longMessage,
};
const GROUPS: Record<string, Group> = { ...GOALS, ...GROWTH };
const SETS = { goals: Object.keys(GOALS), growth: Object.keys(GROWTH) };

/** The table goes to stdout, and progress to stderr. Exits 1 if a group could not be measured, but not for a miss. */
export async function runBench(args: string[]): Promise<number> {
  const json = args.includes('--json');
  const named = args.filter((arg) => arg !== '--json').flatMap((name) => SETS[name] ?? name);
  if (named.some((name) => !Object.hasOwn(GROUPS, name))) {
    const sets = Object.entries(SETS).map(([set, groups]) => `  ${set}: ${groups.join(' ')}`);
    console.error(['Usage: npm run bench -- [--json] [set or group…]', ...sets].join('\n'));
    return 1;
  }
  const machine = `${cpus().length} × ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GiB, ${process.platform}, Node ${process.version}, load ${loadavg()[0].toFixed(1)} at the start`;
  const [rows, failed] = [[], []];
  for (const group of named.length > 0 ? named : SETS.goals) {
    console.error(`${group}…`);
    try {
      for await (const row of GROUPS[group]()) {
        rows.push({ group, ...row, met: isMet(row) });
        console.error(`  ${lineOf(row)}`);
      }
    } catch (error) {
      failed.push(group);
      console.error(error);
    } finally {
      await closeWorlds();
    }
  }
  const judged = rows.filter(({ met }) => met !== null);
  const notes = [
    `${judged.filter(({ met }) => met).length} of ${judged.length} goals met in ${Math.round(process.uptime())} s on ${machine}.`,
    ...new Set(skips.map((skip) => `Skipped ${skip}.`)),
    ...failed.map((group) => `The group ${group} failed.`),
  ];
  const table = ['', HEADER, ...rows.map(lineOf), '', ...notes].join('\n');
  console.log(json ? JSON.stringify({ machine, rows, skips, failed }) : table);
  return failed.length > 0 ? 1 : 0;
}
