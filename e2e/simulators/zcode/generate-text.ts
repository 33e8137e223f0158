import { abortable, delay, hold, pickRule, record, script, uuid, violation } from './folder.ts';
import type { Params, Selection } from './messages.ts';
import { reportUsage } from './model-call.ts';
import { reachProvider } from './network.ts';
import { checkSelection, providerOf } from './providers.ts';
import type { Json } from './records.ts';
import { internalError } from './rpc-error.ts';
import { loadedSessions } from './session.ts';
import { spend } from './timings.ts';

const operations = new Map<string | undefined, AbortController>();

function reach(selection: Selection, querySource: string): void {
  const provider = providerOf(selection);
  try {
    if (provider) reachProvider(provider, querySource);
  } catch (error) {
    throw internalError((error as Error).message);
  }
}

export async function testModelConnectivity({
  selection,
}: Params<'provider/testModelConnectivity'>): Promise<Json> {
  checkSelection(selection);
  reach(selection, 'connectivity');
  await spend('review');
  return { success: true };
}

export async function generateText(params: Params<'workspace/generateText'>): Promise<Json> {
  const { selection, operationId, querySource, workspace } = params;
  checkSelection(selection);
  if (providerOf(selection)?.mode === 'off-peak') {
    violation('workspace/generateText cannot carry an off-peak ticket');
    throw internalError('off-peak ticket is invalid');
  }
  const prompt = [...(params.messages ?? []).map(({ content }) => content), params.prompt ?? []]
    .flat()
    .join('\n');
  record('review', { prompt, params });
  reach(selection, querySource);
  const review = pickRule('reviews', script().reviews, prompt) ?? {};
  const cancel = new AbortController();
  if (!review.ignoreCancel) operations.set(operationId, cancel);
  const signal = operationId ? cancel.signal : AbortSignal.timeout(60_000);
  try {
    await spend('review', signal);
    if (review.delayMs) await delay(review.delayMs, signal);
    if (review.hold) await hold(review.hold, signal);
    if (review.hang) await abortable(signal, () => undefined);
  } catch {
    throw internalError('This operation was aborted');
  } finally {
    operations.delete(operationId);
  }
  if (review.error) throw internalError(review.error);
  const { text = 'Y', finishReason = 'stop' } = review;
  const [inputTokens, outputTokens] = [Math.ceil(prompt.length / 4), Math.ceil(text.length / 4)];
  const usage = { inputTokens, outputTokens, totalTokens: inputTokens + outputTokens };
  const borrowed = [...loadedSessions.values()].find(
    ({ stored }) => stored.workspace.workspaceKey === workspace.workspaceKey,
  );
  if (borrowed) {
    const request = { querySource, requestId: uuid(), attempt: 1, maxAttempts: 11 };
    borrowed.emit('session.updated', { querySource, messages: [{ role: 'user', content: prompt }] });
    borrowed.emit('session.updated', { ...request, type: 'model_request_started' });
    reportUsage(borrowed, request, usage, { content: text, toolCallCount: 0 });
  }
  return { text, selection, finishReason, usage };
}

export function cancelGenerateText({ operationId }: Params<'workspace/cancelGenerateText'>): Json {
  const operation = operations.get(operationId);
  operation?.abort();
  return { operationId, cancelled: operation !== undefined };
}
