import * as z from 'zod';
import type { OffPeakVerdict } from '../../../contract/offpeak.ts';

export type FailureKind = Exclude<OffPeakVerdict, 'ok'> | 'quota';

interface FailureDetails {
  /** What came back, in a few words. */
  actual: string;
  logid?: string | null;
  /** When the allowance returns. */
  nextTakeAt?: string | null;
  /** The request may have been carried out although no usable reply came. */
  inDoubt?: boolean;
}

/** A failed call to the off-peak service. The message names the cause and the remedy. */
export class OffPeakError extends Error {
  readonly kind: FailureKind;
  readonly details: FailureDetails;

  constructor(kind: FailureKind, message: string, details: FailureDetails) {
    super(message);
    this.kind = kind;
    this.details = details;
  }
}

const LOG_IN_AGAIN = 'Log in again in the ZCode App.';
export const SEND_ORDINARILY = 'send without --offpeak to use plan quota';

export function unavailable(details: FailureDetails): OffPeakError {
  const message = `The off-peak service is unavailable (${details.actual}). Try again later, or ${SEND_ORDINARILY}.`;
  return new OffPeakError('unavailable', message, details);
}

export function changed(details: FailureDetails): OffPeakError {
  const message = `The off-peak interface may have changed (${details.actual}). Update zcode-executor and the ZCode App, or ${SEND_ORDINARILY}.`;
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
  const actual = [`HTTP ${status}`, code !== '0' && `code ${code}`, said, !envelope && 'not a JSON object']
    .filter(Boolean)
    .join(', ');
  const details = { actual, logid };

  if (status >= 300 && status < 400) throw changed({ actual: `HTTP ${status}, a redirect`, logid });
  if (code === '3101') {
    const message = `This account has no off-peak entitlement (${actual}). Off-peak needs an individual Coding Plan: check the subscription, or ${SEND_ORDINARILY}.`;
    throw new OffPeakError('not-applicable', message, details);
  }
  if (code === '3103') {
    const nextTakeAt = NextTake.parse(envelope?.data)?.next_take_at ?? envelope?.next_take_at ?? null;
    const when = nextTakeAt ? `after ${new Date(nextTakeAt).toLocaleString('sv')} (local time)` : 'tomorrow';
    const message = `Today's off-peak tickets are used up. Try again ${when}, or ${SEND_ORDINARILY}.`;
    throw new OffPeakError('quota', message, { ...details, nextTakeAt });
  }
  // A 5xx without the service's own code comes from a gateway, which cannot know what became of the request.
  if (status >= 500 || status === 429)
    throw unavailable({ ...details, inDoubt: status >= 500 && code === '0' });
  if (status === 401 || status === 403) {
    const message = `The off-peak service refused the login (${actual}). ${LOG_IN_AGAIN}`;
    throw new OffPeakError('not-applicable', message, details);
  }
  if (status >= 400 || code !== '0') throw changed(details);
  if (!envelope) throw changed({ ...details, inDoubt: true });

  const parsed = schema.safeParse(envelope.data ?? json);
  if (parsed.success) return { data: parsed.data, logid };
  const field = parsed.error.issues[0]?.path.join('.') || 'data';
  throw changed({
    actual: `HTTP ${status}, but \`${field}\` is missing or has another form`,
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
