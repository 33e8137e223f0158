import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeFile } from '../support/files.ts';
import type { World } from '../support/world.ts';
import { benchWorld, runProcess } from './measure.ts';

const MB = 2 ** 20;

/** Adds finished sessions like `modelId`'s, each with a run folder. The host must not be running. */
function addSessions(world: World, modelId: string, count: number): void {
  const registry = join(world.dataDir, 'sessions.json');
  const { sessions } = JSON.parse(world.read(registry));
  const files = ['events.jsonl', 'view.json', 'last.json'].map((name) => [
    name,
    world.read(join(world.dataDir, 'runs', modelId, name)),
  ]);
  for (let n = 0; n < count; n++) {
    const id = `x_${n.toString(16).padStart(8, '0')}`;
    sessions[id] = {
      ...sessions[modelId],
      id,
      title: `Task ${n}`,
      repoRoot: `${world.repo}-${n % 7}`,
      lastEndedAt: new Date(n * 60_000).toISOString(),
    };
    for (const [name, text] of files) writeFile(join(world.dataDir, 'runs', id, name), text);
  }
  writeFile(registry, { sessions });
}

/** Appends tool calls and messages, with no telemetry to skip: the hardest log of its size. The host must not be running. */
function growLog(world: World, id: string, megabytes: number): void {
  const log = join(world.dataDir, 'runs', id, 'events.jsonl');
  for (let size = 0, n = 0; size < megabytes * MB; ) {
    const events = Array.from({ length: 200 }, () => {
      const toolCallId = `call_${++n}`;
      return [
        {
          type: 'model.streaming',
          payload: {
            kind: 'text_delta',
            assistantMessageId: `msg_${n}`,
            delta: `Step ${n} is next. `.repeat(8),
          },
        },
        {
          type: 'model.streaming',
          payload: {
            kind: 'tool_call',
            toolCallId,
            toolName: 'Bash',
            input: { command: `npm test -- case-${n}` },
          },
        },
        {
          type: 'executor.gate',
          stage: 'review-fast',
          decision: 'allow',
          reason: 'routine',
          toolCallId,
          permissionId: `req_${n}`,
        },
        {
          type: 'tool.updated',
          payload: {
            kind: 'result',
            toolCallId,
            result: { success: true, content: 'ok 1 - passes\n'.repeat(100) },
          },
        },
      ];
    });
    const text = events
      .flat()
      .map((event) => `${JSON.stringify(event)}\n`)
      .join('');
    appendFileSync(log, text);
    size += text.length;
  }
}

const pathOf = (n: number): string => `lib/part-${n % 250}/file-${n}.ts`;

/** Adds the files in one commit to a checkout's branch, then commits that each change one, with a tag in every 20. */
export function growRepository(world: World, { files, commits }, checkout = world.repo): void {
  const branch = world.git(['symbolic-ref', 'HEAD'], checkout).trim();
  const commit = `commit ${branch}\ncommitter Test <test@example.invalid> now\ndata 5\nGrow\n`;
  const file = (n: number, value: number): string =>
    `M 644 inline ${pathOf(n)}\ndata <<END\nexport const value = ${value};\nEND\n`;
  const tag = (n: number): string => (n % 20 === 0 ? `reset refs/tags/v${n}\nfrom ${branch}\n` : '');
  const input = [
    `${commit}from ${branch}^0\n`,
    ...Array.from({ length: files }, (_, n) => file(n, n % 100)),
    ...Array.from({ length: commits }, (_, n) => commit + file(n % files, -n) + tag(n)),
  ].join('');
  runProcess(['git', 'fast-import', '--quiet', '--date-format=now'], {
    cwd: checkout,
    env: world.env,
    input,
  });
  world.git(['reset', '-q', '--hard'], checkout);
}

export function changeFiles(world: World, files: number, mark = '', checkout = world.worktree): void {
  for (let n = 0; n < files; n++)
    world.write(join(checkout, pathOf(n)), `export const changed${mark} = ${n};\n`);
}

export async function worldWithHistory(
  sessions: number,
  logMb: number,
): Promise<{ world: World; id: string }> {
  const world = await benchWorld();
  const id = await world.newSession();
  await world.json(['send', id, 'go', '--wait']);
  await world.json(['quit']);
  addSessions(world, id, sessions - 1);
  growLog(world, id, logMb);
  // A host that had written this log would have kept its checkpoint up to date.
  await world.json(['status', id]);
  await world.json(['quit']);
  return { world, id };
}
