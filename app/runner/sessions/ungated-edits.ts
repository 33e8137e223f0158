import type { Gate } from '../gate/gate.ts';
import type { Action } from '../gate/review/case.ts';
import type { Journal } from '../journal/journal.ts';
import { announcedCall, EDIT_TOOLS } from '../journal/tool-calls.ts';
import type { ZcodeEvent } from '../zcode/protocol.ts';

/** Notices edits that ZCode runs without asking, as it does under the user's own allow rules. */
export class UngatedEdits {
  readonly #journal: Journal;
  readonly #gate: Gate;
  readonly #announced = new Map<string, Action>();
  readonly #asked = new Set<string>();

  constructor(journal: Journal, gate: Gate) {
    this.#journal = journal;
    this.#gate = gate;
  }

  noteRequest(toolCallId: string | undefined): void {
    if (toolCallId) this.#asked.add(toolCallId);
  }

  /** Returns why the turn must stop, when this event shows such an edit crossing a red line. */
  observe(event: ZcodeEvent): string | null {
    const call = announcedCall(event);
    if (call && EDIT_TOOLS.has(call.toolName)) {
      const input = call.input ?? this.#announced.get(call.toolCallId)?.input ?? {};
      this.#announced.set(call.toolCallId, { toolName: call.toolName, input });
    }
    if (event.type !== 'tool.updated') return null;
    const { kind, toolCallId = '' } = event.payload;
    const edit = this.#announced.get(toolCallId);
    if (kind === 'scheduled' || !edit) return null;
    this.#announced.delete(toolCallId);
    if (kind === 'error' || this.#asked.delete(toolCallId)) return null;
    const crossed = this.#gate.checkRedLines(edit).hit;
    this.#journal.record({
      type: 'executor.ungated',
      toolName: edit.toolName,
      toolCallId,
      ruleId: crossed?.ruleId,
    });
    if (!crossed) return null;
    return `The turn was stopped, because ZCode ran ${edit.toolName} without asking and it crossed a red line (${crossed.ruleId}): ${crossed.why}. Check that file, and remove the allow rule in ZCode.`;
  }
}
