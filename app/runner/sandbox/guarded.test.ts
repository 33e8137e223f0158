import { tmpdir } from 'node:os';
import { expect, test } from 'vitest';
import { runGuarded } from './guarded.ts';

test.skipIf(process.platform === 'win32')(
  'a program that ends at once loses none of its output',
  async () => {
    const run = async () => {
      let output = '';
      const onOutput = (chunk) => {
        output += chunk;
      };
      const argv = ['sh', '-c', 'echo out; echo err > /dev/stderr; exit 7'];
      return `${await runGuarded(argv, { cwd: tmpdir(), env: process.env, onOutput })} ${output}`;
    };
    const seen = new Set();
    for (let batch = 0; batch < 50; batch++)
      for (const end of await Promise.all([run(), run(), run()])) seen.add(end);
    expect([...seen]).toEqual(['7 out\nerr\n']);
  },
);
