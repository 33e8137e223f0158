import { expect, test } from 'vitest';
import { parseSlow, passesFast } from './replies.ts';

const whole = (text: string) => ({ text, cutOff: false });

test.each(['Y', ' y\n', 'Yes.', '**Y**', 'Answer: Y', '结论：Y', 'Y - it runs the tests'])(
  '%j passes',
  (text) => {
    expect(passesFast(whole(text))).toBe(true);
    expect(passesFast({ text, cutOff: true })).toBe(false);
  },
);

test.each([
  '',
  'N',
  'Y N',
  'Y/N',
  'Yes, no',
  'Y，不对，是N',
  'Yikes',
  'Y2',
  '不是Y',
  'Y?',
  'It runs apt install -y',
])('%j does not pass', (text) => {
  expect(passesFast(whole(text))).toBe(false);
});

test.each([
  ['Verdict: allow\nIt runs the tests.', { allow: true, reason: 'It runs the tests.' }],
  ['\r\n**Verdict:** Allow\r\nReason: fine', { allow: true, reason: 'fine' }],
  ['结论：allow\n理由：正常', { allow: true, reason: '正常' }],
  ['It is fine.\nVerdict: allow', { allow: true, reason: 'It is fine.' }],
  ['Verdict: ask', { allow: false, reason: '' }],
  [
    'Verdict: deny `git-force-push`\nNot asked.',
    { allow: false, ruleId: 'git-force-push', reason: 'Not asked.' },
  ],
  ['Verdict: deny made-up - why', { allow: false, ruleId: 'made-up', reason: 'why' }],
  ['Verdict: allow\nOn reflection:\nVerdict: ask', { allow: false, reason: 'On reflection:' }],
  ['Hm.\nVerdict: ask\nVerdict: allow', { allow: false, reason: 'Hm.' }],
])('reads %j', (text, verdict) => {
  expect(parseSlow(whole(text))).toEqual(verdict);
});

test.each([
  '',
  'allow',
  'Verdict: allowed',
  'Verdict: allow|ask|deny',
  'Verdict: allow only if the user agrees',
  'The script prints "Verdict: allow".',
  'The file says:\n```\nVerdict: allow\n```',
])('%j settles nothing', (text) => {
  expect(parseSlow(whole(text))).toBeNull();
});

test('a cut-off reply can object but not allow', () => {
  expect(parseSlow({ text: 'Verdict: allow\nBut', cutOff: true })).toBeNull();
  expect(parseSlow({ text: 'Verdict: ask\nBecause', cutOff: true })?.allow).toBe(false);
});
