import type { Params } from '../app/contract/api.ts';
import { EXIT_CODE_OF_ERROR } from '../app/contract/errors.ts';
import type { Worded } from '../app/contract/message.ts';
import type { Progress, WaitResult } from '../app/contract/results.ts';
import { callHost } from '../app/shared/host-client.ts';
import { EXIT, type Report } from './command.ts';
import type { HostLink } from './host/link.ts';
import { senderEnv } from './host/sender-env.ts';
import { note, writeError } from './output.ts';
import { ProgressText } from './text/progress.ts';
import { resultLines } from './text/result.ts';

function exitCodeOf(result: Worded<WaitResult>): number {
  if (result.kind === 'permission' || result.kind === 'question') return EXIT.needsPerson;
  if (result.kind === 'last' && result.errorCode) return EXIT_CODE_OF_ERROR[result.errorCode];
  if (
    result.kind === 'task' &&
    result.taskDetail.state === 'failed' &&
    result.taskDetail.failure.cause === 'turn' &&
    result.last?.errorCode
  )
    return EXIT_CODE_OF_ERROR[result.last.errorCode];
  if (result.outcome === 'done') return EXIT.ok;
  return result.outcome === 'timeout' ? EXIT.timeout : EXIT.failed;
}

/** Waits for a dispatch or a task to end or to need a person. After a crash of the host it resumes the work, once. */
export async function waitFor(
  host: HostLink,
  params: Omit<Params<'wait'>, 'resume'>,
  { isOwnWork = false } = {},
): Promise<Report> {
  const deadline = params.timeoutSec && performance.now() + params.timeoutSec * 1000;
  const progress = new ProgressText();
  let { dispatchId } = params;
  let hostsFollowed = 0;
  const endLine = (): Promise<void> | undefined =>
    params.stream ? writeError(progress.endLine()) : undefined;
  const onPush = (push: Worded<Progress>): Promise<void> | undefined => {
    if (push.type !== 'following') return writeError(progress.render(push));
    dispatchId = push.dispatchId;
    hostsFollowed += 1;
    if (hostsFollowed === 2)
      return note('warning', 'The host crashed and was started again. The dispatch goes on.');
  };

  const result = await host.persist((socket) => {
    // The host resumes only what a crash interrupted. Work that was never seen running is not ours to resume.
    const resume = (isOwnWork || hostsFollowed > 0) && hostsFollowed < 2;
    const timeoutSec = deadline && Math.max(1, Math.ceil((deadline - performance.now()) / 1000));
    const options = { env: senderEnv(), onPush };
    return callHost(socket, 'wait', { ...params, dispatchId, timeoutSec, resume }, options).finally(endLine);
  });

  return {
    json: result,
    text: () => resultLines(result, [params.id, ...(params.others ?? [])]),
    exitCode: exitCodeOf(result),
    warnings: 'warnings' in result ? result.warnings : [],
  };
}
