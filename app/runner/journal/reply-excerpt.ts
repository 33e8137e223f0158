const MARKDOWN_CHARS = 1500;
const LINES = 8;
const LINES_CHARS = 800;
const FENCE = /^ {0,3}(`{3,}|~{3,})/;
const TABLE_RULE = /^[\s|:]*-[\s|:-]*$/;

/** The last few non-empty lines. */
export function lastLines(text: string): string[] {
  const lines = text
    .slice(-4 * LINES_CHARS)
    .split('\n')
    .filter((line) => line.trim() !== '');
  const excerpt = lines.slice(-LINES).join('\n').slice(-LINES_CHARS);
  return excerpt.split('\n').filter((line) => line.trim() !== '');
}

/** The code fence or table header that is still open at the end of these lines. */
function openBlock(lines: string[]): string[] {
  let fence: { line: string; marker: string } | null = null;
  let table: string[] = [];
  for (const [index, line] of lines.entries()) {
    const marker = FENCE.exec(line)?.[1];
    if (fence) fence = marker?.startsWith(fence.marker) && line.trim() === marker ? null : fence;
    else if (marker) fence = { line, marker };
    else if (table.length === 0 && TABLE_RULE.test(line))
      table = lines.slice(Math.max(0, index - 1), index + 1);
    if (fence || !line.includes('|')) table = [];
  }
  return fence ? [fence.line] : table;
}

/** The end of a message, as Markdown that still renders: a block that the cut went through is opened again. */
export function lastMarkdown(message: string): string {
  if (message.length <= MARKDOWN_CHARS) return message;
  const cut = message.length - MARKDOWN_CHARS;
  const lineStart = message.indexOf('\n', cut) + 1;
  const start = lineStart > 0 && lineStart < message.length ? lineStart : cut;
  return [...openBlock(message.slice(0, start).replace(/\n$/, '').split('\n')), message.slice(start)].join(
    '\n',
  );
}
