import { isInside } from '../../shared/paths.ts';
import type { AgentEvent } from '../zcode/agent-events.ts';

type Input = Record<string, unknown>;
type Cwds = (string | null)[];

const RESET_NOTICE = /Shell cwd was reset to [^\n]*\s*$/;

// Read from the raw text, so that it also holds inside `bash -c '…'`. A false match only costs model calls.
const DETACHES =
  /(?<![&|<>])&(?=$|[\s)'"])|\b(?:nohup|setsid|disown|coproc|tmux|pm2|daemonize)\b|\bscreen +-|--(?:detach|daemon)\b|\b(?:docker|podman)\b[^\n]{0,200} -d\b/;

/** Whether a command may go on running, and so run later edits, after its tool call has ended. */
export function outlivesItsCall({ command, run_in_background }: Input): boolean {
  return Boolean(run_in_background) || (typeof command === 'string' && DETACHES.test(command));
}

/** Follows where ZCode's shell may stand, since `cd` carries over from one call to the next. */
export class ShellTracker {
  /** A null entry is a place that cannot be told. */
  cwds: Cwds;
  readonly #worktree: string;
  readonly #cwdsAfter: (input: Input) => Cwds;
  readonly #calls = new Map<string, { input: Input; before?: Cwds }>();

  constructor(worktree: string, cwdsAfter: (input: Input) => Cwds) {
    this.cwds = [worktree];
    this.#worktree = worktree;
    this.#cwdsAfter = cwdsAfter;
  }

  /** The command is about to run. */
  run(toolCallId: string | null, input: Input): void {
    if (toolCallId) this.#calls.set(toolCallId, { input, before: this.cwds });
    this.cwds = this.#cwdsAfter(input);
  }

  observe(event: AgentEvent): void {
    if (event.type !== 'call' && event.type !== 'call-ended') return;
    const { toolCallId } = event;
    if (event.type === 'call' && event.toolName === 'Bash' && event.input && !this.#calls.has(toolCallId))
      this.#calls.set(toolCallId, { input: event.input });
    const call = this.#calls.get(toolCallId);
    const hasRun =
      event.type === 'call' ? event.step === 'started' : event.how === 'ok' || event.how === 'failed';
    // ZCode runs a bare `cd` without asking.
    if (call && !call.before && hasRun) this.run(toolCallId, call.input);
    if (event.type === 'call') return;
    let { cwds } = this;
    // ZCode keeps a `cd` only from a command that exits 0 in the foreground.
    if (event.how !== 'ok' || event.backgrounded)
      cwds = [...cwds, ...(this.#calls.get(toolCallId)?.before ?? [])];
    if (call && RESET_NOTICE.test(event.output.slice(-4096))) {
      // ZCode undoes only a `cd` that left the worktree. The notice could also be the command's own output.
      cwds = cwds.map((cwd) => (cwd !== null && isInside(this.#worktree, cwd) ? cwd : this.#worktree));
    }
    this.cwds = [...new Set(cwds)];
    this.#calls.delete(toolCallId);
  }
}
