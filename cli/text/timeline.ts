import type { Worded } from '../../app/contract/message.ts';
import type { TimelineEntry } from '../../app/contract/sessions.ts';
import { lines, localTime, quote, toolCall, withReason } from './format.ts';

const INDENT = '    ';
const ANSWERED = { approve: 'approved', deny: 'denied', answer: 'answered' };

function toolLines(entry: Extract<Worded<TimelineEntry>, { kind: 'tool' }>): string[] {
  const { gate, answer } = entry;
  const how = gate && [gate.stage, gate.ruleId, gate.reviewer].filter(Boolean).join(', ');
  return lines(
    `Tool (${entry.state}): ${toolCall(entry)}`,
    gate && INDENT + withReason(`gate: ${gate.decision} (${how})`, gate.reason),
    answer &&
      INDENT + withReason(`${ANSWERED[answer.action]}${answer.by ? ` (${answer.by})` : ''}`, answer.detail),
    entry.ungated && `${INDENT}ungated: ZCode ran it without asking`,
  );
}

function bodyOf(entry: Worded<TimelineEntry>): string[] {
  switch (entry.kind) {
    case 'dispatch':
      return [
        `${entry.resumed ? 'Resumed' : 'Sent'}${entry.task ? ` with task ${entry.task}` : ''}`,
        ...quote(entry.text, INDENT),
      ];
    case 'steer':
      return ['Steered', ...quote(entry.text, INDENT)];
    case 'message':
      return ['The agent said', ...quote(entry.markdown.trim(), INDENT)];
    case 'tool':
      return toolLines(entry);
    case 'result':
      return [withReason(`Ended (${entry.outcome})`, entry.reason)];
    case 'note':
      return [withReason(`Note (${entry.event})`, entry.detail)];
  }
}

export function timelineLines(entry: Worded<TimelineEntry>): string[] {
  const [first, ...rest] = bodyOf(entry);
  return [`${entry.at ? localTime(entry.at) : '-'.padEnd(19)}  ${first}`, ...rest];
}
