import * as z from 'zod';
import { PermissionOption, Question } from '../../contract/requests.ts';
import type { AgentEvent } from './agent-events.ts';
import type { AppServerDelegate } from './app-server.ts';
import { maybeText, RawEvent, ToolInput } from './protocol.ts';
import { translate } from './translate.ts';

/** A tool's input streams in pieces, and then comes again whole. */
const INPUT_PIECES = new Set<unknown>(['tool_input_start', 'tool_input_delta', 'tool_input_end']);

const StateUpdate = z.object({ reason: z.string() });
const HeadersRequest = z.object({ providerId: z.string() });

const Asking = z.object({ requestId: maybeText, toolCallId: maybeText });

function withOurNames<Asked extends z.infer<typeof Asking>>({ requestId, toolCallId, ...rest }: Asked) {
  return { zcodeRequestId: requestId ?? null, toolCallId: toolCallId ?? null, ...rest };
}

/** An error reply would count as a denial, so whatever ZCode asks is put to the gate in some form. */
const PermissionAsk = Asking.extend({
  toolName: z.string().catch('unknown tool'),
  reason: maybeText,
  input: ToolInput.or(
    z
      .unknown()
      .optional()
      .transform((value): Record<string, unknown> => ({ value })),
  ),
  options: z.array(PermissionOption).catch([]),
}).transform(withOurNames);
export type PermissionAsk = z.infer<typeof PermissionAsk>;

const QuestionAsk = Asking.extend({ questions: z.array(Question).catch([]) }).transform(withOurNames);
export type QuestionAsk = z.infer<typeof QuestionAsk>;

export type PermissionReply =
  | { decision: 'allow' }
  | { decision: 'modify'; modifiedInput: Record<string, unknown> }
  | { decision: 'deny'; reason: string };

/** One value for each question, in order. */
export type QuestionReply = { values: string[] } | { declined: string };

/** What ZCode tells and asks, in our own terms. A reply of null means that none is needed any more. */
export interface AgentListener {
  /** The event as ZCode sent it, for the log. Called before `onEvent`. */
  store?(raw: RawEvent): void;
  onEvent(event: AgentEvent): void;
  onPermission?(ask: PermissionAsk): Promise<PermissionReply | null>;
  onQuestion?(ask: QuestionAsk): Promise<QuestionReply | null>;
  /** The login token for this account provider, if the turn runs on it. */
  tokenFor?(providerId: string): string | null;
}

/** ZCode keeps one answer for each question's text, so questions that read the same share theirs. */
function answersByText(questions: Question[], values: string[]): Record<string, string | undefined> {
  const asked = questions.map((question, index) => ({ ...question, index }));
  return Object.fromEntries(
    asked.map(({ question, index }) => {
      const twins = asked.filter((other) => other.question === question);
      const numbered = twins.map(
        ({ index, header }) => `Question ${index + 1}${header ? ` (${header})` : ''}: ${values[index]}`,
      );
      return [question, twins.length === 1 ? values[index] : numbered.join('; ')];
    }),
  );
}

function answerQuestion(listener: AgentListener, ask: QuestionAsk): Promise<object | null> | undefined {
  return listener.onQuestion?.(ask).then((reply) => {
    if (!reply) return null;
    return 'declined' in reply
      ? { action: 'decline', reason: reply.declined }
      : { action: 'accept', content: { answers: answersByText(ask.questions, reply.values) } };
  });
}

function runtimeHeaders(listener: AgentListener, params: unknown): object {
  const providerId = HeadersRequest.safeParse(params).data?.providerId;
  const apiKey = providerId && listener.tokenFor?.(providerId);
  return apiKey
    ? { headersApplied: true, requestAuth: { apiKey } }
    : { headersApplied: false, errorMessage: 'This turn has no credentials for that provider.' };
}

/** Translates between an app-server's frames and a listener. */
export function delegateFor(listener: AgentListener): AppServerDelegate {
  return {
    onNotification(method, params) {
      if (method === 'state.updated' && StateUpdate.safeParse(params).data?.reason === 'prompt_failed')
        listener.onEvent({ type: 'prompt-failed' });
      const raw = method === 'session/event' ? RawEvent.safeParse(params).data : undefined;
      if (!raw || INPUT_PIECES.has(raw.payload?.kind)) return;
      listener.store?.(raw);
      for (const event of translate(raw)) listener.onEvent(event);
    },
    onRequest(method, params) {
      switch (method) {
        case 'interaction/requestPermission':
          return listener.onPermission?.(PermissionAsk.parse(params));
        case 'interaction/requestUserInput':
          return answerQuestion(listener, QuestionAsk.parse(params));
        case 'interaction/requestProviderRuntimeHeaders':
          return Promise.resolve(runtimeHeaders(listener, params));
        default:
          return undefined;
      }
    },
  };
}
