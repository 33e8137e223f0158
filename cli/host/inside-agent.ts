import type { Method } from '../../app/contract/api.ts';
import { ExecutorError } from '../../app/contract/errors.ts';
import { TRAITS } from '../../app/contract/traits.ts';

/** In the agent's own shell, only a call with the `agent` trait may be made. Null is work that is no call. */
export function refuseInsideAgent(method: Method | null): void {
  if (!process.env.ZCODE_EXECUTOR_INSIDE || (method && TRAITS[method].agent)) return;
  throw new ExecutorError(
    'inside-agent',
    'This shell belongs to the ZCode agent (ZCODE_EXECUTOR_INSIDE is set), which may not dispatch work or answer its own requests. Run the command from your own terminal.',
  );
}
