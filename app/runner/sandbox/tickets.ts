import { randomBytes } from 'node:crypto';
import type { Env } from '../../shared/paths.ts';
import { CANNOT_RUN } from './broker.ts';

export const TICKET_VARIABLE = 'ZCODE_EXECUTOR_TICKET';
const TICKET = new RegExp(`\\[ "\\$${TICKET_VARIABLE}" = ([0-9a-f]{32}) \\]`);

export type Redeemed =
  | { kind: 'confined'; env: Env }
  /** A person approved this text. It is what runs, whatever the script around the ticket says. */
  | { kind: 'open'; command: string };

/**
 * A command that the gate allows is sent back behind a line that stops it unless the broker runs it. So if ZCode
 * takes another shell, nothing runs that was allowed on the strength of the sandbox.
 */
export class Tickets {
  readonly #unused = new Map<string, { callId: string | null; command: string; isOpen: boolean }>();

  /** The command as ZCode is to run it. */
  issue(callId: string | null, command: string, isOpen: boolean): string {
    const ticket = randomBytes(16).toString('hex');
    this.#unused.set(ticket, { callId, command, isOpen });
    const refusal = `echo 'zcode-executor: this command did not come through the sandbox, so it was not run.' >&2`;
    return `[ "$${TICKET_VARIABLE}" = ${ticket} ] || { ${refusal}; exit ${CANNOT_RUN}; }\n${command}`;
  }

  /** A script without a ticket runs confined. One with a used ticket stops at its first line. */
  redeem(script: string): Redeemed {
    const ticket = TICKET.exec(script)?.[1] ?? '';
    const issued = this.#unused.get(ticket);
    this.#unused.delete(ticket);
    if (issued?.isOpen) return { kind: 'open', command: issued.command };
    return { kind: 'confined', env: { [TICKET_VARIABLE]: issued && ticket } };
  }

  /** Withdraws the ticket of a call that has ended. Returns whether an approval went unused. */
  withdraw(callId: string): boolean {
    const found = [...this.#unused].find(([, issued]) => issued.callId === callId);
    if (found) this.#unused.delete(found[0]);
    return found?.[1].isOpen ?? false;
  }
}
