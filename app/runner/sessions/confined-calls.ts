import { messageOf, saidOf } from '../../contract/errors.ts';
import type { Message } from '../../contract/message.ts';
import type { GateStage } from '../../contract/requests.ts';
import type { Opening } from '../../contract/sandbox.ts';
import { say } from '../../contract/say.ts';
import type { Gate } from '../gate/gate.ts';
import { EDIT_TOOLS } from '../journal/tool-calls.ts';
import type { Enclosure } from '../sandbox/enclosure.ts';
import { FileChange, makeChange } from '../sandbox/outside-edit.ts';
import type { PermissionAsk, PermissionReply } from '../zcode/agent-delegate.ts';
import type { AgentEvent, ToolInput } from '../zcode/agent-events.ts';
import type { AttemptControl } from './attempt-control.ts';
import type { AttemptPort } from './session-port.ts';

/** Approving a command that was stopped for another reason lets it run, but confined. */
const OPENING_STAGES: ReadonlySet<GateStage> = new Set(['hard', 'leaves-sandbox']);

/** Sees to it that each of a fenced ZCode's calls runs where the gate, or the person, meant it to. */
export class ConfinedCalls {
  readonly #session: AttemptPort;
  readonly #control: AttemptControl;
  readonly #enclosure: Enclosure;
  readonly #gate: Pick<Gate, 'targetOf'>;
  readonly #commands = new Map<string, ToolInput>();

  constructor(
    session: AttemptPort,
    control: AttemptControl,
    enclosure: Enclosure,
    gate: Pick<Gate, 'targetOf'>,
  ) {
    this.#session = session;
    this.#control = control;
    this.#enclosure = enclosure;
    this.#gate = gate;
  }

  /** What a person's approval of this request would do outside the sandbox. */
  async openingFor({ toolName, input }: PermissionAsk, stage: GateStage): Promise<Opening | undefined> {
    if (toolName === 'Bash' && OPENING_STAGES.has(stage)) {
      const changes = await this.#control.changesSoFar().catch(() => null);
      return { kind: 'command', effect: say('sandbox-opens-command'), changes };
    }
    const change = EDIT_TOOLS.has(toolName) ? FileChange.safeParse(input).data : undefined;
    // Resolved now, so that no link laid while the person reads can move it.
    const path = change && this.#gate.targetOf(change.file_path);
    if (!path || this.#enclosure.letsZcodeWrite(path)) return undefined;
    return { kind: 'edit', effect: say('sandbox-opens-edit', { path }), path };
  }

  /** The reply to a request that is allowed. `opening` is the one that a person approved. */
  allow({ toolName, toolCallId, input }: PermissionAsk, opening: Opening | undefined): PermissionReply {
    if (opening?.kind === 'edit') return this.#makeEdit(toolCallId, opening.path, FileChange.parse(input));
    if (toolName !== 'Bash' || typeof input.command !== 'string') return { decision: 'allow' };
    const command = this.#enclosure.tickets.issue(toolCallId, input.command, opening?.kind === 'command');
    return { decision: 'modify', modifiedInput: { ...input, command } };
  }

  /** Returns why the turn must stop, when this event shows a command that the broker never saw. */
  observe(event: AgentEvent): Message | null {
    if (event.type === 'call' && event.toolName === 'Bash')
      this.#commands.set(event.toolCallId, event.input ?? this.#commands.get(event.toolCallId) ?? {});
    if (event.type !== 'call-ended') return null;
    const input = this.#commands.get(event.toolCallId);
    this.#commands.delete(event.toolCallId);
    // A background command is reported before its shell has started.
    if (!input || input.run_in_background || event.backgrounded) return null;
    const wasApprovalUnused = this.#enclosure.tickets.withdraw(event.toolCallId);
    const hasRun = event.how === 'ok' || event.exitCode !== null;
    if (!hasRun || input.command === '') return null;
    if (!this.#enclosure.claimCall()) return say('sandbox-bypassed');
    if (wasApprovalUnused) this.#control.warn(say('sandbox-approval-unused'));
    return null;
  }

  /** The fence would stop ZCode's own tool, so it is told not to run it. */
  #makeEdit(toolCallId: string | null, path: string, change: FileChange): PermissionReply {
    const note = (how: 'ok' | 'failed'): void => {
      if (toolCallId) this.#session.journal.record({ type: 'executor.carried_out', toolCallId, how });
    };
    try {
      makeChange(path, change);
    } catch (error) {
      note('failed');
      this.#control.warn(say('sandbox-edit-failed', { path, cause: saidOf(error) }));
      return { decision: 'deny', reason: `The user approved this, but it failed: ${messageOf(error)}` };
    }
    note('ok');
    return {
      decision: 'deny',
      reason: `This is not a refusal. The user approved the change, and since ${path} is outside your sandbox, it has been made for you. Do not repeat it. Go on with the task.`,
    };
  }
}
