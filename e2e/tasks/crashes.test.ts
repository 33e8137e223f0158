import { execFileSync } from 'node:child_process';
import { chmodSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { isAlive } from '../support/processes.ts';
import { seeded } from '../support/seeded.ts';
import { until } from '../support/until.ts';
import type { World } from '../support/world.ts';
import { git, isGone, subjects, taskText, taskWorld } from './support.ts';

const SEED = Number(process.env.CRASH_SEED ?? 1);
/** The most git commands that lie between two kills. 1 kills at every one. */
const STRIDE = Number(process.env.CRASH_STRIDE ?? 8);

/** A `git` that stops at the nth call, or at the one that moves the base, until the test has killed the host. */
class Trap {
  readonly #world: World;
  readonly #folder: string;

  constructor(world: World) {
    this.#world = world;
    this.#folder = join(world.tmp, 'trap');
    const real = execFileSync('sh', ['-c', 'command -v git'], { encoding: 'utf8' }).trim();
    const script = `#!/bin/sh
T='${this.#folder}'
if [ -e "$T/at" ] && [ -d '${world.dataDir}/runs' ]; then
  echo >> "$T/calls"
  case "$*" in *--ff-only*) at=0 ;; *) at=$(cat "$T/at") ;; esac
  if [ "$(wc -l < "$T/calls")" -ge "\${at:-999}" ] && mkdir "$T/taken" 2>/dev/null; then
    echo "$$ $*" > "$T/hit"
    until [ -s "$T/then" ]; do sleep 0.02; done
    [ "$(cat "$T/then")" = run ] || exit 1
  fi
fi
exec '${real}' "$@"
`;
    chmodSync(world.write(join(world.binFolder, 'git'), script), 0o755);
  }

  /** Runs a command. Gives the git command at which it and the host were killed, or null if it ended first. */
  async spring(at: number, args: string[], input: string | undefined, survives: (hit: string) => boolean) {
    const world = this.#world;
    world.write(join(this.#folder, 'at'), String(at));
    const command = world.start(args, { input });
    let hasEnded = false;
    void command.done.then(() => (hasEnded = true));
    await until(() => hasEnded || world.read(join(this.#folder, 'hit')));
    const hit = world.read(join(this.#folder, 'hit'));
    if (hit) {
      command.kill('SIGKILL');
      await command.done;
      await world.killHost();
      world.write(join(this.#folder, 'then'), survives(hit) ? 'run' : 'die');
      await until(() => !isAlive(Number.parseInt(hit, 10)));
    } else expect((await command.done).code, command.stdout + command.stderr).toBe(0);
    rmSync(this.#folder, { recursive: true, maxRetries: 5 });
    return hit;
  }
}

test('killed at any step, a task is stale and goes on; the base is untouched or landed once, and no work is lost', {
  timeout: 600_000,
}, async () => {
  const draw = seeded(SEED);
  const random = (below: number): number => Math.floor(draw() * below);
  const world = await taskWorld();
  // A command is reviewed at once. An edit whose review a kill had cut off would wait for a person.
  world.zcode.steps({ bash: 'echo 42 > src/a.txt' });
  const trap = new Trap(world);
  chmodSync(world.write(join(world.repo, '.git/hooks/pre-commit'), '#!/bin/sh\ntrue\n'), 0o755);
  const input = taskText('Go', {
    setup: ['git version; mkdir -p deps'],
    checks: ['git version; test -d deps', 'sh test.sh'],
  });
  world.write(join(world.repo, 'README.md'), 'staged');
  git(world, 'add', 'README.md');
  world.write(join(world.repo, 'README.md'), 'staged, then edited');
  world.write(join(world.repo, 'notes'), 'untracked');
  const uncommitted = () => [
    git(world, 'status', '--short'),
    git(world, 'show', ':README.md'),
    ...['README.md', 'notes'].map((path) => world.read(join(world.repo, path))),
  ];
  const mine = uncommitted();
  const idOf = () => readdirSync(join(world.dataDir, 'runs'))[0] ?? '';
  const stepNow = () => world.events(idOf(), 'executor.task').findLast(({ step }) => step).step.name;
  const killedAt = new Set<string>();
  let moves = 0;

  /** Each try gets a little further into its step than the one before. */
  async function survive(first: string[], again: () => string[], text?: string): Promise<void> {
    const history = subjects(world);
    let [at, step] = [1, ''];
    for (let args = first; ; args = again()) {
      // The move of the base is cut off once, and then outlives the host.
      const hit = await trap.spring(at, args, text, (line) =>
        line.includes('--ff-only') ? moves++ > 0 : random(2) === 0,
      );
      if (!hit) return;
      at = (stepNow() === step ? at : 0) + 1 + random(STRIDE);
      step = stepNow();
      const where = `seed ${SEED}, step ${step}, git ${hit}`;
      expect([where, uncommitted(), subjects(world)]).toEqual([
        where,
        mine,
        moves > 1 ? ['Go', ...history] : history,
      ]);
      if (step === 'ready') return;
      if (step === 'failed') continue;
      killedAt.add(step);
      const [row] = (await world.json(['list'])).sessions;
      expect([where, row.phase]).toEqual([where, 'stale']);
      if (step === 'check' || step === 'land')
        expect([where, world.read(join(row.cwd, 'src/a.txt'))]).toEqual([
          where,
          expect.stringMatching(/^42/),
        ]);
    }
  }
  const resume = () =>
    stepNow() === 'failed' ? ['rework', idOf(), '--wait'] : ['send', idOf(), '--resume', '--wait'];

  await survive(['run', '-', '--wait'], resume, input);
  const id = idOf();
  const commitAlone = (path: string, content: string) => {
    world.write(join(world.repo, path), content);
    git(world, 'commit', '-qm', 'Other work', '--', path);
  };
  commitAlone('src/a.txt', '41\nand more\n');
  expect((await world.run(['land', id])).code).toBe(4);
  world.zcode.steps({ bash: 'printf "42\\nand more\\n" > src/a.txt' });
  await survive(resume(), resume);
  commitAlone('.gitignore', 'deps/\nout/\n');
  await survive(['land', id], () => ['land', id]);

  const { taskState, cwd, taskDetail } = await world.json(['status', id]);
  expect([...killedAt].sort()).toEqual(['check', 'clone', 'land', 'merge', 'set-up', 'work']);
  expect([taskState, taskDetail.commit, moves, isGone(cwd)]).toEqual([
    'landed',
    git(world, 'rev-parse', 'main'),
    2,
    true,
  ]);
  expect([subjects(world), world.read(join(world.repo, 'src/a.txt')), uncommitted()]).toEqual([
    ['Go', 'Other work', 'Other work', 'Start'],
    '42\nand more\n',
    mine,
  ]);
  expect(world.read(join(world.dataDir, 'host.log'))).toBe(null);
});

test('a waiting run goes on after a crash; after a quit or the death of ZCode the task waits to be resumed', async () => {
  const world = await taskWorld();
  const [reached, go] = [join(world.tmp, 'reached'), join(world.tmp, 'go')];
  world.zcode.script({
    turns: [{ times: 1, steps: [{ die: 1 }] }, { steps: [{ write: 'src/a.txt', content: '42\n' }] }],
  });
  const input = taskText('Go', { setup: [`echo >> ${reached}; until [ -e ${go} ]; do sleep 0.05; done`] });
  const setUpRun = (count: number) => until(() => world.read(reached)?.length === count);

  const run = world.start(['run', '-', '--wait', '--json'], { input });
  await setUpRun(1);
  await world.killHost();
  await setUpRun(2);
  await world.json(['quit', '--force']);
  const { code, json } = await run.done;
  expect([code, json]).toMatchObject([
    4,
    { kind: 'runner-gone', taskState: 'setting-up', reason: expect.stringContaining('quit') },
  ]);
  expect([
    (await world.run(['follow', json.id])).code,
    (await world.run(['rework', json.id])).code,
    world.read(reached),
  ]).toEqual([4, 2, '\n\n']);

  world.write(go, '');
  expect((await world.run(['send', json.id, '--resume', '--wait', '--json'])).json).toMatchObject({
    kind: 'runner-gone',
    taskState: 'working',
  });
  expect(await world.json(['send', json.id, '--resume', '--wait'])).toMatchObject({
    taskState: 'ready',
    rounds: 1,
  });
});
