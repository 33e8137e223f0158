export const PROGRAM = 'zcode-executor';

/** Spells line breaks out. */
export function inline(text: string): string {
  return text.replace(/[\n\u2028\u2029]/g, (char) =>
    char === '\n' ? '\\n' : `\\u${char.charCodeAt(0).toString(16)}`,
  );
}

/** Text that is not ours, behind a bar that none of our own lines has. */
export function quote(text: string, indent = '  '): string[] {
  return text.split('\n').map((line) => `${indent}│ ${line}`);
}

/** A terminal would wrap a long quoted line to column one, where its rest could pass for a line of ours. */
export function wrapQuoted(line: string, width: number): string {
  const [bar, indent] = /^( *)│ /.exec(line) ?? [];
  if (!bar || width < 2 * bar.length) return line;
  let used = bar.length;
  const wrapped = [...line.slice(bar.length)].map((char) => {
    // Generous, since terminals disagree about the width of all but ASCII.
    const cells = char === '\t' ? 8 : char > '~' ? 2 : 1;
    used += cells;
    if (used <= width) return char;
    used = bar.length + cells;
    return `\n${indent}┆ ${char}`;
  });
  return bar + wrapped.join('');
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

export function duration(ms: number): string {
  const seconds = Math.max(0, ms) / 1000;
  if (seconds < 10) return `${seconds.toFixed(1)} s`;
  if (seconds < 60) return `${Math.floor(seconds)} s`;
  const minutes = Math.floor(seconds / 60);
  return minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/** How long ago, in its largest unit. */
export function age(iso: string): string {
  const minutes = Math.max(0, Math.floor((Date.now() - Date.parse(iso)) / 60_000));
  if (Number.isNaN(minutes)) return '-';
  if (minutes < 60) return `${minutes}m`;
  return minutes < 48 * 60 ? `${Math.floor(minutes / 60)}h` : `${Math.floor(minutes / (24 * 60))}d`;
}

export function byteSize(bytes: number): string {
  if (bytes < 1e6) return `${Math.ceil(bytes / 1e3)} kB`;
  return bytes < 1e9 ? `${(bytes / 1e6).toFixed(1)} MB` : `${(bytes / 1e9).toFixed(1)} GB`;
}

/** `2027-01-02 17:30:05` on the local clock. `Intl` would take longer to load than the rest of the command. */
export function localTime(iso: string): string {
  const time = new Date(iso);
  if (Number.isNaN(time.getTime())) return iso;
  const shifted = new Date(time.getTime() - time.getTimezoneOffset() * 60_000);
  return shifted.toISOString().slice(0, 19).replace('T', ' ');
}

export function toolCall({ toolName, summary }: { toolName: string; summary: string | null }): string {
  return summary ? `${toolName}(${summary})` : toolName;
}

export function withReason(what: string, reason: string | null | undefined): string {
  return reason ? `${what}: ${reason}` : what;
}

/** The lines that apply. */
export function lines(...parts: (string | string[] | false | null | undefined)[]): string[] {
  return parts.flatMap((part) => (typeof part === 'string' || Array.isArray(part) ? part : []));
}

/** Chinese and emoji take two cells of a terminal. */
function widthOf(text: string): number {
  return text.length + (text.match(/[\u2e80-\ud7a3\uff00-\uff60]/g)?.length ?? 0);
}

export function columns(rows: string[][], indent = ''): string[] {
  const widths: number[] = [];
  for (const row of rows) {
    for (const [index, cell] of row.entries()) widths[index] = Math.max(widths[index] ?? 0, widthOf(cell));
  }
  const pad = (cell: string, index: number): string =>
    cell + ' '.repeat((widths[index] ?? 0) - widthOf(cell));
  return rows.map((row) => (indent + row.map(pad).join('  ')).trimEnd());
}

/** What to run next, as `[arguments, purpose]`. The command ends the line, so it is easy to copy. */
export function next(...steps: [string, string][]): string[] {
  const rows = steps.map(([args, purpose]) => [`${purpose}:`, `${PROGRAM} ${args}`]);
  return rows.length === 1 ? [`Next, ${rows[0]?.join(' ')}`] : ['Next:', ...columns(rows, '  ')];
}
