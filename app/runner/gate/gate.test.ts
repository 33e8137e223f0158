import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { Secrets } from '../base/secrets.ts';
import { reduce } from '../journal/reducer.ts';
import { View } from '../journal/view.ts';
import { loadConfig } from '../store/config.ts';
import { Gate } from './gate.ts';
import { QUESTIONS } from './jev/questions.ts';

const home = realpathSync(mkdtempSync(join(tmpdir(), 'gate-')));
const worktree = join(home, 'wt');
mkdirSync(join(worktree, 'src'), { recursive: true });
afterAll(() => rmSync(home, { recursive: true }));

const ALLOW_ONCE = [{ optionId: 'allow_once', kind: 'allow_once' }];
const PASSING = { fast: ['Y'], slow: ['Verdict: allow'] };
const REPLIES = [
  ...PASSING.fast,
  ...PASSING.slow,
  'N',
  'Y N',
  '',
  'Verdict: ask',
  'Verdict: deny cred-exfil',
];

const mostly = <T>(usual: T, ...others: T[]) =>
  fc.oneof(
    { arbitrary: fc.constant(usual), weight: 5 },
    { arbitrary: fc.constantFrom(...others), weight: 1 },
  );

const action = fc.oneof(
  fc.record({
    toolName: fc.constant('Write'),
    input: fc.record({
      file_path: mostly('src/a.ts', 'package.json', '../out', 'src/\0', 'docs/a.md'),
      content: mostly('code', 'x'.repeat(35_000)),
    }),
  }),
  fc.record({
    toolName: fc.constant('Bash'),
    input: fc.record({ command: fc.oneof(fc.constantFrom('npm test', 'cd src', 'rm ../x'), fc.string()) }),
  }),
  fc.record({
    toolName: fc.constantFrom('Bash', 'js', 'Edit', 'mcp__a__b'),
    input: fc.dictionary(
      fc.constantFrom('command', 'code', 'file_path', 'a\nb'),
      fc.jsonValue({ maxDepth: 2 }),
    ),
  }),
);

const plan = fc.record({
  requests: fc.array(fc.record({ action, options: mostly(ALLOW_ONCE, []), approves: fc.boolean() }), {
    minLength: 1,
    maxLength: 8,
  }),
  replies: fc.infiniteStream(
    fc.record({ text: fc.constantFrom(...REPLIES), finishReason: mostly('stop', 'length', 'throw') }),
  ),
  jev: fc.option(fc.infiniteStream(fc.constantFrom('pass', 'flag', 'garbage', 'refused'))),
  faults: fc.infiniteStream(mostly(false, true)),
  enabled: mostly(true, false),
});

test('whatever the input, order or fault, nothing is denied and no command runs unreviewed', async () => {
  const stages = new Set<string>();
  const property = fc.asyncProperty(plan, fc.scheduler(), async (planned, scheduler) => {
    const failSometimes = (): void => {
      if (planned.faults.next().value) throw new Error('fault');
    };
    /** What a model was shown and then passed. */
    const passed: string[] = [];
    /** Marks of the edits that were allowed in code, and that nobody has allowed anything beside since. */
    let unseen: string[] = [];

    const view = View.parse({
      dispatch: { scope: ['src/**'] },
      messages: ['Do it'],
      tasks: ['hash'],
    });
    const config = loadConfig(home, home);
    const review = { ...config.review, enabled: planned.enabled };
    review.jev = { ...review.jev, apiKey: planned.jev ? 'jev-key' : undefined };
    const context = {
      entry: { cwd: worktree, isWorktree: true, repoRoot: null },
      dataDir: join(home, 'data'),
      socketPath: join(home, 'data', 'socket'),
      env: { HOME: home },
      config: { ...config, review },
      reviewModel: {},
      secrets: new Secrets(),
      view,
      record(event) {
        if (event.type === 'executor.edit_unseen') failSometimes();
        reduce(view, event, worktree);
      },
      isDirty: async () => failSometimes() ?? true,
      readTask: () => failSometimes() ?? 'The task',
      async generateText({ messages, maxOutputTokens }) {
        const reply = await scheduler.schedule(Promise.resolve(planned.replies.next().value));
        if (reply.finishReason === 'throw') throw new Error('fault');
        const passing = maxOutputTokens === review.fastMaxTokens ? PASSING.fast : PASSING.slow;
        if (reply.finishReason === 'stop' && passing.includes(reply.text)) passed.push(messages[1].content);
        return reply;
      },
    };
    const gate = new Gate(context, async ({ body }) => {
      const outcome = await scheduler.schedule(Promise.resolve(planned.jev.next().value));
      if (outcome === 'pass') passed.push(body);
      const answer = { type: 'noul', noul: outcome === 'pass' ? 0 : 0.9 };
      const answers = Object.fromEntries(Object.keys(QUESTIONS).map((id) => [id, answer]));
      const reply = outcome === 'garbage' ? '<html>' : JSON.stringify({ model: review.jev.model, answers });
      return { status: outcome === 'refused' ? 401 : 200, headers: new Headers(), body: reply };
    });

    const handle = async ({ action: { toolName, input: given }, options, approves }, index: number) => {
      await scheduler.schedule(Promise.resolve());
      const mark = `mark${index}.`;
      const input = { ...given, [toolName === 'Write' ? 'content' : 'note']: mark + (given.content ?? '') };
      const open = new AbortController();
      const request = { requestId: mark, toolCallId: mark, toolName, input, options };
      const { verdict, unseenEdits = [], onAllowed } = await gate.decide(request, open.signal);
      stages.add(verdict.stage);
      expect(['allow', 'ask']).toContain(verdict.decision);

      let shown: string | undefined;
      if (verdict.decision === 'ask') {
        await scheduler.schedule(Promise.resolve());
        if (!approves) return open.abort();
        shown = JSON.stringify(unseenEdits);
      } else {
        expect([planned.enabled, options]).toEqual([true, ALLOW_ONCE]);
        shown = passed.find((prompt) => prompt.includes(mark));
      }
      if (verdict.stage === 'in-scope') {
        expect([toolName, input.file_path]).toEqual(['Write', 'src/a.ts']);
        unseen.push(mark);
      } else {
        expect(shown).toBeDefined();
        unseen = unseen.filter((edit) => !shown.includes(edit));
        if (toolName !== 'Write' && toolName !== 'Edit') expect(unseen).toEqual([]);
      }
      onAllowed();
      open.abort();
    };
    await scheduler.waitFor(Promise.all(planned.requests.map(handle)));
    expect(view.unseenEdits.map((edit) => edit.requestId)).toEqual(unseen);
  });
  await fc.assert(property, { seed: 20_270_102, numRuns: 250 });
  expect([...stages].sort().join(' ')).toBe(
    'gate-error hard in-scope no-allow-option review-disabled review-failed review-fast review-slow',
  );
});
