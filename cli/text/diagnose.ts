import type { DoctorReport, ModelListing } from '../../app/contract/doctor.ts';
import type { Worded } from '../../app/contract/message.ts';
import type { OffPeakHealth, OffPeakVerdict, Quota } from '../../app/contract/offpeak.ts';
import { columns, lines, localTime, next, plural, withReason } from './format.ts';
import { SANDBOX_MODES } from './sandbox.ts';

type Mark = 'ok' | 'FAIL' | 'warn' | 'skip';

const VERDICTS: Record<OffPeakVerdict, [Mark, string]> = {
  ok: ['ok', 'works'],
  changed: ['FAIL', 'the interface has changed'],
  unavailable: ['warn', 'unavailable for now'],
  'not-applicable': ['skip', 'does not apply'],
};

const NOT_REACHED = 'needs what failed';

function step(mark: Mark, name: string, ...details: Parameters<typeof lines>): string[] {
  const rows = lines(...details).flatMap((detail) => detail.split('\n'));
  return rows.map((row, index) => (index === 0 ? `${mark.padEnd(6)}${name}` : '').padEnd(17) + row);
}

export function offPeakHealthLines({
  state,
  layer,
  reason,
  expected,
  actual,
  logid,
}: Worded<OffPeakHealth>): string[] {
  const [mark, verdict] = VERDICTS[state];
  return step(
    mark,
    'Off-peak',
    layer ? `${verdict} (${layer})` : verdict,
    reason,
    expected && `expected: ${expected}`,
    actual && `found: ${actual}`,
    logid && `logid: ${logid}`,
  );
}

function providerLines({ ok, error, providerCount, sources }: Worded<DoctorReport['config']>): string[] {
  const { account, personal, legacy } = sources;
  const source = (name: string, { providerCount: count, error: fault }: typeof legacy): string =>
    `${name}: ${fault && fault !== error ? fault : count}`;
  return step(
    ok ? 'ok' : 'FAIL',
    'Providers',
    error ?? plural(providerCount, 'provider'),
    account.missing
      ? 'account: not logged in'
      : source('account', account) + (account.plans.length > 0 ? ` (${account.plans.join(', ')})` : ''),
    source('keys entered in ZCode', personal),
    source('legacy config.json', legacy),
  );
}

function handshakeLines({
  ok,
  skipped,
  error,
  providerId,
  tiers,
}: Worded<DoctorReport['handshake']>): string[] {
  if (skipped) return step('skip', 'Handshake', error ?? NOT_REACHED);
  return step(
    ok ? 'ok' : 'FAIL',
    'Handshake',
    error,
    providerId && `provider: ${providerId}, which has a key`,
    Object.entries(tiers ?? {}).map(([tier, model]) => `${tier}: ${model?.modelId ?? 'no model'}`),
  );
}

function reviewLines({ pipeline, bypasses, error }: Worded<DoctorReport['review']>): string[] {
  if (!pipeline) return step('FAIL', 'Review', withReason('cannot be told', error));
  return step(
    bypasses.length > 0 || error ? 'warn' : 'ok',
    'Review',
    pipeline.length > 0 ? pipeline.join(' → ') : 'off: every request goes to a person',
    error,
    bypasses.map((rule) => `skips the gate: ${rule}`),
  );
}

function sandboxLines({ ok, mode, mechanism, error }: Worded<DoctorReport['sandbox']>): string[] {
  if (!mode) return step('skip', 'Sandbox', NOT_REACHED);
  if (mode === 'off') return step('warn', 'Sandbox', SANDBOX_MODES.off);
  return step(
    ok ? 'ok' : 'FAIL',
    'Sandbox',
    error ?? `${SANDBOX_MODES.confined}: ${mechanism} passed the probe`,
  );
}

function proxyLines({ ok, url, source, noProxy, caFile, error }: Worded<DoctorReport['proxy']>): string[] {
  const mark = error ? 'warn' : 'ok';
  return step(
    ok ? mark : 'FAIL',
    'Proxy',
    url ? `${url}, from ${source}` : 'none',
    url && noProxy && `not for: ${noProxy}`,
    caFile && `certificates: ${caFile}`,
    error,
  );
}

export function doctorLines({
  ok,
  host,
  zcode,
  config,
  handshake,
  review,
  sandbox,
  proxy,
  offpeak,
}: Worded<DoctorReport>): string[] {
  return lines(
    step('ok', 'Host', `${host.mode} ${host.version}, pid ${host.pid}`),
    step(zcode.ok ? 'ok' : 'FAIL', 'ZCode', zcode.error ?? lines(zcode.version, zcode.path).join(' at ')),
    zcode.ok ? providerLines(config) : step('skip', 'Providers', NOT_REACHED),
    handshakeLines(handshake),
    reviewLines(review),
    sandboxLines(sandbox),
    proxyLines(proxy),
    offpeak.blockedBy ? step('skip', 'Off-peak', NOT_REACHED) : offPeakHealthLines(offpeak),
    '',
    ok
      ? next(['new --cwd <worktree>', 'make a session'])
      : next(['doctor', 'fix the failure and check again']),
  );
}

export function quotaLine({
  usedToday,
  estimatedDailyLimit,
  canTakeNumber,
  nextTakeAt,
  reason,
}: Worded<Quota>): string {
  const used = `Off-peak tickets taken by this tool today: ${usedToday} of about ${estimatedDailyLimit}.`;
  if (canTakeNumber) return `${used} One can be taken now, with \`send --offpeak\`.`;
  if (nextTakeAt) return `${used} The next can be taken at ${localTime(nextTakeAt)}.`;
  return `${used} ${reason ?? 'None can be taken now.'}`;
}

export function modelLines({ providers }: Worded<ModelListing>): string[] {
  return providers.flatMap(({ providerId, selected, models }) => [
    selected ? `${providerId} (selected)` : providerId,
    ...columns(
      models.map(({ modelId, tier, thoughtLevels, disabledReason }) => [
        modelId,
        tier ?? '-',
        thoughtLevels.length > 0 ? `thought: ${thoughtLevels.join(', ')}` : '',
        disabledReason ? `disabled: ${disabledReason}` : '',
      ]),
      '  ',
    ),
  ]);
}
