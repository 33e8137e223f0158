import { saidOf } from '../../../contract/errors.ts';
import type { Message } from '../../../contract/message.ts';
import type { OffPeakHealth, OffPeakVerdict } from '../../../contract/offpeak.ts';
import { say } from '../../../contract/say.ts';
import type { Env } from '../../../shared/paths.ts';
import { type AccountProvider, findAccountProvider } from '../../zcode/account-provider.ts';
import { findZcode } from '../../zcode/install.ts';
import { readCatalog } from '../../zcode/providers/catalog.ts';
import type { Probe } from '../../zcode/scratch-server.ts';
import { offPeakAccess } from './access.ts';
import { checkChain, FAKE_TICKET, INVALID_TICKET_CODE } from './chain-check.ts';
import type { OffPeakClient } from './client.ts';
import { OFFICIAL_BASE, offPeakBaseOf } from './origin.ts';
import { changed, OffPeakError, unavailable } from './replies.ts';
import { verdictOf } from './verdict.ts';

/** The only version on which a whole off-peak run is on record. */
const VERIFIED_APP_VERSION = '3.14.1';

type Layer = NonNullable<OffPeakHealth['layer']>;

const EXPECTED: Record<Layer, string> = {
  credentials: 'a login token and the key of an individual Coding Plan',
  builtin: `a table with a revision, and an entry in mode off-peak at ${OFFICIAL_BASE}/anthropic that lists models`,
  server: 'a yes or no on availability, and not_found for a ticket that does not exist',
  chain: `a turn on a ticket that does not exist fails with ${INVALID_TICKET_CODE}`,
};

function appVersionOf(env: Env): string | null {
  try {
    return findZcode(env).appVersion;
  } catch {
    return null;
  }
}

function checkBuiltin(env: Env, providerId: string): AccountProvider {
  const provider = findAccountProvider(findZcode(env), providerId);
  if (!provider) throw changed({ actual: say('offpeak-entry-missing', { provider: providerId }) });
  const { mode, baseUrl, modelIds } = provider;
  const isKnownAddress = [OFFICIAL_BASE, offPeakBaseOf(env)].some((base) => baseUrl === `${base}/anthropic`);
  if (mode === 'off-peak' && isKnownAddress && modelIds.length > 0) return provider;
  throw changed({
    actual: say('offpeak-entry-differs', {
      mode: String(mode),
      address: String(baseUrl),
      count: modelIds.length,
    }),
  });
}

async function checkServer(client: OffPeakClient): Promise<void> {
  await client.availability().catch((error: unknown) => {
    if (!(error instanceof OffPeakError && error.kind === 'quota')) throw error;
  });
  const { data, logid } = await client.status([FAKE_TICKET]);
  const state = data.tickets.find(({ ticket_id }) => ticket_id === FAKE_TICKET)?.state ?? 'left out';
  if (state !== 'not_found') throw changed({ actual: say('offpeak-fake-ticket-known', { state }), logid });
}

function chainFailure(state: Exclude<OffPeakVerdict, 'ok'>, actual: Message): OffPeakError {
  if (state === 'not-applicable')
    return new OffPeakError(state, say('offpeak-closed', { actual }), { actual });
  return state === 'changed' ? changed({ actual }) : unavailable({ actual });
}

/** Goes through the four layers, and stops at the first that fails. Takes no ticket, and spends no quota. */
export async function checkOffPeak(probe: Probe): Promise<OffPeakHealth> {
  const { env, runtime, signal } = probe;
  const versions = { appVersion: appVersionOf(env), verifiedAppVersion: VERIFIED_APP_VERSION };
  let layer: Layer = 'builtin';
  try {
    // Without ZCode, whatever the login lacks is beside the point.
    findZcode(env);
    layer = 'credentials';
    const { client, providerId } = await offPeakAccess(env, runtime.secrets);
    layer = 'builtin';
    const provider = checkBuiltin(env, providerId);
    layer = 'server';
    await checkServer(client);
    layer = 'chain';
    const chain = { catalog: await readCatalog(env), provider, credentials: await client.freshCredentials() };
    const { state, actual } = await checkChain(probe, chain);
    if (state !== 'ok') throw chainFailure(state, actual);
    return { state, layer: null, expected: null, actual: null, reason: null, logid: null, ...versions };
  } catch (error) {
    signal.throwIfAborted();
    const details = error instanceof OffPeakError ? error.details : null;
    return runtime.secrets.scrubData({
      state: verdictOf(error),
      layer,
      expected: EXPECTED[layer],
      actual: details && String(details.actual),
      reason: saidOf(error),
      logid: details?.logid ?? null,
      ...versions,
    });
  }
}
