import { escapeAllInvisible, escapeControls } from '../../contract/escape.ts';
import type { Question } from '../../contract/requests.ts';
import type { SessionSnapshot } from '../../contract/sessions.ts';

/** A carriage return before a newline is a line's end as Windows writes it, and hides nothing. */
export function escapeLines(text: string, spell = escapeControls): string {
  return text.split('\r\n').map(spell).join('\r\n');
}

/** A copy with every string value escaped. Keys stay as they are: two could become one, and hide a field. */
export function escapeStrings<Value>(value: Value, spell?: (text: string) => string): Value;
export function escapeStrings(value: unknown, spell = escapeControls): unknown {
  if (typeof value === 'string') return escapeLines(value, spell);
  if (Array.isArray(value)) return value.map((item) => escapeStrings(item, spell));
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, escapeStrings(item, spell)]));
}

/** An option's `value` is never shown, and must go back to the host exactly as it came. */
function escapeQuestion(question: Question): Question {
  const options = question.options.map((option) => ({ ...escapeStrings(option), value: option.value }));
  return { ...escapeStrings(question), options };
}

export function escapeSession({ requests, ...session }: SessionSnapshot): SessionSnapshot {
  return {
    ...escapeStrings(session),
    requests: requests.map((request) =>
      request.kind === 'question'
        ? { ...escapeStrings(request), questions: request.questions.map(escapeQuestion) }
        : escapeStrings(request, escapeAllInvisible),
    ),
  };
}
