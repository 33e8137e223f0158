import { messageOf } from '../../../contract/errors.ts';
import { verbatim } from '../../../contract/message.ts';
import type { Verdict } from '../verdict.ts';
import type { ReviewCase } from './case.ts';
import type { ModelCalls } from './model-calls.ts';
import { type ReviewStage, reviewPrompt } from './prompt.ts';
import { parseSlow, passesFast, type Reply } from './replies.ts';

export interface TokenBudgets {
  fastMaxTokens: number;
  slowMaxTokens: number;
}

function failed(reason: string): Verdict {
  return { stage: 'review-failed', decision: 'ask', reason: verbatim(reason), reviewer: 'zcode' };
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
        reason: verbatim('ordinary work'),
        reviewer: 'zcode',
      };
    }
    const reply = await ask('slow');
    const verdict = parseSlow(reply);
    if (!verdict) {
      return failed(
        reply.cutOff
          ? 'the review was cut off; if this recurs, raise review.slowMaxTokens'
          : 'the review gave no clear verdict',
      );
    }
    const { allow, ...grounds } = verdict;
    return {
      stage: 'review-slow',
      decision: allow ? 'allow' : 'ask',
      ...grounds,
      reason: verbatim(grounds.reason),
      reviewer: 'zcode',
    };
  } catch (error) {
    return failed(`the review failed: ${messageOf(error)}`);
  }
}
