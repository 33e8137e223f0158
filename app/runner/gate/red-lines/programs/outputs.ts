import { basename, dirname, extname } from 'node:path';
import { say } from '../../../../contract/say.ts';
import { variableOf } from '../context.ts';
import { derived, ENVIRONMENT, joined, literal, secretOf, UNKNOWN, type Value } from '../value.ts';
import { type Call, hasFlag, operandsOf, optionOf } from './program.ts';

// What a few programs print, so that `cd "$(dirname …)"` and `echo … | sh` can be followed.

function unescaped(text: string): string {
  return text.replace(/\\[nt0]/g, (sequence) => (sequence === '\\t' ? '\t' : '\n'));
}

export function echo({ argv }: Call): Value {
  const start = argv.findIndex(({ text }) => !/^-[neE]+$/.test(text));
  const line = joined(argv.slice(start), ' ');
  const text = argv.slice(0, start).some((flag) => flag.text.includes('e'))
    ? unescaped(line.text)
    : line.text;
  return { ...line, text: `${text}\n` };
}

export function printFormatted({ argv, context }: Call): Value {
  const [format, ...values] = argv[0]?.text === '--' ? argv.slice(1) : argv;
  const template = unescaped(format?.text ?? '');
  let text = '';
  let next = 0;
  do {
    context.analysis.budget.spendOnText(template.length);
    text += template.replace(/%[-\d.]{0,8}[a-z%]/g, (slot) =>
      slot === '%%' ? '%' : (values[next++]?.text ?? ''),
    );
  } while (next > 0 && next < values.length);
  return { text, secret: secretOf(argv) };
}

export function concatenate({ inputs, context }: Call): Value {
  return inputs.length > 0 ? joined(inputs) : context.stdin;
}

export function tee(call: Call): Value {
  const { analysis, cwd, stdin } = call.context;
  for (const { text } of operandsOf(call))
    analysis.effects.write(text, cwd, stdin, hasFlag(call, '-a', '--append'));
  return stdin;
}

export function printVariable(name: string): (call: Call) => Value {
  return ({ context }) => joined([variableOf(name, context)?.[0] ?? derived(), literal('\n')]);
}

export function printEnvironment(call: Call): Value {
  const names = operandsOf(call);
  return names.length === 0 ? ENVIRONMENT : joined(names.map(({ text }) => printVariable(text)(call)));
}

export function pathPart(call: Call): Value {
  const [path = derived(), suffix] = operandsOf(call);
  if (path.text === UNKNOWN) return path;
  return {
    ...path,
    text: `${call.name === 'dirname' ? dirname(path.text) : basename(path.text, suffix?.text)}\n`,
  };
}

export function resolvedPath(call: Call): Value {
  const { analysis, cwd } = call.context;
  const isRelative = hasFlag(call, '--relative-to', '--relative-base');
  const found = isRelative ? null : analysis.effects.locate(operandsOf(call)[0]?.text ?? '', cwd);
  return literal(`${found ?? UNKNOWN}\n`);
}

export function makeTemp(call: Call): Value {
  const { context } = call;
  const template = operandsOf(call)[0]?.text;
  const usesTemp = template === undefined || hasFlag(call, '-t', '--tmpdir');
  const temp = variableOf('TMPDIR', context)?.[0]?.text || '/tmp';
  const folder = optionOf(call, '-p', '--tmpdir')?.text ?? (usesTemp ? temp : null);
  const path = `${folder === null ? '' : `${folder}/`}${template ?? 'tmp.'}${UNKNOWN}`;
  // Where the user's own TMPDIR points is not the agent's doing, so nothing is claimed about such a path.
  const inherited = folder === temp && !context.variables.has('TMPDIR');
  const made = inherited ? `/tmp/${basename(path)}` : path;
  context.analysis.effects.create(made, context.cwd);
  return literal(`${made}\n`);
}

/** What `ls`, `grep -l` and `fd` print: the files that they were given, and some name under each folder. */
export function foundPaths(call: Call, paths: readonly Value[]): Value {
  const { analysis, cwd } = call.context;
  const { effects } = analysis;
  const lines = paths.map(({ text }) =>
    effects.entryAt(text, cwd) === 'folder' ? `${text}/${UNKNOWN}\n` : `${text}\n`,
  );
  return literal(lines.join('') || UNKNOWN);
}

export function listMatches(call: Call): Value {
  return foundPaths(
    call,
    operandsOf(call).filter(({ role }) => role !== 'text'),
  );
}

export function list(call: Call): Value {
  const paths = operandsOf(call);
  if (hasFlag(call, '-d')) return joined(paths, '\n');
  // The contents of a folder are printed without its path, so only what looks like a file is known.
  const isFile = (line: string): boolean => !line.endsWith(UNKNOWN) && extname(line) !== '';
  const lines = foundPaths(call, paths).text.trimEnd().split('\n');
  return hasFlag(call, '-l')
    ? derived()
    : literal(lines.map((line) => `${isFile(line) ? line : UNKNOWN}\n`).join(''));
}

export function decodeBase64(call: Call): Value | undefined {
  const input = concatenate(call);
  if (!hasFlag(call, '-d', '-D', '--decode') || input.text.includes(UNKNOWN)) return undefined;
  return { ...input, text: Buffer.from(input.text, 'base64').toString() };
}

/** For the commands that print a stored login. */
export function printToken({ name }: Call): Value {
  return { text: UNKNOWN, secret: { source: say('secret-token-from', { program: name }), isToken: true } };
}
