import type { CheckResult } from '../../contract/verdict.ts';
import { AwakeTimer } from '../base/awake-timer.ts';
import type { Script, ScriptEnd, Scripts } from '../base/confinement.ts';
import type { Secrets } from '../base/secrets.ts';
import { KeptOutput } from './kept-output.ts';

const BROKEN_PIPE = 141;
/** The shell says nothing, and the same command succeeds in a terminal, where `pipefail` is off. */
const ON_BROKEN_PIPE = `
Exit 141 means that a pipe was closed before its writer had finished, as \`| head\` and \`| grep -q\` do. Let the reader take all of it, as in \`| grep text\`.
`;

export interface Bench {
  scripts: Scripts;
  secrets: Secrets;
  /** For each command. */
  timeoutSec: number;
  /** Ends the command, whose call then rejects with the signal's reason. */
  signal: AbortSignal;
}

export type Command = Pick<Script, 'kind' | 'text' | 'cwd' | 'env'> & { outputFile: string };

/** Runs a check, a set-up command or a hook, and keeps its output. */
export async function runCommand(
  { scripts, secrets, timeoutSec, signal }: Bench,
  { outputFile, ...script }: Command,
): Promise<CheckResult & Pick<ScriptEnd, 'confined'>> {
  signal.throwIfAborted();
  const output = new KeptOutput(outputFile, secrets);
  const timeout = new AbortController();
  const timer = new AwakeTimer(timeoutSec * 1000, () => timeout.abort()).run();
  const began = performance.now();
  const running = scripts.run({
    ...script,
    signal: AbortSignal.any([signal, timeout.signal]),
    onOutput: (chunk) => output.add(chunk),
  });
  const [end] = await Promise.allSettled([running]);
  if (end.status === 'fulfilled' && end.value.exitCode === BROKEN_PIPE)
    output.add(Buffer.from(ON_BROKEN_PIPE));
  timer.pause();
  const durationMs = Math.round(performance.now() - began);
  const { bytes, excerpt } = output.close();
  const { exitCode, confined, refusals } = await running;
  signal.throwIfAborted();
  const timedOut = timeout.signal.aborted;
  return {
    command: secrets.scrub(script.text),
    // A command may catch the signal that ends it, and exit 0.
    exitCode: timedOut ? null : exitCode,
    timedOut,
    durationMs,
    tail: exitCode === 0 && !timedOut ? null : excerpt,
    output: { path: outputFile, bytes },
    refusals: secrets.scrubData(refusals),
    confined,
  };
}
