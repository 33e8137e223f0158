import { basename, dirname, join } from 'node:path';
import { say } from '../../../contract/say.ts';
import type { Context } from './context.ts';
import { words } from './name-lists.ts';
import type { RedLine } from './red-line.ts';
import type { Value } from './value.ts';

export const OWN_COMMANDS: readonly string[] = words(`
  doctor models list new send follow status watch cancel approve deny answer app quit log remove quota verify
  setup run diff rework land discard prune resume _runner
`);

export const RUNS_OWN_CLI: RedLine = {
  ruleId: 'self-modify-approval',
  why: say('runs-own-cli'),
};

const OWN_NAME = /^(npm:)?zcode-executor(@.*|-app|\.(cmd|exe|ps1|[cm]?js)|(-[\d.]+.*)?\.appimage)?$/i;
const OWN_SCRIPT = /[\\/]zcode-executor(\.app)?[\\/](.*[\\/])?(cli|headless|desktop)\.[cm]?js$/i;
const SESSION_ID = /^x_[0-9a-f]{8}$/;
const ASKS_ABOUT_ITSELF = /^(--help|-h|--version|-V)$/;

function isOwnFile(path: string, { analysis: { effects }, cwd }: Context): boolean {
  if (OWN_NAME.test(basename(path))) return true;
  const file = /[\\/]|\.cjs$/.test(path) ? effects.locate(path, cwd) : null;
  if (file === null) return false;
  const isBundle =
    basename(file) === 'cli.cjs' && effects.disk.entryAt(join(dirname(file), 'headless.cjs')) === 'file';
  return isBundle || OWN_NAME.test(basename(file)) || OWN_SCRIPT.test(file);
}

/** Whether a command line starts our CLI: by name, by its script, or under another name with our arguments. */
export function startsOwnCli(argv: readonly Value[], context: Context): boolean {
  const [program = '', ...args] = argv.map(({ text }) => text);
  if (args.length === 1 && ASKS_ABOUT_ITSELF.test(args[0] ?? '')) return false;
  return isOwnFile(program, context);
}

/** The same for the arguments of a program we know nothing of, which may be a wrapper or a renamed copy. */
export function passesOwnCli(args: readonly Value[]): boolean {
  return args.some(
    ({ text }, index) =>
      OWN_COMMANDS.includes(text) &&
      (OWN_NAME.test(basename(args[index - 1]?.text ?? '')) || SESSION_ID.test(args[index + 1]?.text ?? '')),
  );
}
