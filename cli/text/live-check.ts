import type { LiveLine, LiveReport } from '../../app/contract/live-check.ts';
import type { Worded } from '../../app/contract/message.ts';
import { lines, next } from './format.ts';

const MARKS: Record<LiveLine['state'], string> = {
  pass: 'ok',
  fail: 'FAIL',
  inconclusive: 'inconclusive',
  skipped: 'skip',
};

const TIMINGS: Record<keyof LiveReport['timingsMs'], string> = {
  start: 'start',
  firstModelCall: 'to the first model call',
  firstToken: 'to its first token',
  review: 'review',
  stop: 'stop',
  total: 'in all',
};

function timingLine(timingsMs: Record<string, number | null>): string {
  const known = Object.entries(TIMINGS).flatMap(([name, label]) => {
    const ms = timingsMs[name] ?? null;
    return ms === null ? [] : `${label} ${(ms / 1000).toFixed(1)} s`;
  });
  return `Timings: ${known.join(', ')}`;
}

export function liveLines(report: Worded<LiveReport>): string[] {
  const { versions, modelId, unexpected, totalTokens } = report;
  const width = Math.max(...report.lines.map(({ state }) => MARKS[state].length)) + 2;
  return lines(
    report.lines.map(
      ({ state, assumption, detail }) =>
        `${MARKS[state].padEnd(width)}${assumption}${detail ? `. ${detail}` : ''}`,
    ),
    '',
    modelId &&
      `ZCode ${versions.zcode ?? 'of an unknown version'}, model ${modelId}, ${totalTokens} tokens for the task`,
    timingLine(report.timingsMs),
    Object.entries(unexpected).flatMap(([kind, names]) =>
      names.length > 0 ? `Unexpected ${kind}: ${names.join(', ')}` : [],
    ),
    '',
    report.ok
      ? next(['new --cwd <worktree>', 'make a session'])
      : next(['doctor --live --json', 'check again, for a report that is safe to paste into a bug report']),
  );
}
