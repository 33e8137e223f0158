import * as z from 'zod';
import type { Message } from '../../contract/message.ts';
import { MessageSchema } from '../../contract/message-schema.ts';
import type { Payment } from '../funding/funding.ts';
import { StoredPayment, storedFormOf } from '../funding/stored-payment.ts';
import { upgradeQueueItem } from '../journal/older-formats.ts';
import type { RunFolder } from '../store/run-folder.ts';

/** A message that the host has accepted, with the hash of its task's snapshot. */
export const Delivery = z.object({
  dispatchId: z.string(),
  text: z.string(),
  intent: z.string().optional(),
  task: z.string().nullable(),
  taskSha256: z.string().nullable(),
  /** Null leaves it to `config.json`. */
  timeoutSec: z.number().positive().nullable(),
  queuedAt: z.string(),
});
export type Delivery = z.infer<typeof Delivery>;

export interface QueueItem extends Delivery {
  payment: Payment;
  file: string;
  /** Why it must end as cancelled without running. */
  dropped?: Message;
}

const StoredItem = Delivery.extend({ dropped: MessageSchema.optional() });

/** In delivery order. A damaged item is passed over and left where it is. */
export function readQueue(folder: RunFolder): QueueItem[] {
  return folder.readQueue().flatMap(({ file, json }) => {
    const stored = upgradeQueueItem(json, file);
    const item = StoredItem.safeParse(stored).data;
    const payment = StoredPayment.safeParse(stored).data;
    return item && payment ? { ...item, payment, file } : [];
  });
}

/** The item is on disk when this returns. `after` is the one that is last in the queue now. */
export function storeItem(
  folder: RunFolder,
  delivery: Delivery,
  payment: Payment,
  after?: QueueItem,
): QueueItem {
  const file = folder.enqueue({ ...delivery, ...storedFormOf(payment) }, after?.file);
  return { ...delivery, payment, file };
}
