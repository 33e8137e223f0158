import { type FlagGroup, optionsOf } from './flags.ts';

const FLAG = /^--?[a-z][\w-]*(=|$)/i;

/**
 * Puts a command's values behind `--`, so that text which only starts like a flag, such as a Markdown list, is
 * taken as text. `words` follow the command's name.
 */
export function separateValues(flags: FlagGroup | undefined, words: string[]): string[] {
  const declared = optionsOf(flags);
  const options: string[] = [];
  const values: string[] = [];
  const rest = [...words];
  for (let word = rest.shift(); word !== undefined && word !== '--'; word = rest.shift()) {
    (FLAG.test(word) ? options : values).push(word);
    if (!declared.some(({ long, short, required: takesValue }) => [long, short].includes(word) && takesValue))
      continue;
    // The flag lacks its value, and must not take the separator for one.
    if (rest.length === 0) return options;
    options.push(...rest.splice(0, 1));
  }
  return [...options, '--', ...values, ...rest];
}
