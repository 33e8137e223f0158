import type { Message } from '../../contract/message.ts';
import { say } from '../../contract/say.ts';
import { within } from '../base/awake-timer.ts';
import type { Conversation } from '../zcode/conversation.ts';
import type { AttemptListener } from './attempt-listener.ts';
import type { Ending } from './turn-tracker.ts';

const LATE_STEER_GRACE_MS = 10_000;

interface Watch {
  listener: Pick<AttemptListener, 'tracker' | 'conditions' | 'isQuiet'>;
  conversation: Pick<Conversation, 'hasBackgroundJobs'>;
  warn(warning: Message): void;
}

/** Waits for no further turn, not even for its stop: should ZCode ignore that, the end of the process stops it. */
export async function ownEnding({
  listener: { tracker, conditions },
  conversation,
  warn,
}: Watch): Promise<Ending> {
  const ending = await conditions.until(() => tracker.ownEnding);
  const isComplete = ending.outcome === 'done' && tracker.undeliveredSteers.size === 0;
  if (isComplete && (await conversation.hasBackgroundJobs())) warn(say('job-stopped'));
  return ending;
}

/** The first turn may end before the real work, so this waits until nothing more is on its way. */
export async function lastEnding(
  { listener, conversation, warn }: Watch,
  backgroundWaitSec: number,
): Promise<Ending> {
  const { tracker, conditions } = listener;
  for (;;) {
    const own = await conditions.until(() => listener.isQuiet && tracker.ownEnding);
    const ending = tracker.extraEnding ?? own;
    if (ending.outcome !== 'done') return ending;
    const seen = tracker.extraEnding;
    const hasJobs = await conversation.hasBackgroundJobs();
    const hasMoved = (): boolean => !listener.isQuiet || tracker.extraEnding !== seen;
    const expectsMore = (): boolean => hasJobs || tracker.undeliveredSteers.size > 0;
    // A server that the agent left running would never end, so the wait for a job has a limit.
    const graceMs = hasJobs ? backgroundWaitSec * 1000 : LATE_STEER_GRACE_MS;
    if (graceMs > 0)
      await within(
        graceMs,
        conditions.until(() => hasMoved() || !expectsMore()),
      );
    if (hasMoved()) continue;
    if (hasJobs) warn(say('job-stopped'));
    return ending;
  }
}
