const BATCH_CHARS = 256 * 1024;
/** How far a finding's lines can reach, either way. */
const REACH_CHARS = 8 * 1024;
const LINE_CHARS = 300;
const LINES_BEFORE = 2;
const LINES_AFTER = 24;
const FOUND = { lines: 60, chars: 5000 };
const LAST_LINES = { alone: 40, withFindings: 15 };

/** Surest first, so that errors which passing tests log cannot crowd out a runner's own word. */
const SIGNS = [
  /^[ \t]*(?:not ok\b|[✗✘✖✕×]|● (?!Console)|_{3,} .+ _{3,}$|Failures?:)|\bFAIL(?:ED|URE)?\b|\b[1-9]\d* failing\b|AssertionError|panicked at/gm,
  /\berror(?:\[\w+\]| [A-Z]+\d+)?:|(?:Error|Exception)\b|\bERROR\b|^Traceback|^(?:panic|fatal):|: \*\*\* |^[ \t]*\d+:\d+ +error\b/gm,
  /fail|error|expected|assert|mismatch|not found|denied|timed out|\bgot\b|失败|错误/gi,
];
const PASSED =
  /^\s*(?:ok\b|[✓✔√]|(?:--- )?PASS|# Subtest:|=== RUN)|\bPASSED\b|\.\.\. ok$|# (?:TODO|SKIP)\b|^\W*(?:fail\w* 0|0 fail\w*)$/;

interface Line {
  /** Where it starts and ends in the whole output. */
  start: number;
  end: number;
  text: string;
}

/** Picks, from output of any length, the lines that show why it failed. */
export class Excerpt {
  /** The end of the output so far, and how much came before. */
  #text = '';
  #dropped = 0;
  readonly #searches = SIGNS.map((sign) => ({ sign, from: 0, lines: [] as Line[] }));

  add(text: string): void {
    this.#text += text;
    if (this.#text.length < BATCH_CHARS) return;
    this.#search(this.#text.length - REACH_CHARS);
    this.#dropped += this.#text.length - 2 * REACH_CHARS;
    this.#text = this.#text.slice(-2 * REACH_CHARS);
  }

  finish(): string {
    this.#text = this.#text.trimEnd();
    this.#search(this.#text.length);
    const [surest = [], likely = [], possible = []] = this.#searches.map(({ lines }) => lines);
    const last = this.#linesBefore(this.#text.length + 1, LAST_LINES.alone);
    const found = within(FOUND, surest.length + likely.length > 0 ? [...surest, ...likely] : possible);
    const isEarly = found.some(({ start }) => start < (last[0]?.start ?? 0));
    const ending = within(FOUND, last.slice(isEarly ? -LAST_LINES.withFindings : 0).reverse());
    const lines = [...found, ...ending].sort((a, b) => a.start - b.start);
    let shownTo = -1;
    const shown = lines.flatMap(({ start, end, text }) => {
      if (start <= shownTo) return [];
      const gap = start > shownTo + 1 ? ['…'] : [];
      shownTo = end;
      return [...gap, text];
    });
    return shown.join('\n');
  }

  #search(until: number): void {
    for (const search of this.#searches) {
      const { sign, lines } = search;
      while (lines.length < FOUND.lines) {
        sign.lastIndex = Math.max(0, search.from - this.#dropped);
        const at = sign.exec(this.#text)?.index ?? until;
        if (at >= until) break;
        const line = this.#lineAround(at);
        const around = PASSED.test(line.text) ? [] : this.#around(line);
        lines.push(...around.filter(({ start }) => start > (lines.at(-1)?.end ?? -1)));
        search.from = (around.at(-1) ?? line).end + 1;
      }
      search.from = Math.max(search.from, this.#dropped + until);
    }
  }

  /** A finding, with what leads up to it and what follows until the next test that passed. */
  #around(line: Line): Line[] {
    const before = this.#linesBefore(line.start - this.#dropped, LINES_BEFORE);
    const lines = [...before.slice(before.findLastIndex(({ text }) => PASSED.test(text)) + 1), line];
    for (let last = line, count = 0; count < LINES_AFTER; count++) {
      if (last.end - this.#dropped >= this.#text.length) break;
      last = this.#lineAround(last.end - this.#dropped + 1);
      if (PASSED.test(last.text)) break;
      lines.push(last);
    }
    return lines;
  }

  #linesBefore(next: number, count: number): Line[] {
    const lines: Line[] = [];
    for (let at = next - 1; at >= 0 && lines.length < count; at = (lines[0]?.start ?? 0) - this.#dropped - 1)
      lines.unshift(this.#lineAround(at));
    return lines;
  }

  /** Of a long line, the part around `at`. */
  #lineAround(at: number): Line {
    const text = this.#text;
    const start = at === 0 ? 0 : text.lastIndexOf('\n', at - 1) + 1;
    const next = text.indexOf('\n', at);
    const end = next === -1 ? text.length : next;
    const from = Math.max(start, Math.min(at - LINE_CHARS / 3, end - LINE_CHARS));
    const to = Math.min(end, from + LINE_CHARS);
    return {
      start: this.#dropped + start,
      end: this.#dropped + end,
      text: `${from > start ? '…' : ''}${text.slice(from, to).replace(/\r$/, '')}${to < end ? '…' : ''}`,
    };
  }
}

/** As many of the first lines as fit. */
function within(limit: typeof FOUND, lines: Line[]): Line[] {
  let chars = 0;
  return lines.slice(0, limit.lines).filter(({ text }) => {
    chars += text.length;
    return chars <= limit.chars;
  });
}
