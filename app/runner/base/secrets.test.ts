import { expect, test } from 'vitest';
import { Secrets } from './secrets.ts';

function knowing(...values: string[]) {
  const secrets = new Secrets();
  secrets.add(...values);
  return secrets;
}

test('a secret goes from every string and key, however JSON spells it', () => {
  const secret = 'k3y"with\\marks';
  expect(knowing(secret).scrubData({ list: [`a ${secret} b`], [secret]: 1, none: null })).toEqual({
    list: ['a <redacted> b'],
    '<redacted>': 1,
    none: null,
  });
});

test('one secret inside another leaves nothing behind', () => {
  expect(knowing('1f6c0a52', '1f6c0a52.Q7w2Zx').scrub('1f6c0a52.Q7w2Zx')).toBe('<redacted>');
});

test("what only looks like a secret in JSON's own spelling is left alone", () => {
  const data = { timestamp: 1712345678000, text: 'a\n0t-a-key-1' };
  expect(knowing('12345678', 'n0t-a-key-1').scrubData(data)).toEqual(data);
});

test('the stand-in key of a local model is an ordinary word', () => {
  const text = 'Add a placeholder for lm-studio, or YOUR_API_KEY.';
  expect(knowing('placeholder', 'lm-studio', 'YOUR_API_KEY').scrub(text)).toBe(text);
  expect(knowing('correct-horse-battery-staple', 'hunter2x', 'aBcdEfgH').values).toHaveLength(3);
});
