import { saidOf } from '../../contract/errors.ts';
import type { Message } from '../../contract/message.ts';
import { say } from '../../contract/say.ts';
import { METHOD_NOT_FOUND, RpcError } from '../zcode/rpc.ts';
import type { Delivery } from './queue-files.ts';
import type { Session } from './session.ts';
import { instructionOf } from './task-file.ts';

/** Gives a message to the running turn. Says which dispatch it joined, or why it joined none. */
export async function steer(
  session: Session,
  message: Delivery,
): Promise<{ joined: string } | { missed: Message }> {
  const [current] = session.queue;
  await session.until(() => current?.stage.name !== 'starting');
  const stage = current?.stage;
  if (!current || stage?.name !== 'running' || !stage.attempt.takesSteers)
    return { missed: say('steer-no-turn') };
  const { dispatchId: steerId, text } = message;
  const instruction = instructionOf(message, (hash) => session.readTask(hash));
  session.record({ type: 'executor.steer', ...instruction, dispatchId: current.id, steerId });
  try {
    session.record({
      type: 'executor.steer_accepted',
      ...(await stage.attempt.steer(steerId, text, message.task)),
    });
    return { joined: current.id };
  } catch (error) {
    const unavailable = error instanceof RpcError && error.code === METHOD_NOT_FOUND;
    const reason = saidOf(error);
    session.record({ type: 'executor.steer_failed', steerId, text, reason, unavailable });
    return { missed: say('steer-refused', { cause: reason }) };
  }
}
