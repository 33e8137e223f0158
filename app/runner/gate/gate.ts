import { saidOf } from '../../contract/errors.ts';
import type { Message } from '../../contract/message.ts';
import type { GateStage, UnseenEdit } from '../../contract/requests.ts';
import { say } from '../../contract/say.ts';
import { type Env, expandHome, homeOf } from '../../shared/paths.ts';
import { agentEnv } from '../base/agent-env.ts';
import type { AgentEvent } from '../zcode/agent-events.ts';
import { proxySettingOf } from '../zcode/proxy-setting.ts';
import type { GateContext, GateRequest } from './context.ts';
import { httpTransport, JEV_ENDPOINT, type JevTransport } from './jev/transport.ts';
import { checkRedLines, type RedLineCheck } from './red-lines/check.ts';
import { resolveLikeKernel } from './red-lines/resolve-path.ts';
import type { Action } from './review/case.ts';
import { Reviewers } from './reviewers.ts';
import { outlivesItsCall, ShellTracker } from './shell.ts';
import { UnseenEdits } from './unseen-edits.ts';
import type { Verdict } from './verdict.ts';

export interface GateDecision {
  /** The body of the request's one `executor.gate` event. */
  verdict: Verdict;
  /** For the person's card. */
  unseenEdits?: UnseenEdit[];
  /** Called just before ZCode is told "allow", whether the gate or a person decided it. */
  onAllowed(): void;
}

function ask(stage: GateStage, reason: Message): Verdict {
  return { stage, decision: 'ask', reason };
}

function gateError(error: unknown): Verdict {
  return ask('gate-error', say('gate-failed', { cause: saidOf(error) }));
}

/** Decides who answers each permission request of one ZCode process: code, a model or a person. */
export class Gate {
  readonly #context: GateContext;
  readonly #agentEnv: Env;
  readonly #shell: ShellTracker;
  readonly #unseen: UnseenEdits;
  readonly #reviewers: Reviewers;

  constructor(
    context: GateContext,
    jevTransport: JevTransport = httpTransport(
      JEV_ENDPOINT,
      context.config.review.jev.proxy,
      proxySettingOf(context.env),
    ),
  ) {
    this.#context = context;
    this.#agentEnv = agentEnv(context.env, { cwd: context.entry.cwd, passEnv: context.config.passEnv }).env;
    this.#shell = new ShellTracker(
      context.entry.cwd,
      (input) => this.checkRedLines({ toolName: 'Bash', input }).shellCwds,
    );
    this.#unseen = new UnseenEdits(context);
    this.#reviewers = new Reviewers(context, jevTransport);
  }

  /** Never rejects and never denies. `open` aborts once the request is answered or given up. */
  async decide(request: GateRequest, open: AbortSignal): Promise<GateDecision> {
    let shown = this.#unseen.toShowWith(request, open);
    const stages = async (): Promise<Verdict> => {
      const stopped = this.#stop(request);
      if (stopped) return stopped;
      if (this.#isConfinedCommand(request)) {
        shown = [];
        return { stage: 'confined', decision: 'allow', reason: say('command-confined') };
      }
      const admission = this.#unseen.admit(request, this.#shell.cwds);
      if (admission === 'admitted') {
        return { stage: 'in-scope', decision: 'allow', reason: say('edit-in-scope') };
      }
      if (admission === 'full') shown = this.#unseen.all;
      const matter = { request, unseenEdits: shown, shellCwds: this.#shell.cwds };
      const verdict = await this.#reviewers.judge(matter, open);
      // A review takes seconds, in which another command may have moved the shell or laid a link.
      return (verdict.decision === 'allow' && this.#stop(request)) || verdict;
    };
    const verdict = await stages().catch(gateError);
    return {
      verdict,
      unseenEdits: shown.length > 0 ? shown : undefined,
      onAllowed: () => this.#noteAllowed(request, shown),
    };
  }

  /** The turn is over and ZCode is still there: the last chance to review unseen edits. */
  async finishTurn(signal: AbortSignal): Promise<void> {
    const unseenEdits = this.#unseen.all;
    if (unseenEdits.length === 0 || !this.#context.config.review.enabled) return;
    const matter = { request: null, unseenEdits, shellCwds: [] };
    const verdict = await this.#reviewers.judge(matter, signal).catch(gateError);
    const cleared = verdict.decision === 'allow';
    if (cleared) this.#unseen.markSeen(unseenEdits);
    this.#context.record({
      type: cleared ? 'executor.edits_cleared' : 'executor.edits_uncleared',
      ...verdict,
      paths: [...new Set(unseenEdits.map((edit) => edit.path))],
    });
  }

  observe(event: AgentEvent): void {
    // A command that passes its time-out is not ended: ZCode moves it to the background.
    if (event.type === 'call-ended' && event.backgrounded)
      this.#context.record({ type: 'executor.background' });
    this.#shell.observe(event);
    this.#unseen.observe(event);
  }

  checkRedLines({ toolName, input }: Action): RedLineCheck {
    const { entry, env, dataDir, socketPath, view, secrets } = this.#context;
    return checkRedLines(toolName, input, {
      worktree: entry.cwd,
      mainCheckout: entry.repoRoot,
      home: homeOf(env),
      dataDir,
      socketPath,
      taskFiles: view.taskFiles,
      env: this.#agentEnv,
      secrets: secrets.values,
      shellCwds: this.#shell.cwds,
    });
  }

  /** The real path that an edit's `file_path` leads to. Null if that cannot be told. */
  targetOf(path: string): string | null {
    const { entry, env } = this.#context;
    const [cwd] = this.#shell.cwds;
    return resolveLikeKernel(expandHome(path, homeOf(env)), cwd ?? entry.cwd);
  }

  #isConfinedCommand({ toolName, input }: GateRequest): boolean {
    return toolName === 'Bash' && typeof input.command === 'string' && !!this.#context.sandbox?.needsNoReview;
  }

  /** Why only a person may answer, if that is so. */
  #stop(request: GateRequest): Verdict | null {
    const { hit } = this.checkRedLines(request);
    if (hit) return { ...ask('hard', hit.why), ruleId: hit.ruleId };
    if (!request.options.some((option) => option.kind === 'allow_once')) {
      return ask('no-allow-option', say('no-allow-once'));
    }
    if (this.#context.sandbox && request.toolName === 'Bash' && request.input.dangerouslyDisableSandbox)
      return ask('leaves-sandbox', say('command-leaves-sandbox'));
    return this.#context.config.review.enabled ? null : ask('review-disabled', say('review-switched-off'));
  }

  #noteAllowed(request: GateRequest, shown: UnseenEdit[]): void {
    this.#unseen.markSeen(shown);
    this.#unseen.noteAllowed(request);
    if (request.toolName !== 'Bash') return;
    this.#shell.run(request.toolCallId, request.input);
    if (outlivesItsCall(request.input)) this.#context.record({ type: 'executor.background' });
  }
}
