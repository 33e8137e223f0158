import { messageOf } from '../../contract/errors.ts';
import type { NewQueueItem } from '../store/run-folder.ts';
import { METHOD_NOT_FOUND, RpcError } from '../zcode/rpc.ts';
import type { Session } from './session.ts';
import { messageFields } from './task.ts';

/** Gives a message to the running turn. Says which dispatch it joined, or why it joined none. */
export async function steer(
  session: Session,
  message: NewQueueItem,
): Promise<{ joined: string } | { missed: string }> {
  const [current] = session.queue;
  await session.until(() => session.queue[0] !== current || !session.isBusy || current?.state !== 'starting');
  if (!current?.turn?.takesSteers) return { missed: 'No turn was running to steer.' };
  const steerId = message.dispatchId;
  session.journal.record({
    type: 'executor.steer',
    ...messageFields(session.folder, message),
    dispatchId: current.id,
    steerId,
  });
  try {
    const ack = await current.turn.steer(steerId, message.text);
    session.journal.record({ type: 'executor.steer_accepted', ...ack });
    return { joined: current.id };
  } catch (error) {
    const unavailable = error instanceof RpcError && error.code === METHOD_NOT_FOUND;
    session.journal.record({
      type: 'executor.steer_failed',
      steerId,
      text: message.text,
      reason: messageOf(error),
      unavailable,
    });
    return { missed: `ZCode did not take the steer (${messageOf(error)}).` };
  }
}
