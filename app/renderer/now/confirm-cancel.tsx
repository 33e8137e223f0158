import type { ReactNode } from 'react';
import type { SessionSnapshot } from '../../contract/sessions.ts';
import { t } from '../i18n/translate.ts';
import { callHost } from '../state/bridge.ts';
import { Confirm } from '../ui/inline-prompt.tsx';

const VERBS = { run: 'run.stop', offpeak: 'offpeak.cancelTask', stale: 'stale.discard' } as const;

interface ConfirmCancelProps {
  session: SessionSnapshot;
  wording: keyof typeof VERBS;
  onClose(): void;
}

/** Stop, Cancel and Discard all end a session's work for good, so each asks first. */
export function ConfirmCancel({ session: { id, queued }, wording, onClose }: ConfirmCancelProps): ReactNode {
  const drops = queued.length > 0 ? ` ${t('run.dropsQueue', { count: queued.length })}` : '';
  return (
    <Confirm
      question={t(`${wording}.confirm`) + drops}
      keep={t(`${wording}.keep`)}
      verb={t(VERBS[wording])}
      run={() => callHost('cancel', { id })}
      onClose={onClose}
    />
  );
}
