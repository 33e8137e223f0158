import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { readJsonLines } from '../../support/files.ts';
import type { Parsed } from '../../support/processes.ts';
import type { World } from '../../support/world.ts';

export function countBy<T>(items: T[], keyOf: (item: T) => string): Record<string, number> {
  const counts: Record<string, number> = {};
  for (const item of items) counts[keyOf(item)] = (counts[keyOf(item)] ?? 0) + 1;
  return counts;
}

/** The tool calls that ZCode was told it may run, by its own account. */
export function allowedCalls(world: World): string[] {
  const asked = new Map<string, string>();
  const allowed = new Set<string>();
  for (const { kind, run, frame } of readJsonLines<Parsed>(join(world.zcode.folder, 'records.jsonl'))) {
    const envelope = `${run}/${frame?.id}`;
    if (kind === 'out' && frame.method === 'interaction/requestPermission')
      asked.set(envelope, frame.params.toolCallId);
    if (kind === 'in' && ['allow', 'modify'].includes(frame.result?.decision))
      allowed.add(asked.get(envelope) ?? `unasked ${envelope}`);
  }
  return [...allowed];
}

/** The tool calls that the gate or a person allowed, by the host's log. */
export function decidedCalls(events: Parsed[]): Set<string> {
  const approved = new Set(
    events.flatMap((event) => (event.type === 'executor.approve' ? event.requestId : [])),
  );
  const isAllowed = (event: Parsed) => event.decision === 'allow' || approved.has(event.permissionId);
  return new Set(
    events
      .filter((event) => event.type === 'executor.gate' && isAllowed(event))
      .map((event) => event.toolCallId),
  );
}

/** Every stored `.json` file and every line of every `.jsonl` file must parse. */
export function unreadableFiles(dataDir: string): string[] {
  const names = readdirSync(dataDir, { recursive: true, encoding: 'utf8' });
  return names.filter((name) => {
    const path = join(dataDir, name);
    if (name.startsWith('worktrees') || !/\.jsonl?$/.test(name) || !statSync(path).isFile()) return false;
    const text = readFileSync(path, 'utf8');
    try {
      for (const json of name.endsWith('.jsonl') ? text.split('\n').filter(Boolean) : [text])
        JSON.parse(json);
      return false;
    } catch {
      return true;
    }
  });
}
