import type { DoctorReport } from '../../contract/doctor.ts';
import type { Message } from '../../contract/message.ts';
import { factLine } from '../i18n/format.ts';
import { t } from '../i18n/translate.ts';

export interface Finding {
  status: 'ok' | 'warning' | 'failed' | 'skipped';
  /** What was found or, for a problem, what to do about it. */
  summary: string;
  /** The host's own words. */
  details?: (Message | null)[];
}

function zcodeApp({ zcode }: DoctorReport): Finding {
  if (zcode.ok)
    return { status: 'ok', summary: zcode.version ? t('setup.version', { version: zcode.version }) : '' };
  return {
    status: 'failed',
    summary: t('setup.zcodeFix', { version: zcode.minVersion }),
    details: [zcode.error],
  };
}

function key({ config }: DoctorReport): Finding {
  if (!config.ok && !config.error) return { status: 'skipped', summary: t('setup.later') };
  if (!config.ok) return { status: 'failed', summary: t('setup.keyFix'), details: [config.error] };
  return { status: 'ok', summary: t('setup.providers', { count: config.providerCount }) };
}

function models({ handshake }: DoctorReport): Finding {
  if (handshake.skipped) return { status: 'skipped', summary: t('setup.later') };
  if (!handshake.ok) return { status: 'failed', summary: t('setup.modelsFix'), details: [handshake.error] };
  return {
    status: handshake.warnings.length > 0 ? 'warning' : 'ok',
    summary: factLine(...new Set([handshake.tiers?.strong?.label, handshake.tiers?.fast?.label])),
    details: handshake.warnings,
  };
}

function review({ review }: DoctorReport): Finding {
  if (review.error) return { status: 'failed', summary: t('setup.reviewFix'), details: [review.error] };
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
  return {
    status: OFF_PEAK_STATUS[offpeak.state],
    summary: t(`setup.offpeak.${offpeak.state}`),
    details: offpeak.state === 'ok' ? [] : [offpeak.reason],
  };
}

/** The steps of `doctor`, in its order. */
export const CHECKS = [
  { title: 'setup.zcode', read: zcodeApp },
  { title: 'setup.key', read: key },
  { title: 'setup.models', read: models },
  { title: 'setup.review', read: review },
  { title: 'offpeak.title', read: offPeak },
] as const;
