import { saidOf } from '../../../contract/errors.ts';
import { type Message, verbatim } from '../../../contract/message.ts';
import { say } from '../../../contract/say.ts';
import type { Verdict } from '../verdict.ts';
import type { ReviewCase } from './case.ts';
import type { ModelCalls } from './model-calls.ts';
import { type ReviewStage, reviewPrompt } from './prompt.ts';
import { parseSlow, passesFast, type Reply } from './replies.ts';

export interface TokenBudgets {
  fastMaxTokens: number;
  slowMaxTokens: number;
}

function failed(reason: Message): Verdict {
  return { stage: 'review-failed', decision: 'ask', reason, reviewer: 'zcode' };
}

/** A fast look, then a slow one unless that passed. It allows or asks; it never denies and never rejects. */
export async function review(
  material: ReviewCase,
  calls: ModelCalls,
  budgets: TokenBudgets,
  signal: AbortSignal,
): Promise<Verdict> {
  const ask = (stage: ReviewStage): Promise<Reply> =>
    calls.ask(
      { messages: reviewPrompt(material, stage), maxOutputTokens: budgets[`${stage}MaxTokens`] },
      signal,
    );
  try {
    if (passesFast(await ask('fast'))) {
      return {
        stage: 'review-fast',
        decision: 'allow',
        reason: say('review-ordinary'),
        reviewer: 'zcode',
      };
    }
    const reply = await ask('slow');
    const verdict = parseSlow(reply);
    if (!verdict) return failed(say(reply.cutOff ? 'review-cut-off' : 'review-unclear'));
    const { allow, ...grounds } = verdict;
    return {
      stage: 'review-slow',
      decision: allow ? 'allow' : 'ask',
      ...grounds,
      reason: grounds.reason ? verbatim(grounds.reason) : say('review-no-reason'),
      reviewer: 'zcode',
    };
  } catch (error) {
    return failed(say('review-threw', { cause: saidOf(error) }));
  }
}
