import { type IpcMainInvokeEvent, ipcMain } from 'electron';
import * as z from 'zod';
import {
  DESKTOP_PARAMS,
  type DesktopMethod,
  type DesktopParams,
  type DesktopResults,
  type Reply,
} from '../../contract/desktop.ts';
import { ExecutorError, toErrorBody } from '../../contract/errors.ts';
import { isPanelMethod, type PanelMethod } from '../../contract/traits.ts';
import { CHANNELS } from './channels.ts';

export type DesktopHandlers = {
  [M in DesktopMethod]: (params: DesktopParams<M>) => DesktopResults[M] | Promise<DesktopResults[M]>;
};

export interface PanelCallsDelegate {
  isTrusted(event: IpcMainInvokeEvent): boolean;
  /** The host checks `params` itself. */
  callHost(method: PanelMethod, params: unknown): Promise<unknown>;
  desktop: DesktopHandlers;
}

// Seen through this mapped type, a method's schema and its handler are known to agree.
const SCHEMAS: { [M in DesktopMethod]: z.ZodType<DesktopParams<M>> } = DESKTOP_PARAMS;

function callDesktop<M extends DesktopMethod>(
  handlers: DesktopHandlers,
  method: M,
  params: unknown,
): unknown {
  const parsed = SCHEMAS[method].safeParse(params);
  if (!parsed.success) throw new ExecutorError('usage', `${method}: ${z.prettifyError(parsed.error)}`);
  return handlers[method](parsed.data);
}

/** Answers the panel's calls: only from its own page, and only to the methods that the contract lists. */
export function answerPanelCalls(delegate: PanelCallsDelegate): void {
  function answer<M>(
    channel: string,
    methods: z.ZodType<M>,
    call: (method: M, params: unknown) => unknown,
  ): void {
    ipcMain.handle(channel, async (event, name: unknown, params: unknown): Promise<Reply<unknown>> => {
      try {
        if (!delegate.isTrusted(event))
          throw new ExecutorError('usage', 'Only the panel may make this call.');
        const method = methods.safeParse(name);
        if (!method.success) throw new ExecutorError('usage', `The panel may not call ${String(name)}.`);
        return { result: await call(method.data, params) };
      } catch (error) {
        return { error: toErrorBody(error) };
      }
    });
  }

  answer(CHANNELS.host, z.custom<PanelMethod>(isPanelMethod), delegate.callHost);
  answer(CHANNELS.desktop, z.object(DESKTOP_PARAMS).keyof(), (method, params) =>
    callDesktop(delegate.desktop, method, params),
  );
}
