import { type IpcMainInvokeEvent, ipcMain } from 'electron';
import * as z from 'zod';
import {
  DESKTOP_PARAMS,
  type DesktopMethod,
  type DesktopParams,
  type DesktopResults,
  type Reply,
} from '../../contract/desktop.ts';
import { codeOf, ExecutorError, saidOf } from '../../contract/errors.ts';
import { isPanelMethod, type PanelMethod } from '../../contract/traits.ts';
import { CHANNELS } from './channels.ts';

/** The kinds of window that may call. */
export type Sender = 'panel' | 'changes';

/** A window of changes only reads. */
const OPEN_TO_CHANGES: ReadonlySet<unknown> = new Set<PanelMethod | DesktopMethod>([
  'ready',
  'snapshot',
  'diff',
  'filePatch',
]);

export type DesktopHandlers = {
  [M in DesktopMethod]: (
    params: DesktopParams<M>,
    sender: Sender,
  ) => DesktopResults[M] | Promise<DesktopResults[M]>;
};

export interface PanelCallsDelegate {
  senderOf(event: IpcMainInvokeEvent): Sender | null;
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
  sender: Sender,
): unknown {
  const parsed = SCHEMAS[method].safeParse(params);
  if (!parsed.success) throw new ExecutorError('usage', `${method}: ${z.prettifyError(parsed.error)}`);
  return handlers[method](parsed.data, sender);
}

/** Answers the panel's calls: only from its own page, and only to the methods that the contract lists. */
export function answerPanelCalls(delegate: PanelCallsDelegate): void {
  function answer<M>(
    channel: string,
    methods: z.ZodType<M>,
    call: (method: M, params: unknown, sender: Sender) => unknown,
  ): void {
    ipcMain.handle(channel, async (event, name: unknown, params: unknown): Promise<Reply<unknown>> => {
      try {
        const sender = delegate.senderOf(event);
        if (!sender || (sender === 'changes' && !OPEN_TO_CHANGES.has(name)))
          throw new ExecutorError('usage', 'Only the panel may make this call.');
        const method = methods.safeParse(name);
        if (!method.success) throw new ExecutorError('usage', `The panel may not call ${String(name)}.`);
        return { result: await call(method.data, params, sender) };
      } catch (error) {
        return { error: { code: codeOf(error), said: saidOf(error) } };
      }
    });
  }

  answer(CHANNELS.host, z.custom<PanelMethod>(isPanelMethod), delegate.callHost);
  answer(CHANNELS.desktop, z.object(DESKTOP_PARAMS).keyof(), (method, params, sender) =>
    callDesktop(delegate.desktop, method, params, sender),
  );
}
