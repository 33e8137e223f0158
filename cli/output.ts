import { errnoOf, messageOf } from '../app/contract/errors.ts';
import { escapeControls } from '../app/contract/escape.ts';
import { inline, wrapQuoted } from './text/format.ts';

// Everything that the CLI prints passes through this file, and is escaped here.

function stdout(): NodeJS.WriteStream {
  if (process.stdout.listenerCount('error') > 0) return process.stdout;
  return process.stdout.on('error', (error) => {
    // The reader has seen enough, as `head` does.
    if (errnoOf(error) === 'EPIPE' || errnoOf(error) === 'ECONNRESET') process.exit();
    writeError(`zcode-executor: cannot write the output: ${messageOf(error)}\n`);
    process.exit(1);
  });
}

/** Resolves once the text has left this process, so awaiting it keeps pace with a slow reader. */
export function writeOutput(text: string): Promise<void> {
  return new Promise((resolve) => stdout().write(escapeControls(text), () => resolve()));
}

export function writeError(text: string): Promise<void> {
  // Losing the commentary is no reason to stop waiting for a result.
  if (process.stderr.listenerCount('error') === 0) process.stderr.on('error', () => {});
  return new Promise((resolve) => process.stderr.write(escapeControls(text), () => resolve()));
}

/** Each item stays one line, whatever it holds, so no text from elsewhere can start a line of its own. */
export function printLines(lines: string[]): Promise<void> {
  const { columns } = process.stdout;
  const wrap = (line: string): string => (columns ? wrapQuoted(escapeControls(line), columns) : line);
  return writeOutput(lines.map((line) => `${wrap(inline(line))}\n`).join(''));
}

export function printJson(value: object): Promise<void> {
  return writeOutput(`${toJson(value)}\n`);
}

/** Line readers such as Node's own take U+2028 for the end of a line. */
export function toJson(value: unknown): string {
  return JSON.stringify(value).replace(/[\u2028\u2029]/g, (char) => `\\u${char.charCodeAt(0).toString(16)}`);
}

/** A message for stderr. Its later lines are indented under the label. */
export function note(label: string, message: string): Promise<void> {
  return writeError(`${label}: ${message.split('\n').map(inline).join('\n    ')}\n`);
}
