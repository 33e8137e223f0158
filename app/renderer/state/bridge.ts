import type { Params, Results } from '../../contract/api.ts';
import type {
  DesktopMethod,
  DesktopParams,
  DesktopResults,
  PanelBridge,
  PanelEvent,
  Reply,
} from '../../contract/desktop.ts';
import { SaidError } from '../../contract/errors.ts';
import type { PanelMethod } from '../../contract/traits.ts';
import { escapeSession, escapeStrings } from './escape-strings.ts';

declare global {
  interface Window {
    executor: PanelBridge;
  }
}

// Everything from the host is escaped here, on its way in, so that no view can forget to.
function unwrap<Result>(reply: Reply<Result>): Result {
  if ('error' in reply) throw new SaidError(escapeStrings(reply.error.said));
  return escapeStrings(reply.result);
}

export async function callHost<M extends PanelMethod>(method: M, params: Params<M>): Promise<Results[M]> {
  return unwrap(await window.executor.host(method, params));
}

export async function callDesktop<M extends DesktopMethod>(
  method: M,
  params: DesktopParams<M>,
): Promise<DesktopResults[M]> {
  return unwrap(await window.executor.desktop(method, params));
}

export function onPanelEvent(listener: (event: PanelEvent) => void): void {
  window.executor.onEvent((event) =>
    listener(event.type === 'session' ? { ...event, session: escapeSession(event.session) } : event),
  );
}

export function sendFollowUp(id: string, text: string): Promise<Results['send']> {
  return callHost('send', { id, text, dispatchId: crypto.randomUUID() });
}
