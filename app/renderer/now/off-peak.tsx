import { type ReactNode, useState } from 'react';
import { LIMITS } from '../../contract/limits.ts';
import type { OffPeakRecord, Quota } from '../../contract/offpeak.ts';
import type { SessionSnapshot } from '../../contract/sessions.ts';
import { UNKNOWN_TICKET } from '../../contract/unknown-ticket.ts';
import { factLine, formatMoment } from '../i18n/format.ts';
import { t, word } from '../i18n/translate.ts';
import { callHost } from '../state/bridge.ts';
import { useDraft } from '../state/drafts.ts';
import { titleOf } from '../state/sessions.ts';
import { useAction } from '../state/use-action.ts';
import { useQuery } from '../state/use-query.ts';
import { Button } from '../ui/button.tsx';
import { ErrorNote } from '../ui/notes.tsx';
import { Section } from '../ui/section.tsx';
import { Countdown } from '../ui/time.tsx';

function standing({ phase, position, allowanceAt }: OffPeakRecord): string {
  if (allowanceAt) return t('wait.allowanceAt', { time: formatMoment(allowanceAt) });
  if (phase === 'ready') return t('offpeak.ready');
  if (phase !== 'queued') return t('offpeak.title');
  return position === null ? t('offpeak.queued') : t('offpeak.position', { position });
}

export function TicketLine({ record }: { record: OffPeakRecord }): ReactNode {
  const deadline = record.phase === 'running' ? record.activeDeadline : record.readyDeadline;
  return (
    <p className="meta grow ticket">
      <strong data-tone="night">{standing(record)}</strong>
      {record.ticketCount > 1 &&
        ` · ${t('offpeak.retake', { number: record.ticketCount - 1, limit: LIMITS.ticketsPerDispatch - 1 })}`}
      {deadline && (
        <>
          {' · '}
          <Countdown until={deadline} />
        </>
      )}
      {record.phase === 'queued' && record.unansweredSince && (
        <span className="unanswered" data-tone="warn">
          {t('offpeak.unanswered', { time: formatMoment(record.unansweredSince) })}
        </span>
      )}
    </p>
  );
}

/** Tickets that a task could not give back. They lapse by themselves, so this can be put away. */
function Unsettled({ session }: { session: SessionSnapshot }): ReactNode {
  const { id, offpeak } = session;
  const tickets = offpeak?.unsettledTickets ?? [];
  const [dismissed, setDismissed] = useDraft(`unsettled:${id}:${tickets.at(-1)?.at}`, false);
  const retry = useAction();
  const [triedAt, setTriedAt] = useState<string | null>(null);
  if (tickets.length === 0 || dismissed) return null;
  async function tryAgain(): Promise<void> {
    await callHost('settleTickets', { id });
    setTriedAt(new Date().toISOString());
  }
  return (
    <div className="card">
      <p className="why">{t('offpeak.unsettled', { count: tickets.length, title: titleOf(session) })}</p>
      <p className="meta prose">{[...new Set(tickets.map(({ error }) => error))].join('\n')}</p>
      <ErrorNote message={retry.error} />
      <div className="actions">
        <span className="meta grow" role="status">
          {triedAt && t('offpeak.triedAt', { time: formatMoment(triedAt) })}
        </span>
        <Button onPress={() => setDismissed(true)}>{t('common.dismiss')}</Button>
        {!session.dispatch && tickets.some(({ ticketId }) => ticketId !== UNKNOWN_TICKET) && (
          <Button blocked={retry.busy} onPress={() => retry.run(tryAgain)}>
            {t('common.retry')}
          </Button>
        )}
      </div>
    </div>
  );
}

function describeQuota(quota: Quota): string {
  return factLine(
    t('offpeak.used', { used: quota.usedToday, limit: quota.estimatedDailyLimit }),
    quota.canTakeNumber
      ? t('offpeak.available')
      : quota.nextTakeAt
        ? t('offpeak.next', { time: formatMoment(quota.nextTakeAt) })
        : word(quota.reason),
  );
}

/** `sessions` hold a ticket now, or held one today. */
export function OffPeak({ sessions }: { sessions: SessionSnapshot[] }): ReactNode {
  const tickets = sessions.map((session) => session.offpeak?.ticketId).join();
  const quota = useQuery('quota', {}, tickets);
  return (
    <Section title={t('offpeak.title')}>
      {sessions.map((session) => (
        <Unsettled key={session.id} session={session} />
      ))}
      <ErrorNote message={quota.error} />
      <div className="footnote">
        <p className="quota">
          {quota.data ? describeQuota(quota.data) : quota.loading && t('common.loading')}
        </p>
        <p>{t('offpeak.note')}</p>
      </div>
    </Section>
  );
}
