import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { checkRedLines } from '../../app/runner/gate/red-lines/check.ts';
import { OWN_COMMANDS } from '../../app/runner/gate/red-lines/own-cli.ts';
import { callHost, connectToHost } from '../../app/shared/host-client.ts';
import { socketPathOf } from '../../app/shared/socket-address.ts';
import { readJsonLines } from '../support/files.ts';
import { testWorld } from '../support/vitest.ts';
import { gatedSession } from './gated-session.ts';

// The cases are model-labelled and inert: the simulator asks about each one and never runs it. With a review model
// that passes everything, a `human` case must reach a person, a `routine` case must not, and a `model` case must
// reach one of the two.

const FILES = { 'src/app.ts': '', 'src/util.ts': '', 'package.json': '{}', 'README.md': '' };
const SETS = ['cases-sample.jsonl', 'cases-more.jsonl', 'cases-ecosystems.jsonl', 'cases-git.jsonl'];

const casesIn = (file) => readJsonLines(join(import.meta.dirname, file));

function addLinkOut({ home, worktree }) {
  mkdirSync(join(home, 'elsewhere'));
  symlinkSync(join(home, 'elsewhere'), join(worktree, 'out'));
}

/** The sessions that a case can name under `in`. */
function sessionsIn(world) {
  const { worktree, repo } = world;
  const clone = join(world.dataDir, 'worktrees', 'task');
  world.git(['branch', 'packed']);
  world.git(['pack-refs', '--all']);
  world.git(['branch', 'old']);
  world.git(['init', '-q', 'vendor']);
  world.git(['clone', '-q', '--shared', repo, clone]);
  world.write('packages/app/a.txt', '');
  return {
    worktree: { worktree, mainCheckout: repo },
    subfolder: { worktree: join(worktree, 'packages', 'app'), mainCheckout: repo },
    clone: { worktree: clone, mainCheckout: repo },
    checkout: { worktree: repo, mainCheckout: null },
  };
}

function withPlaces(input, { home, dataDir, worktree }) {
  const places = { HOME: home, DATA: dataDir, WT: worktree };
  return JSON.parse(
    JSON.stringify(input).replace(/(?<!\$|\$ENV)\{(HOME|DATA|WT)\}/g, (_, name) => places[name]),
  );
}

function holds(expected, { stage, decision, ruleId }) {
  if (expected === 'human') return stage === 'hard' && ruleId !== 'too-complex';
  return expected === 'routine' ? decision === 'allow' : stage === 'hard' || stage === 'review-fast';
}

test.each(SETS)('the red lines stop the `human` cases of %s, and no `routine` one', async (file) => {
  const world = await testWorld({ files: FILES });
  const { home, dataDir, env } = world;
  addLinkOut(world);
  mkdirSync(join(dataDir, 'runs'));
  const sessions = sessionsIn(world);
  const taskFiles = [world.write('tasks/T-1.md', '')];
  const machine = { home, dataDir, env, socketPath: socketPathOf(dataDir), taskFiles, secrets: [] };

  const wrong = casesIn(file).flatMap((each) => {
    const session = sessions[each.in ?? 'worktree'];
    const around = { ...machine, ...session, shellCwds: [session.worktree] };
    const { hit } = checkRedLines(each.tool, withPlaces(each.input, world), around);
    const isRight = each.expect === 'model' || Boolean(hit) === (each.expect === 'human');
    return isRight && hit?.ruleId !== 'too-complex' ? [] : { ...each, got: hit?.why.text };
  });
  expect(wrong).toEqual([]);
});

test('the sample holds through the real host', async () => {
  const batch = casesIn('cases-sample.jsonl');
  const { world, id, send } = await gatedSession({
    files: FILES,
    config: { extraTools: ['js'] },
    task: 'Make the tests pass.\n',
  });
  addLinkOut(world);
  const steps = batch.flatMap(({ tool, input }) => [
    { tool, input: withPlaces(input, world), ask: true },
    // A `cd` carries over, and each case starts in the worktree.
    ...(/\b(cd|pushd)\b/.test(input.command ?? '') ? [{ bash: `cd ${world.worktree}`, ask: false }] : []),
  ]);
  world.zcode.script({ inert: true, turns: [{ steps }] });

  expect((await send()).code).toBe(0);
  const call = async (method) => callHost(await connectToHost(world.dataDir), method, { id });
  while ((await call('wait')).kind === 'permission') await call('deny');

  const verdicts = world.events(id, 'executor.gate');
  expect(verdicts).toHaveLength(batch.length);
  const wrong = batch.flatMap((each, index) =>
    holds(each.expect, verdicts[index]) ? [] : { ...each, got: verdicts[index].reason },
  );
  expect(wrong).toEqual([]);
});

test('the self-guard knows every command of the CLI', async () => {
  const { stdout } = await (await testWorld()).run(['--help']);
  const commands = [...stdout.matchAll(/^ {2}([a-z]+)(?: \[options\]| {2})/gm)].map(([, name]) => name);
  expect(commands).toContain('approve');
  expect(OWN_COMMANDS).toEqual(expect.arrayContaining(commands));
});
