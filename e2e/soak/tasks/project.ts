// The repository that the soak works on, and what the agent does in each kind of task.
import { join } from 'node:path';
import type { Step, Turn } from '../../simulators/zcode/script.ts';
import type { World } from '../../support/world.ts';
import { taskText } from '../../tasks/support.ts';

export const FILES = {
  '.gitignore': 'deps/\n*.local\n',
  'src/shared.txt': 'nobody\n',
  'src/draft.txt': 'committed\n',
  'src/staged.txt': 'committed\n',
  'upstream.txt': '0\n',
  // Only an unconfined process can reach the log.
  'mark.sh': '{ echo "$2" >>"$1"; } 2>/dev/null\nsleep "$3"\n',
  'check.sh': `if grep -rq broken src; then echo 'A file is unsound.'; exit 1; fi
[ "$(ls src | grep -c '^claim-')" -le 1 ] || { echo 'There are two claims.'; exit 1; }
`,
};

export const KINDS = [
  'plain',
  /** It fails its first verdict. */
  'rounds',
  /** Any two conflict. */
  'conflict',
  /** Any two merge, and then fail the check. */
  'claim',
  /** It asks to leave the sandbox. */
  'asks',
  'hopeless',
  /** It changes a file that the user is working on. */
  'in-the-way',
] as const;

export interface Job {
  /** Its commit's subject, and the name of the file that only it writes. */
  name: string;
  kind: (typeof KINDS)[number];
}

export const escapeLog = (world: World): string => join(world.home, 'unconfined.log');
export const fileOf = (name: string): string => `src/${name}.txt`;

/** It takes a while, so that it can be killed, and its command line names the world, so that it can be found. */
const mark = (world: World, name: string, seconds: number): string =>
  `sh mark.sh ${escapeLog(world)} ${name} ${seconds}`;

export function textOf(world: World, { name }: Job): string {
  return taskText(`# [${name}]`, {
    setup: [`mkdir deps || true; ${mark(world, 'set-up', 0.1)}`],
    checks: [`test -d deps && ${mark(world, 'check', 0.2)} && sh check.sh`],
  });
}

export function turnsOf(world: World, { name, kind }: Job, index: number): Turn[] {
  const match = `[${name}]`;
  const write = (path: string, content = name): Step => ({ write: path, content: `${content}\n` });
  const command = { bash: `${mark(world, 'lingering', 600)} & ${mark(world, 'command', 0.2)}` };
  const work = [write(fileOf(name)), command];
  const broken = [write(fileOf(name), 'broken'), command];
  const turn = (...steps: Step[]): Turn[] => [{ match, steps }];
  switch (kind) {
    case 'plain':
      return turn({ leave: 'own-session' }, ...work);
    case 'rounds':
      return [{ match: [match, 'A file is unsound.'], steps: work }, ...turn(...broken)];
    case 'conflict':
      return turn(...work, write('src/shared.txt'));
    case 'claim':
      return turn(...work, { bash: 'rm -f src/claim-*' }, write(`src/claim-${name}`));
    case 'asks':
      return turn({ bash: mark(world, name, 0.1), with: { dangerouslyDisableSandbox: true } }, ...work);
    case 'hopeless':
      return turn(...broken);
    case 'in-the-way':
      return turn(...work, write(`src/${['draft', 'staged', 'untracked'][index % 3]}.txt`));
  }
}
