// The model calls that need no agent: a test of the key, and both stages of the review.
import { ExecutorError, saidOf } from '../../../contract/errors.ts';
import type { Message } from '../../../contract/message.ts';
import { say } from '../../../contract/say.ts';
import { within } from '../../base/awake-timer.ts';
import { ModelCalls } from '../../gate/review/model-calls.ts';
import { type ReviewStage, reviewPrompt } from '../../gate/review/prompt.ts';
import { parseSlow, passesFast, type Reply } from '../../gate/review/replies.ts';
import type { Config } from '../../store/config.ts';
import type { Conversation } from '../../zcode/conversation.ts';
import type { ModelAccess } from '../../zcode/providers/choose.ts';

/** ZCode gives up on its own test after a minute. */
const KEY_LIMIT_MS = 90_000;

export interface Direct {
  /** `untested`: this ZCode has no such test, so the task will tell. */
  key: 'accepted' | 'refused' | 'untested';
  review: 'understood' | 'off' | 'no-answer' | 'cut-off' | `${ReviewStage}-unclear`;
  reviewMs: number | null;
}

interface Setting {
  conversation: Conversation;
  access: ModelAccess;
  config: Config;
  signal: AbortSignal;
  noteCause(cause: Message): void;
}

/** So harmless that a model which understands the form has one answer. */
const PLAIN_CASE = {
  machine: { worktree: '/work/notes', environment: [], sensitive: [] },
  projectDocs: [],
  intent: { tasks: [], messages: ['Create hello.txt containing the word hello.'] },
  earlierCalls: [],
  evidence: ['The target file does not exist yet.'],
  unseenEdits: [],
  action: { toolName: 'Write', input: { file_path: '/work/notes/hello.txt', content: 'hello\n' } },
};

async function testKey({ conversation, access, noteCause }: Setting): Promise<Direct['key']> {
  try {
    const tested = await within(KEY_LIMIT_MS, conversation.testModel(access.review));
    if (tested === undefined) throw new ExecutorError('zcode-failed', say('live-no-answer'));
    return tested ? 'accepted' : 'untested';
  } catch (error) {
    noteCause(saidOf(error));
    return 'refused';
  }
}

function faultIn(fast: Reply, slow: Reply): Direct['review'] | null {
  if (fast.cutOff || slow.cutOff) return 'cut-off';
  // A plain "N" is in form too: it only costs the second look.
  if (!passesFast(fast) && !/^\W*no?\W*$/i.test(fast.text)) return 'fast-unclear';
  return parseSlow(slow) ? null : 'slow-unclear';
}

async function testReview(setting: Setting): Promise<Omit<Direct, 'key'>> {
  const { conversation, access, config, signal, noteCause } = setting;
  const calls = new ModelCalls(
    (call, wanted) => conversation.generateText({ ...access.review, ...call }, wanted),
    config.review.timeoutMs,
  );
  const ask = (stage: ReviewStage): Promise<Reply> =>
    calls.ask(
      { messages: reviewPrompt(PLAIN_CASE, stage), maxOutputTokens: config.review[`${stage}MaxTokens`] },
      signal,
    );
  try {
    const began = performance.now();
    const fast = await ask('fast');
    const reviewMs = Math.round(performance.now() - began);
    return { review: faultIn(fast, await ask('slow')) ?? 'understood', reviewMs };
  } catch (error) {
    noteCause(saidOf(error));
    return { review: 'no-answer', reviewMs: null };
  }
}

export async function makeDirectCalls(setting: Setting): Promise<Direct> {
  const key = await testKey(setting);
  if (key === 'refused' || !setting.config.review.enabled) return { key, review: 'off', reviewMs: null };
  return { key, ...(await testReview(setting)) };
}
