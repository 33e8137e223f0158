import type { Script } from '../simulators/zcode/script.ts';

export const FILES = {
  'package.json': '{ "name": "ledger", "type": "module", "scripts": { "test": "node --test" } }\n',
  'src/report.js': `import { table } from './table.js';

export function report(rows) {
  return table(rows);
}
`,
  'src/table.js': "export const table = (rows) => rows.map(Object.values).join('\\n');\n",
};

export const taskText = (title: string): string =>
  `---\nscope: ["src/**", "test/**"]\nchecks:\n  - npm test\n---\n# ${title}\n`;

const REPORT_TEST = `import assert from 'node:assert';
import test from 'node:test';
import { report } from '../src/report.js';

test('prints JSON', () => {
  const rows = [{ id: 1 }];
  const text = report(rows, { json: true });
  assert.deepEqual(JSON.parse(text), rows);
});
`;

export const ENGLISH = {
  finished: { title: 'Add a --json flag to report' },
  asking: {
    title: 'Export invoices as CSV',
  },
  working: {
    title: 'Paginate the invoice list',
    todo: 'Cover the last page',
    reply: 'The cursor is now in the query string. Next I am checking that an empty last page works.',
  },
};

export const CHINESE = {
  finished: { title: '给 report 加上 --json 参数' },
  asking: { title: '导出发票为 CSV' },
  working: {
    title: '给发票列表加上分页',
    todo: '补上最后一页的测试',
    reply: '游标已经放进查询参数了。接下来跑一遍测试，确认最后一页为空时也能正常显示。',
  },
};

/** What the agent does. A task's title picks its turn. */
export function scriptOf({ finished, asking, working }: typeof CHINESE): Script {
  const todo = (content: string, status: 'completed' | 'in_progress' | 'pending') => ({ content, status });
  return {
    turns: [
      {
        match: finished.title,
        steps: [
          { read: 'src/report.js' },
          {
            edit: 'src/report.js',
            old: '(rows) {',
            new: '(rows, { json } = {}) {\n  if (json) return JSON.stringify(rows);',
          },
          { write: 'test/report.test.js', content: REPORT_TEST },
          { bash: 'npm test' },
          // Long enough for the clocks in the pictures to show more than a second.
          { waitMs: 20_000 },
          { say: '`report` now takes **json**, and the tests pass.' },
        ],
      },
      {
        match: asking.title,
        steps: [{ bash: 'docker compose up -d db', with: { dangerouslyDisableSandbox: true }, inert: true }],
      },
      {
        match: working.title,
        steps: [
          {
            todos: [
              todo('Read', 'completed'),
              todo('Write', 'completed'),
              todo(working.todo, 'in_progress'),
              todo('Docs', 'pending'),
            ],
          },
          { say: working.reply },
          { hold: 'photographed' },
        ],
      },
    ],
  };
}
