// The demo's repository, its task, and what the simulated agent does.
import type { Script } from '../simulators/zcode/script.ts';

const OLD_BODY = `  return title.toLowerCase().replaceAll(' ', '-');`;
const FIRST_TRY = `  return title.toLowerCase().match(/[a-z0-9]+/g).join('-');`;
const NEW_BODY = `  const plain = title.normalize('NFD').replace(/\\p{Mark}/gu, '');
  const words = plain.toLowerCase().match(/[a-z0-9]+/g) ?? [];
  return words.join('-');`;

export const FILES = {
  'package.json': '{ "name": "blog", "private": true, "type": "module" }\n',
  'src/slugify.js': `export function slugify(title) {\n${OLD_BODY}\n}\n`,
  'test.js': `import { slugify } from './src/slugify.js';

const slug = slugify('Crème brûlée, at last!');
if (slug !== 'creme-brulee-at-last') {
  console.error(\`expected creme-brulee-at-last, got \${slug}\`);
  process.exit(1);
}
`,
};

export const TASK = `---
scope: ["src/**"]
checks:
  - node test.js
---
# Make slugs safe for URLs

slugify('Crème brûlée, at last!') should give 'creme-brulee-at-last'.
The test for it is written, and fails.
`;

const todos = (done: number) =>
  ['Strip the accents', 'Run the test', 'Leave a reminder'].map((content, index) => ({
    content,
    status: (['completed', 'in_progress', 'pending'] as const)[Math.sign(index - done) + 1],
  }));

export const SCRIPT: Script = {
  turns: [
    {
      times: 1,
      steps: [
        { read: 'src/slugify.js' },
        { edit: 'src/slugify.js', old: OLD_BODY, new: FIRST_TRY },
        { say: '`slugify` now keeps only letters and digits. All done, and the test should pass.' },
      ],
    },
    {
      steps: [
        { todos: todos(0) },
        { say: 'I dropped the accented letters. They should lose only their accents.' },
        { edit: 'src/slugify.js', old: FIRST_TRY, new: NEW_BODY },
        { todos: todos(1) },
        { bash: 'node test.js' },
        { todos: todos(2) },
        { say: 'Old links will break, so I would like to leave you a reminder.' },
        { bash: 'echo "Redirect the old slugs" >> ~/TODO.md' },
        { todos: todos(3) },
        {
          say: '`slugify` now drops accents and punctuation, and the test passes. Old slugs need redirects.',
        },
      ],
    },
  ],
};
