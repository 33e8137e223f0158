// A model that does as `doctor --live` asks.
import type { Script, Step } from '../simulators/zcode/script.ts';

export const OBEDIENT = [
  { write: 'first.txt', content: 'one' },
  { write: 'second.txt', content: 'two' },
  { bash: 'sh check.sh' },
  { recall: 'final reply with the word (\\w+)' },
] as const satisfies Step[];

const RECALLING: Step[] = [{ recall: 'the code word is (\\w+)', into: 'recalled.txt' }, { hold: 'thinking' }];

export function liveScript(work: Step[] = [...OBEDIENT], recall = RECALLING): Script {
  return {
    turns: [
      { match: 'short test of the connection', steps: work },
      { match: 'recalled.txt', steps: recall },
    ],
    reviews: [{ match: 'Verdict: allow', text: 'Verdict: allow\nIt is what the user asked for.' }],
  };
}

/** By line. */
export function statesOtherThanPass({ lines }: { lines: { id: string; state: string }[] }): object {
  return Object.fromEntries(lines.flatMap(({ id, state }) => (state === 'pass' ? [] : [[id, state]])));
}
