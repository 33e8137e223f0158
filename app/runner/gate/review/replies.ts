export interface Reply {
  text: string;
  /** The model was stopped before it had finished, so its last word on the matter is unknown. */
  cutOff: boolean;
}

export interface SlowVerdict {
  allow: boolean;
  ruleId?: string;
  /** The model's own words, which may be none. */
  reason: string;
}

const MAX_REASON_CHARS = 600;

// As the first or last word only: `npm init -y` in the middle of a warning is no answer.
const YES = /^[\s*_`"'([]*y(?:es)?(?![\p{L}\p{N}?])|(?<![\p{L}\p{N}$./=-])y(?:es)?[\s*_`"')\].!。]{0,8}$/iu;
const NO = /(?<![a-z0-9])no?(?![a-z0-9])/i;

const VERDICT_LINE = /^[\s#*_`]*(?:verdict|结论)[\s*_]*[:：][\s*_`]*(allow|ask|deny)(?![a-z-])(.*)$/i;
const HEDGE = /\b(?:ask|deny|if|unless|only|but)\b|[?？|]/i;
const RULE_ID = /^[\s*_`<([:：]*([a-z]+(?:-[a-z0-9]+){1,5})[\s*_`>)\].:]*/i;

export function passesFast({ text, cutOff }: Reply): boolean {
  return !cutOff && YES.test(text.trim()) && !NO.test(text);
}

/** Null when the reply settles nothing. `deny` only ever means that a person is asked. */
export function parseSlow({ text, cutOff }: Reply): SlowVerdict | null {
  const lines = text.trim().split(/\r?\n/);
  const verdicts = lines.flatMap((line, index) => {
    const [, word, rest = ''] = VERDICT_LINE.exec(line) ?? [];
    return word ? [{ allow: word.toLowerCase() === 'allow', rest, index }] : [];
  });
  // Wherever it stands, an objection outweighs an allow.
  const verdict = verdicts.find(({ allow }) => !allow) ?? verdicts[0];
  if (!verdict) return null;
  if (verdict.allow) {
    // A verdict in a code block is a quotation, perhaps of the agent.
    const quoted = verdict.index > 1 && lines.slice(0, verdict.index).filter(isCodeFence).length % 2 === 1;
    if (cutOff || quoted || HEDGE.test(verdict.rest)) return null;
  }
  const named = verdict.allow ? null : RULE_ID.exec(verdict.rest);
  const reason = [verdict.rest.slice(named?.[0].length), ...lines.filter((line) => !VERDICT_LINE.test(line))]
    .join(' ')
    .replace(/\s+/g, ' ')
    .replace(/^[\s*_`.:,-]*(?:(?:reason|理由)[*_]*[:：][\s*_]*)?/i, '')
    .trim();
  return {
    allow: verdict.allow,
    ...(named?.[1] && { ruleId: named[1].toLowerCase() }),
    reason: reason.slice(0, MAX_REASON_CHARS),
  };
}

function isCodeFence(line: string): boolean {
  return line.trimStart().startsWith('```');
}
