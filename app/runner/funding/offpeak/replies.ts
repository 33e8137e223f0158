import * as z from 'zod';
import { SaidError } from '../../../contract/errors.ts';
import type { Message } from '../../../contract/message.ts';
import type { OffPeakVerdict } from '../../../contract/offpeak.ts';
import { say } from '../../../contract/say.ts';

export type FailureKind = Exclude<OffPeakVerdict, 'ok'> | 'quota';

interface FailureDetails {
  /** What came back, in a few words. */
  actual: Message | string;
  logid?: string | null;
  /** When the allowance returns. */
  nextTakeAt?: string | null;
  /** The request may have been carried out although no usable reply came. */
  inDoubt?: boolean;
}

/** A failed call to the off-peak service. The message names the cause and the remedy. */
export class OffPeakError extends SaidError {
  readonly kind: FailureKind;
  readonly details: FailureDetails;

  constructor(kind: FailureKind, message: Message, details: FailureDetails) {
    super(message);
    this.kind = kind;
    this.details = details;
  }
}

export function unavailable(details: FailureDetails): OffPeakError {
  const message = say('offpeak-unavailable', { actual: details.actual });
  return new OffPeakError('unavailable', message, details);
}

export function changed(details: FailureDetails): OffPeakError {
  const message = say('offpeak-changed', { actual: details.actual });
  return new OffPeakError('changed', message, details);
}

const time = z
  .number()
  .pipe(z.coerce.date())
  .transform((date) => date.toISOString());

/** A detail that we can do without must not cost a ticket when its shape changes. */
function detail<T>(schema: z.ZodType<T>): z.ZodType<T | null> {
  return schema.nullable().catch(null);
}

export const Availability = z
  .object({ can_take_number: z.boolean(), next_take_at: detail(time) })
  .refine((reply) => reply.can_take_number || reply.next_take_at !== null, { path: ['next_take_at'] });

export const Ticket = z.object({
  ticket_id: z.string().regex(/^[\w-]+$/),
  state: z.string(),
  position: detail(z.number()),
  ready_deadline: detail(time),
  active_deadline: detail(time),
});
export type Ticket = z.infer<typeof Ticket>;

export const TakenTicket = Ticket.extend({ next_poll_after: detail(z.number()) });
export type TakenTicket = z.infer<typeof TakenTicket>;

export const Statuses = z.object({ next_poll_after: detail(z.number()), tickets: z.array(Ticket) });
export type Statuses = z.infer<typeof Statuses>;

export const Settled = z.object({ state: detail(z.string()) }).nullish();

const Envelope = z.object({
  code: z.union([z.number(), z.string()]).transform(String).optional(),
  msg: detail(z.string()),
  message: detail(z.string()),
  logid: detail(z.string()),
  next_take_at: detail(time),
  data: z.unknown().optional(),
});

const NextTake = detail(z.object({ next_take_at: time }));

export interface Reply {
  status: number;
  /** Already cleared of credentials. */
  body: string;
}

/** The data of a successful reply. Any other reply is thrown as an `OffPeakError`. */
export function readReply<T>(
  { status, body }: Reply,
  schema: z.ZodType<T>,
): { data: T; logid: string | null } {
  const json = status === 204 ? {} : parseJson(body);
  const envelope = Envelope.safeParse(json).data;
  const { code = '0', logid = null } = envelope ?? {};
  const said = (envelope?.msg ?? envelope?.message)?.slice(0, 200);
  const actual = [
    ...new Set([`HTTP ${status}`, code !== '0' && `code ${code}`, said, !envelope && 'not a JSON object']),
  ]
    .filter(Boolean)
    .join(', ');
  const details = { actual, logid };

  if (status >= 300 && status < 400) throw changed({ actual: say('offpeak-redirect', { status }), logid });
  if (code === '3101') {
    const message = say('offpeak-not-entitled', { actual });
    throw new OffPeakError('not-applicable', message, details);
  }
  if (code === '3103') {
    const nextTakeAt = NextTake.parse(envelope?.data)?.next_take_at ?? envelope?.next_take_at ?? null;
    const message = nextTakeAt
      ? say('offpeak-used-up-until', { time: new Date(nextTakeAt).toLocaleString('sv') })
      : say('offpeak-used-up');
    throw new OffPeakError('quota', message, { ...details, nextTakeAt });
  }
  // A 5xx without the service's own code comes from a gateway, which cannot know what became of the request.
  if (status >= 500 || status === 429)
    throw unavailable({ ...details, inDoubt: status >= 500 && code === '0' });
  if (status === 401 || status === 403) {
    const message = say('offpeak-login-refused', { actual });
    throw new OffPeakError('not-applicable', message, details);
  }
  if (status >= 400 || code !== '0') throw changed(details);
  if (!envelope) throw changed({ ...details, inDoubt: true });

  const parsed = schema.safeParse(envelope.data ?? json);
  if (parsed.success) return { data: parsed.data, logid };
  const field = parsed.error.issues[0]?.path.join('.') || 'data';
  throw changed({
    actual: say('offpeak-field-differs', { status, field }),
    logid,
    inDoubt: true,
  });
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
