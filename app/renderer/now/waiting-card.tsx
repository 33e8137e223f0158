import type { ReactNode } from 'react';
import type { SessionSnapshot } from '../../contract/sessions.ts';
import { formatMoment } from '../i18n/format.ts';
import { t, word } from '../i18n/translate.ts';
import { titleOf } from '../state/sessions.ts';
import { openSession } from '../state/store.ts';
import { Button } from '../ui/button.tsx';
import { Icon } from '../ui/icon.tsx';
import { usePrompts } from '../ui/inline-prompt.tsx';
import { ConfirmCancel } from './confirm-cancel.tsx';
import { TicketLine } from './off-peak.tsx';
import { WorkHead } from './work-head.tsx';

function WaitsFor({ session: { taskDetail, offpeak } }: { session: SessionSnapshot }): ReactNode {
  const wait = taskDetail?.state === 'waiting' ? taskDetail.waitsFor : null;
  if (!wait || wait.for === 'ticket') return offpeak && <TicketLine record={offpeak} />;
  if (wait.for === 'task')
    return (
      <div className="meta grow">
        <button type="button" className="link lead-on" onClick={() => openSession(wait.id)}>
          {t('wait.task', { title: wait.title || wait.id })}
        </button>
        {wait.trouble && <p data-tone="warn">{word(wait.trouble)}</p>}
      </div>
    );
  const until = wait.for === 'allowance' && wait.until;
  return (
    <p className="meta grow">
      {until ? t('wait.allowanceAt', { time: formatMoment(until) }) : t(`wait.${wait.for}`)}
    </p>
  );
}

export function WaitingCard({ session }: { session: SessionSnapshot }): ReactNode {
  const prompts = usePrompts<'cancel'>();
  const isOffPeak = session.dispatch?.funding === 'offpeak';
  return (
    <article className="card work" aria-label={titleOf(session)}>
      <WorkHead session={session} icon={<Icon name={isOffPeak ? 'moon' : 'clock'} tone="night" />} />
      <div className="actions">
        <WaitsFor session={session} />
        {!prompts.shown && <Button {...prompts.opener('cancel')}>{t('common.cancel')}</Button>}
      </div>
      {prompts.shown && <ConfirmCancel session={session} wording="offpeak" onClose={prompts.close} />}
    </article>
  );
}
