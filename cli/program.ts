import { Command, CommanderError } from 'commander';
import {
  type ErrorBody,
  EXIT_CODE_OF_ERROR,
  type ExecutorError,
  toErrorBody,
} from '../app/contract/errors.ts';
import { VERSION } from '../app/contract/version.ts';
import { dataDirOf } from '../app/shared/paths.ts';
import { separateValues } from './arguments.ts';
import { type CommandSpec, type Report, usageError } from './command.ts';
import { COMMAND_GROUPS, COMMANDS } from './commands.ts';
import { optionsOf } from './flags.ts';
import { refuseInsideAgent } from './host/inside-agent.ts';
import { HostLink } from './host/link.ts';
import { note, printJson, printLines, writeError, writeOutput } from './output.ts';
import { PROGRAM } from './text/format.ts';
import { commandHelp, programHelp } from './text/help.ts';

export async function runCli(typed: string[], distDir: string): Promise<void> {
  const argv = typed[0] === '--json' ? [...typed.slice(1, 2), '--json', ...typed.slice(2)] : typed;
  const named = COMMANDS.find((spec) => spec.name === argv[0]);
  const beforeValues = argv.includes('--') ? argv.slice(0, argv.indexOf('--')) : argv;
  const json = beforeValues.includes('--json');
  const label = named?.name ?? PROGRAM;
  try {
    const report = await parseAndRun(argv, named, new HostLink({ dataDir: dataDirOf(process.env), distDir }));
    if (report) await printReport(report, label, json);
  } catch (error) {
    if (error instanceof CommanderError && error.exitCode === 0) return;
    const body = toErrorBody(error instanceof CommanderError ? explainUsage(error, named) : error);
    await printReport({ json: {}, text: () => [], error: body }, label, json);
    if (process.env.ZCODE_EXECUTOR_DEBUG)
      await writeError(`${process.getBuiltinModule('node:util').inspect(error)}\n`);
  }
}

async function parseAndRun(
  argv: string[],
  named: CommandSpec | undefined,
  host: HostLink,
): Promise<Report | null> {
  let report: Report | null = null;
  const program = new Command(PROGRAM)
    .description('Hand a coding task to the ZCode agent, in a git worktree behind a permission gate.')
    .version(VERSION)
    .enablePositionalOptions()
    .exitOverride()
    .configureOutput({ writeOut: writeOutput, writeErr: writeError, outputError: () => {} })
    .addHelpText('after', programHelp);
  for (const [heading, specs] of Object.entries(COMMAND_GROUPS)) {
    // Only help and suggestions need the other commands.
    for (const spec of specs.filter((each) => !named || each === named)) {
      const command = declare(program, spec).helpGroup(heading);
      command.action(async () => {
        refuseInsideAgent(spec.method);
        report = await spec.run({ args: command.args, flags: command.opts(), host });
      });
    }
  }
  await program.parseAsync(named ? [named.name, ...separateValues(named.flags, argv.slice(1))] : argv, {
    from: 'user',
  });
  return report;
}

function declare(program: Command, spec: CommandSpec): Command {
  const command = program
    .command(spec.name)
    .summary(spec.summary)
    .description([`${spec.summary}.`, spec.details].filter(Boolean).join(' '))
    .addHelpText('after', () => commandHelp(spec.examples, spec.exitCodes));
  for (const [syntax, help] of Object.entries(spec.args ?? {})) command.argument(syntax, help);
  for (const option of optionsOf(spec.flags)) command.addOption(option);
  return spec.noJson ? command : command.option('--json', 'print JSON instead of text');
}

function explainUsage(error: CommanderError, spec: CommandSpec | undefined): ExecutorError {
  const cause = error.code === 'commander.help' ? 'name a command' : error.message.replace(/^error: /, '');
  const takesText = Object.keys(spec?.args ?? {}).length > 1;
  const hints: Record<string, string> = {
    'commander.unknownOption': 'If it is text that starts with a dash, put -- before it.',
    'commander.excessArguments': 'Put text that has spaces in quotes.',
  };
  const help = `See \`${[PROGRAM, spec?.name, '--help'].filter(Boolean).join(' ')}\`.`;
  return usageError([cause, takesText && hints[error.code], help].filter(Boolean).join('\n'));
}

async function printReport(report: Report, label: string, json: boolean): Promise<void> {
  const error: ErrorBody | undefined = report.error;
  // Set first, so that it stands if the reader leaves early.
  process.exitCode = error ? EXIT_CODE_OF_ERROR[error.code] : (report.exitCode ?? 0);
  for (const warning of report.warnings ?? []) await note('warning', warning);
  if (error) await note(label, error.message);
  await (json ? printJson({ ...report.json, ...(error && { error }) }) : printLines(report.text()));
}
