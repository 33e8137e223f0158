import { LIMITS } from '../../contract/limits.ts';
import type { UnseenEdit } from '../../contract/requests.ts';
import { EDIT_TOOLS } from '../journal/tool-calls.ts';
import { scopeMatcher } from '../workspace/scope.ts';
import type { AgentEvent } from '../zcode/agent-events.ts';
import type { GateContext, GateRequest } from './context.ts';
import { inScopePath, type Reach } from './in-scope.ts';
import { sizeOf } from './review/case.ts';

const RUNS_NO_CODE = new Set([...EDIT_TOOLS, 'Read', 'Glob', 'Grep', 'WebFetch', 'WebSearch']);

/** Lets in-scope edits through unreviewed, and sees to it that each is shown before anything can run it. */
export class UnseenEdits {
  readonly #context: GateContext;
  /**
   * Commands that are being judged or are running. They were shown the edits made before them, so while there
   * is one, no edit may join unseen.
   */
  readonly #commands = new Map<GateRequest, 'asking' | 'running'>();
  #covers: ((path: string) => boolean) | undefined;

  constructor(context: GateContext) {
    this.#context = context;
  }

  get all(): UnseenEdit[] {
    return [...this.#context.view.unseenEdits];
  }

  /** The edits that whoever judges this request must be shown. `open` aborts once the request is over. */
  toShowWith(request: GateRequest, open: AbortSignal): UnseenEdit[] {
    if (RUNS_NO_CODE.has(request.toolName) || open.aborted) return [];
    this.#commands.set(request, 'asking');
    open.addEventListener('abort', () => {
      if (this.#commands.get(request) === 'asking') this.#commands.delete(request);
    });
    return this.all;
  }

  /** Stores the request as unseen if it needs no review. `full`: it would, but enough edits are waiting. */
  admit(request: GateRequest, shellCwds: Reach['shellCwds']): 'admitted' | 'full' | 'needs-review' {
    const { entry, view, record, sandbox } = this.#context;
    const { scope, steers, hasBackgroundCommand } = view.dispatch;
    // Nothing unconfined will run the edit, so nobody has to see it first.
    const staysConfined = sandbox?.needsNoReview ?? false;
    const mayRunUnseen = !staysConfined && (hasBackgroundCommand || this.#commands.size > 0);
    const undisturbed = steers.length === 0 && !view.offeredSteer && !mayRunUnseen;
    if (!scope || !entry.isWorktree || !undisturbed) return 'needs-review';
    this.#covers ??= scopeMatcher(scope);
    const path = inScopePath(request, { worktree: entry.cwd, shellCwds, covers: this.#covers });
    if (path === null) return 'needs-review';
    if (staysConfined) return 'admitted';
    const { requestId, toolName, input } = request;
    const size = view.unseenEdits.reduce((sum, edit) => sum + sizeOf(edit.input), sizeOf(input));
    if (size > LIMITS.unseenEditChars) return 'full';
    // At once, not when ZCode is answered: a command can arrive in between.
    record({ type: 'executor.edit_unseen', edit: { requestId, toolName, path, input } });
    return 'admitted';
  }

  markSeen(edits: UnseenEdit[]): void {
    const requestIds = edits.map((edit) => edit.requestId);
    if (edits.length > 0) this.#context.record({ type: 'executor.edits_seen', requestIds });
  }

  noteAllowed(request: GateRequest): void {
    // Only of a call that ZCode has announced will it also report the end.
    const willReport = this.#context.view.tools.some(
      (call) => call.toolCallId === request.toolCallId && call.state === 'running',
    );
    if (willReport && this.#commands.has(request)) this.#commands.set(request, 'running');
  }

  observe(event: AgentEvent): void {
    if (event.type !== 'call-ended') return;
    for (const request of this.#commands.keys())
      if (request.toolCallId === event.toolCallId) this.#commands.delete(request);
  }
}
