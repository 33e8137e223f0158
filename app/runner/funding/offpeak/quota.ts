import { createReadStream, statSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { errnoOf, messageOf, saidOf } from '../../../contract/errors.ts';
import type { Message } from '../../../contract/message.ts';
import type { Quota } from '../../../contract/offpeak.ts';
import { say } from '../../../contract/say.ts';
import { LineSplitter } from '../../../shared/lines.ts';
import type { Env } from '../../../shared/paths.ts';
import type { Secrets } from '../../base/secrets.ts';
import { listFolder, parseJson } from '../../store/files.ts';
import { offPeakAccess } from './access.ts';
import { ESTIMATED_DAILY_LIMIT } from './allowance.ts';
import { OffPeakError } from './replies.ts';
import { Tally } from './tally.ts';
import { verdictOf } from './verdict.ts';

const TakeEvent = z.object({
  type: z.enum(['executor.offpeak.taken', 'executor.offpeak.retaken']),
  ticketId: z.string(),
  at: z.coerce.date(),
});

/** Today's takes by this tool, and whether the service would grant one now. Takes no ticket. */
export async function readQuota(dataDir: string, env: Env, secrets: Secrets): Promise<Quota> {
  const [used, availability] = await Promise.all([countTakesToday(dataDir), askAvailability(env, secrets)]);
  return { ...used, estimatedDailyLimit: ESTIMATED_DAILY_LIMIT, ...availability };
}

async function askAvailability(
  env: Env,
  secrets: Secrets,
): Promise<Pick<Quota, 'canTakeNumber' | 'nextTakeAt' | 'state' | 'reason'>> {
  try {
    const { client } = await offPeakAccess(env, secrets);
    const { can_take_number: canTakeNumber, next_take_at } = (await client.availability()).data;
    return { canTakeNumber, nextTakeAt: canTakeNumber ? null : next_take_at, state: 'ok', reason: null };
  } catch (error) {
    if (error instanceof OffPeakError && error.kind === 'quota') {
      return {
        canTakeNumber: false,
        nextTakeAt: error.details.nextTakeAt ?? null,
        state: 'ok',
        reason: null,
      };
    }
    return { canTakeNumber: null, nextTakeAt: null, state: verdictOf(error), reason: saidOf(error) };
  }
}

/** The logs add the takes from before there was a tally. */
async function countTakesToday(dataDir: string): Promise<Pick<Quota, 'usedToday' | 'warnings'>> {
  const midnight = new Date().setHours(0, 0, 0, 0);
  const warnings: Message[] = [];
  const tallied = new Tally(dataDir).since(midnight).map(({ ticketId }) => ticketId);
  let usedToday = tallied.length;
  for (const id of listFolder(join(dataDir, 'runs')) ?? []) {
    const path = join(dataDir, 'runs', id, 'events.jsonl');
    try {
      const modified = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
      if (modified >= midnight)
        usedToday += (await takesIn(path, midnight)).filter((id) => !tallied.includes(id)).length;
    } catch (error) {
      // A stray file in `runs`, such as .DS_Store.
      if (errnoOf(error) === 'ENOTDIR') continue;
      warnings.push(say('offpeak-uncounted', { path, cause: messageOf(error) }));
    }
  }
  return { usedToday, warnings };
}

async function takesIn(path: string, since: number): Promise<string[]> {
  const lines = new LineSplitter();
  const ticketIds: string[] = [];
  for await (const chunk of createReadStream(path)) {
    for (const line of lines.push(chunk)) {
      const event = line.includes('"executor.offpeak.') ? parseJson(line, TakeEvent) : null;
      if (event && event.at.getTime() >= since) ticketIds.push(event.ticketId);
    }
  }
  return ticketIds;
}
