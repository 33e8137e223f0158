import type { DoctorReport, DoctorStep } from '../../contract/doctor.ts';
import type { Message } from '../../contract/message.ts';
import { factLine } from '../i18n/format.ts';
import { t, word } from '../i18n/translate.ts';

export interface Finding {
  status: 'ok' | 'warning' | 'failed' | 'skipped';
  /** What was found or, for a problem, its cause and what to do about it. */
  summary: string;
  details?: (Message | null)[];
}

const TITLES = {
  zcode: 'setup.zcode',
  config: 'setup.key',
  handshake: 'setup.models',
  review: 'setup.review',
} as const satisfies Record<DoctorStep, string>;

function failed(error: Message | null): Finding {
  return { status: 'failed', summary: word(error) };
}

function blockedBy(step: DoctorStep): Finding {
  return { status: 'skipped', summary: t('setup.later', { step: t(TITLES[step]) }) };
}

function zcodeApp({ zcode }: DoctorReport): Finding {
  if (!zcode.ok) return failed(zcode.error);
  return { status: 'ok', summary: zcode.version ? t('setup.version', { version: zcode.version }) : '' };
}

function key({ config, handshake }: DoctorReport): Finding {
  if (config.ok) return { status: 'ok', summary: t('setup.providers', { count: config.providerCount }) };
  return config.error ? failed(config.error) : blockedBy(handshake.blockedBy ?? 'zcode');
}

function models({ handshake }: DoctorReport): Finding {
  if (handshake.blockedBy) return blockedBy(handshake.blockedBy);
  if (!handshake.ok) return failed(handshake.error);
  return {
    status: handshake.warnings.length > 0 ? 'warning' : 'ok',
    summary: factLine(...new Set([handshake.tiers?.strong?.label, handshake.tiers?.fast?.label])),
    details: handshake.warnings,
  };
}

function proxy({ proxy }: DoctorReport): Finding {
  if (!proxy.ok) return failed(proxy.error);
  const summary = proxy.url ? factLine(proxy.url, proxy.source) : t('setup.noProxy');
  return { status: proxy.error ? 'warning' : 'ok', summary, details: [proxy.error] };
}

function sandbox({ sandbox }: DoctorReport): Finding {
  if (sandbox.mode === null) return blockedBy('review');
  if (!sandbox.ok) return failed(sandbox.error);
  if (sandbox.mode === 'off') return { status: 'warning', summary: t('setup.sandboxOff') };
  return { status: 'ok', summary: factLine(t('setup.reviewOn'), sandbox.mechanism) };
}

function review({ review }: DoctorReport): Finding {
  if (review.error) return failed(review.error);
  if (review.bypasses.length > 0)
    return { status: 'warning', summary: t('setup.bypassFix'), details: review.bypasses };
  if (!review.enabled) return { status: 'skipped', summary: t('setup.reviewOff') };
  return { status: 'ok', summary: t(review.fastScreen === 'jev' ? 'setup.reviewJev' : 'setup.reviewOn') };
}

const OFF_PEAK_STATUS = {
  ok: 'ok',
  changed: 'failed',
  unavailable: 'warning',
  'not-applicable': 'skipped',
} as const;

function offPeak({ offpeak }: DoctorReport): Finding {
  if (offpeak.blockedBy) return blockedBy(offpeak.blockedBy);
  return {
    status: OFF_PEAK_STATUS[offpeak.state],
    summary: t(`setup.offpeak.${offpeak.state}`),
    details: offpeak.state === 'ok' ? [] : [offpeak.reason],
  };
}

/** The steps of `doctor`, in its order. */
export const CHECKS = [
  { title: TITLES.zcode, read: zcodeApp },
  { title: TITLES.config, read: key },
  { title: TITLES.handshake, read: models },
  { title: 'setup.proxy', read: proxy },
  { title: 'setup.sandbox', read: sandbox },
  { title: TITLES.review, read: review },
  { title: 'offpeak.title', read: offPeak },
] as const;
