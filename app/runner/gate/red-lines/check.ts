import { LIMITS } from '../../../contract/limits.ts';
import { say } from '../../../contract/say.ts';
import { isInside } from '../../../shared/paths.ts';
import { Budget } from './budget.ts';
import { runCode } from './code/run-code.ts';
import type { Analysis, Context } from './context.ts';
import { Effects } from './effects.ts';
import { checkKnownSecrets } from './known-secrets.ts';
import { checkPathKeys } from './path-keys.ts';
import { runProgram } from './programs/run-program.ts';
import type { RedLine, Surroundings } from './red-line.ts';
import { runShell } from './shell/walk.ts';
import { derived, UNKNOWN } from './value.ts';

type Cwds = (string | null)[];

export interface RedLineCheck {
  hit: RedLine | null;
  /** Where ZCode's shell may stand once the command has run. */
  shellCwds: Cwds;
}

const JS_TOOL = /(^|__)js$/;
const MAX_CWDS = 8;
const TOO_LONG: RedLine = { ruleId: 'too-complex', why: say('command-too-long') };
const TOO_TANGLED: RedLine = { ruleId: 'too-complex', why: say('command-too-tangled') };

/** Whether a request must go to a person whatever a model thinks. No input makes it throw. */
export function checkRedLines(
  toolName: string,
  input: Record<string, unknown>,
  around: Surroundings,
): RedLineCheck {
  const budget = new Budget();
  const effects = new Effects(around, budget);
  let { shellCwds } = around;
  try {
    effects.stop(
      checkKnownSecrets(input, around.secrets) ?? checkPathKeys(toolName, input, effects, shellCwds),
    );
    const source = JS_TOOL.test(toolName) ? input.code : input.command;
    if (typeof source !== 'string') return { hit: effects.hit, shellCwds };
    if (Buffer.byteLength(source) > LIMITS.parsedCommandBytes)
      return { hit: effects.hit ?? TOO_LONG, shellCwds };

    const context = startingContext(around, budget, effects);
    if (toolName === 'Bash') shellCwds = followShell(source, context);
    else context.analysis.runSource(JS_TOOL.test(toolName) ? 'js' : 'shell', source, [], context);
  } catch {
    // Our own limits end here, and so does a stack overflow in the parser.
    effects.stop(TOO_TANGLED);
  }
  return { hit: effects.hit, shellCwds };
}

function startingContext(around: Surroundings, budget: Budget, effects: Effects): Context {
  const analysis: Analysis = {
    around,
    budget,
    effects,
    runProgram: (argv, context) => budget.nested(() => runProgram(argv, context)),
    runSource: (language, source, args, context) =>
      budget.nested(() => {
        budget.spendOnText(source.length);
        return language === 'shell'
          ? runShell(source, args, context).output
          : runCode(language, source, args, context);
      }),
  };
  return { analysis, cwd: around.worktree, variables: new Map(), stdin: derived() };
}

function followShell(command: string, context: Context): Cwds {
  const { around, effects } = context.analysis;
  const { disk, places } = effects;
  // A folder that is not there by now was never entered.
  const possible = around.shellCwds.filter(
    (cwd) => cwd === null || disk.entryAt(disk.real(cwd)) === 'folder',
  );
  const starts = possible.length > 0 ? possible : [around.worktree];

  const ends = runShell(command, [], context, starts).cwds.map((cwd) =>
    cwd?.includes(UNKNOWN) ? null : cwd,
  );
  // Some versions of ZCode return to the worktree when a command ends outside it.
  const mayBeOutside = ends.some((cwd) => cwd === null || !isInside(places.worktree, disk.real(cwd)));
  return [...new Set(mayBeOutside ? [around.worktree, ...ends] : ends)].slice(0, MAX_CWDS);
}
