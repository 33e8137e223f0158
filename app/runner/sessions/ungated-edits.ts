import type { Message } from '../../contract/message.ts';
import { say } from '../../contract/say.ts';
import type { Gate } from '../gate/gate.ts';
import type { Journal } from '../journal/journal.ts';
import { EDIT_TOOLS } from '../journal/tool-calls.ts';
import type { AgentEvent, ToolInput } from '../zcode/agent-events.ts';

/** Notices edits that ZCode runs without asking, as it does under the user's own allow rules. */
export class UngatedEdits {
  readonly #journal: Pick<Journal, 'record'>;
  readonly #gate: Pick<Gate, 'checkRedLines'>;
  readonly #announced = new Map<string, { toolName: string; input: ToolInput }>();
  readonly #asked = new Set<string>();

  constructor(journal: Pick<Journal, 'record'>, gate: Pick<Gate, 'checkRedLines'>) {
    this.#journal = journal;
    this.#gate = gate;
  }

  noteRequest(toolCallId: string | null): void {
    if (toolCallId) this.#asked.add(toolCallId);
  }

  /** Returns why the turn must stop, when this event shows such an edit crossing a red line. */
  observe(event: AgentEvent): Message | null {
    if (!('toolCallId' in event)) return null;
    const { toolCallId } = event;
    if (event.type === 'call' && EDIT_TOOLS.has(event.toolName)) {
      const input = event.input ?? this.#announced.get(toolCallId)?.input ?? {};
      this.#announced.set(toolCallId, { toolName: event.toolName, input });
    }
    const edit = this.#announced.get(toolCallId);
    if (!edit || (event.type === 'call' && event.step !== 'started')) return null;
    this.#announced.delete(toolCallId);
    const neverRan = event.type === 'call-ended' && (event.how === 'error' || event.how === 'denied');
    if (this.#asked.delete(toolCallId) || neverRan) return null;
    const { toolName } = edit;
    const crossed = this.#gate.checkRedLines(edit).hit;
    this.#journal.record({ type: 'executor.ungated', toolName, toolCallId, ruleId: crossed?.ruleId });
    return crossed && say('ungated-red-line', { toolName, ruleId: crossed.ruleId, why: crossed.why });
  }
}
