import * as z from 'zod';
import type { Message } from '../../contract/message.ts';
import { MessageSchema } from '../../contract/message-schema.ts';
import { timeOf, translate } from '../zcode/translate.ts';
import { HostEvent, type NewEvent, type SessionEvent } from './events.ts';
import { upgradeEvent } from './older-formats.ts';
import { isRecord, restoreMessages } from './stored-messages.ts';

const OURS = 'executor.';
const FACT_FIELDS = ['ticketId', 'state', 'providerId', 'oldSessionId', 'requestId'];

const Reason = z.object({ reason: MessageSchema });

/** One line of the log. */
export interface LogRecord {
  at: string | null;
  events: SessionEvent[];
  /** For any of the host's own events: its name, and what a reader of the audit trail is told of it. */
  note: { name: string; reason: Message | null; facts: string[] } | null;
}

export function isOurs(type: unknown): type is string {
  return typeof type === 'string' && type.startsWith(OURS);
}

/** The log calls a request's id `permissionId` wherever `requestId` is, or could be taken for, Jev's. */
export function withStoredNames(event: NewEvent): object {
  switch (event.type) {
    case 'executor.gate': {
      const jevRequestId = event.reviewer === 'jev' ? event.preScreen?.requestId : undefined;
      return { ...event, permissionId: event.requestId, requestId: jevRequestId };
    }
    case 'executor.edit_unseen': {
      const { requestId, ...edit } = event.edit;
      return { ...event, edit: { permissionId: requestId, ...edit } };
    }
    case 'executor.edits_seen':
      return { type: event.type, permissionIds: event.requestIds };
    default:
      return event;
  }
}

function withLiveNames(stored: Record<string, unknown>): Record<string, unknown> {
  const { type, edit } = stored;
  if (type === 'executor.gate') return { ...stored, requestId: stored.permissionId };
  if (type === 'executor.edits_seen') return { ...stored, requestIds: stored.permissionIds };
  return isRecord(edit) ? { ...stored, edit: { ...edit, requestId: edit.permissionId } } : stored;
}

/** Null for a line that is torn, or is no event. The live view is made from these too, so a replay gives the same. */
export function readRecord(line: string): LogRecord | null {
  let json: unknown;
  try {
    json = JSON.parse(line);
  } catch {
    return null;
  }
  if (!isRecord(json)) return null;
  if (!isOurs(json.type)) return { at: timeOf(json), events: translate(json), note: null };
  restoreMessages(json);
  const stored = upgradeEvent(json);
  const event = HostEvent.safeParse(withLiveNames(stored)).data;
  return {
    at: typeof stored.at === 'string' ? stored.at : null,
    events: event ? [event] : [],
    note: {
      name: String(stored.type).slice(OURS.length),
      reason: Reason.safeParse(stored).data?.reason ?? null,
      facts: FACT_FIELDS.map((field) => stored[field]).filter((fact) => typeof fact === 'string'),
    },
  };
}
