import type { ReactNode } from 'react';
import type { Standing, Verifying } from '../../contract/verdict.ts';
import { t } from '../i18n/translate.ts';
import type { IconProps } from './icon.tsx';

export const STANDING_ICONS = {
  passed: { name: 'passed', tone: 'good' },
  merged: { name: 'merge', tone: 'good' },
  failed: { name: 'failed', tone: 'bad' },
  'out-of-date': { name: 'warning', tone: 'warn' },
} as const satisfies Record<Standing, IconProps>;

export function StandingChip({ standing }: { standing: Standing }): ReactNode {
  return (
    <span className="chip" data-tone={STANDING_ICONS[standing].tone}>
      {t(`verify.${standing}`)}
    </span>
  );
}

export function CheckInProgress({ check }: Pick<Verifying, 'check'>): ReactNode {
  if (!check) return t('verify.reading');
  return (
    <span className="clip">
      {t(`verify.${check.kind ?? 'running'}`, { number: check.index + 1, total: check.total })}{' '}
      <code>{check.command}</code>
    </span>
  );
}
