import type { Message } from './message.ts';
import { say } from './say.ts';
import type { Finding } from './verdict.ts';

export const NAMED_SUBJECTS = 5;

/** The first few of `count` names. */
export function sayList(subjects: string[], count = subjects.length): Message | string {
  const names = subjects.slice(0, NAMED_SUBJECTS).join(', ');
  const more = count - Math.min(subjects.length, NAMED_SUBJECTS);
  return more > 0 ? say('verdict-and-more', { names, more }) : names;
}

/** One sentence for each reason why a verdict failed. */
export function sayFinding({ problem, subjects, count }: Finding): Message {
  return say(`verdict-${problem}`, { count, list: sayList(subjects, count) });
}
