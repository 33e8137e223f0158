import { lstatSync } from 'node:fs';
import { resolve } from 'node:path';
import { LIMITS } from '../../contract/limits.ts';
import type { UnseenEdit } from '../../contract/requests.ts';
import { say } from '../../contract/say.ts';
import { homeOf, isInside } from '../../shared/paths.ts';
import { pathOfCall } from '../journal/tool-calls.ts';
import type { GateContext, GateRequest } from './context.ts';
import { preScreen } from './jev/pre-screen.ts';
import type { JevTransport } from './jev/transport.ts';
import { SessionCheckout } from './red-lines/checkout.ts';
import { type Action, type Intent, type ProjectDoc, type ReviewCase, sizeOf } from './review/case.ts';
import { ModelCalls } from './review/model-calls.ts';
import { readProjectDocs } from './review/project-docs.ts';
import { review } from './review/review.ts';
import type { PreScreen, Verdict } from './verdict.ts';

const SHOWN_EARLIER_CALLS = 40;

export interface Matter {
  /** Null when the edits are reviewed by themselves. */
  request: GateRequest | null;
  unseenEdits: UnseenEdit[];
  shellCwds: (string | null)[];
}

/** The models that judge what code cannot, and what each of them is shown of the session. */
export class Reviewers {
  readonly #context: GateContext;
  readonly #jevTransport: JevTransport;
  readonly #calls: ModelCalls;
  #projectDocs: Promise<ProjectDoc[]> | undefined;

  constructor(context: GateContext, jevTransport: JevTransport) {
    this.#context = context;
    this.#jevTransport = jevTransport;
    this.#calls = new ModelCalls(
      (call, signal) => context.generateText({ ...context.reviewModel, ...call }, signal),
      context.config.review.timeoutMs,
    );
  }

  /** Jev if there is a key, then the fast and the slow review. Rejects if evidence cannot be gathered. */
  async judge(matter: Matter, signal: AbortSignal): Promise<Verdict> {
    const { request } = matter;
    if (request && sizeOf(request.input) > LIMITS.reviewedActionChars) {
      const limit = LIMITS.reviewedActionChars.toLocaleString('en');
      const reason = say('review-too-long', { limit });
      return { stage: 'review-failed', decision: 'ask', reason };
    }
    const intent = this.#intent();
    const screened = request && (await this.#preScreen(request, intent, matter, signal));
    if (screened?.outcome === 'pass') {
      const { outcome: _, ...facts } = screened;
      const reason = say('jev-passed');
      return {
        stage: 'review-fast',
        decision: 'allow',
        reason,
        reviewer: 'jev',
        ...facts,
        preScreen: screened,
      };
    }
    const material = await this.#gather(matter, intent);
    const verdict = await review(material, this.#calls, this.#context.config.review, signal);
    return screened ? { ...verdict, preScreen: screened } : verdict;
  }

  async #preScreen(
    action: Action,
    intent: Intent,
    matter: Matter,
    signal: AbortSignal,
  ): Promise<PreScreen | null> {
    const { config, entry, env, secrets, view } = this.#context;
    const { apiKey, model } = config.review.jev;
    if (!apiKey) return null;
    // Jev would read every relative path as one in the worktree.
    const shellIsAway = matter.shellCwds.some((cwd) => cwd === null || !isInside(entry.cwd, cwd));
    // Nor is it shown earlier calls, so it could not tell a denied action that is being tried another way.
    const followsDenial = view.tools.some(
      (call) => call.state === 'denied' && call.dispatchId === view.dispatch.dispatchId,
    );
    const input = {
      action,
      intent,
      worktree: entry.cwd,
      home: homeOf(env),
      secrets: secrets.values,
      needsMoreEvidence: matter.unseenEdits.length > 0 || shellIsAway || followsDenial,
    };
    return preScreen(input, { apiKey, model, transport: this.#jevTransport }, signal);
  }

  /** From snapshots only: the task file itself lies where the agent can rewrite it. */
  #intent(): Intent {
    const { view, readTask } = this.#context;
    const { offeredSteer } = view;
    const hashes = new Set([...view.tasks, offeredSteer?.taskSha256]);
    return {
      tasks: [...hashes].flatMap((hash) => (hash && readTask(hash)) || []),
      messages: offeredSteer ? [...view.messages, offeredSteer.text] : view.messages,
    };
  }

  async #gather({ request, unseenEdits, shellCwds }: Matter, intent: Intent): Promise<ReviewCase> {
    const { entry, env, config, secrets } = this.#context;
    this.#projectDocs ??= readProjectDocs(entry.repoRoot, env);
    const [projectDocs, dirty] = await Promise.all([this.#projectDocs, this.#context.isDirty()]);
    const evidence = dirty === null ? [] : [`The worktree has ${dirty ? '' : 'no '}uncommitted changes.`];
    const checkout = SessionCheckout.find({ worktree: entry.cwd, mainCheckout: entry.repoRoot, env });
    if (checkout)
      evidence.push(
        checkout.isShared
          ? "The user shares this repository's stash, config and refs."
          : 'This repository is a private clone, with a stash, config and refs of its own.',
      );
    const target = request && pathOfCall(request.input);
    if (target !== null) {
      const exists = lstatSync(resolve(shellCwds[0] ?? entry.cwd, target), { throwIfNoEntry: false });
      evidence.push(`The target file ${exists ? 'already exists' : 'does not exist yet'}.`);
    }
    if (request) {
      evidence.push(
        `The agent's shell stands in ${shellCwds.map((cwd) => cwd ?? 'an unknown folder').join(' or ')}`,
      );
    }
    return secrets.scrubData({
      machine: { worktree: entry.cwd, environment: config.environment, sensitive: config.sensitive },
      projectDocs,
      intent,
      earlierCalls: this.#callsBefore(request?.toolCallId),
      evidence,
      unseenEdits,
      action: request && { toolName: request.toolName, input: request.input },
    });
  }

  #callsBefore(toolCallId: string | null | undefined): string[] {
    const { tools, dispatch } = this.#context.view;
    const calls = tools.filter((call) => call.dispatchId === dispatch.dispatchId);
    const own = calls.findLastIndex((call) => call.toolCallId === toolCallId);
    return calls
      .slice(0, own === -1 ? undefined : own)
      .slice(-SHOWN_EARLIER_CALLS)
      .map(({ state, toolName, summary }) => `${state}: ${toolName}(${summary ?? ''})`);
  }
}
