import type { Message } from './message.ts';
import { say } from './say.ts';
import type { Finding } from './verdict.ts';

/** One sentence for each reason why a verdict failed. */
export function sayFinding({ problem, subjects, count }: Finding): Message {
  const names = subjects.join(', ');
  const more = count - subjects.length;
  return say(`verdict-${problem}`, {
    count,
    list: more > 0 ? say('verdict-and-more', { names, more }) : names,
  });
}
