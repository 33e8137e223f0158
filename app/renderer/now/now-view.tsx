import type { ReactNode } from 'react';
import { isLive, type Place, placeOf } from '../../contract/place.ts';
import type { SessionSnapshot } from '../../contract/sessions.ts';
import { t } from '../i18n/translate.ts';
import { SessionList } from '../recent/session-list.tsx';
import { cardIdsOf } from '../state/sessions.ts';
import { usePanel } from '../state/store.ts';
import { useQuery } from '../state/use-query.ts';
import { useLandings } from '../task/landings.ts';
import { Empty } from '../ui/notes.tsx';
import { Section } from '../ui/section.tsx';
import { NeedsYou } from './needs-you.tsx';
import { OffPeak } from './off-peak.tsx';
import { OutOfSight } from './out-of-sight.tsx';
import { RunningCard } from './running-card.tsx';
import { LandedCard, TaskCard } from './task-cards.tsx';
import { WaitingCard } from './waiting-card.tsx';

const FINISHED_SHOWN = 3;
/** Enough to find the finished ones among sessions that never ran, and today's off-peak work. */
const RECENT_SEARCHED = 10;

function heldTicketToday({ offpeak }: SessionSnapshot): boolean {
  return !!offpeak?.updatedAt && new Date(offpeak.updatedAt).toDateString() === new Date().toDateString();
}

export function NowView(): ReactNode {
  const sessions = usePanel((state) => state.sessions);
  const history = usePanel((state) => state.history);
  const live = [...sessions.values()].filter(isLive);
  const recent = useQuery('recent', { limit: live.length + RECENT_SEARCHED }, history).data?.sessions ?? [];

  const at = (place: Place): SessionSnapshot[] => live.filter((session) => placeOf(session) === place);
  const [ready, running, waiting] = [at('ready'), at('running'), at('waiting')];
  const landed = Object.values(useLandings().news).filter((news) => news.state === 'landed');
  const finished = recent.filter(
    ({ id, phase, taskState }) => (phase === 'exited' || taskState) && !live.some((other) => other.id === id),
  );
  const offPeak = [
    ...live.filter((session) => session.dispatch?.funding === 'offpeak'),
    ...[...live.filter(({ dispatch }) => !dispatch), ...finished].filter(heldTicketToday),
  ];

  return (
    <>
      <OutOfSight cardIds={live.flatMap(cardIdsOf)} />
      <div className="scroller">
        <div className="page">
          {live.length + landed.length === 0 && (
            <Empty icon="terminal" title={t('idle.title')} hint={t('idle.hint')} />
          )}
          <NeedsYou sessions={live} />

          {landed.length > 0 && (
            <Section title={t('outcome.landed')}>
              {landed.map((news) => (
                <LandedCard key={news.session.id} {...news} />
              ))}
            </Section>
          )}
          {ready.length > 0 && (
            <Section title={t('outcome.ready')}>
              {ready.map((session) => (
                <TaskCard key={session.id} session={session} />
              ))}
            </Section>
          )}
          {running.length > 0 && (
            <Section title={t('run.title')}>
              {running.map((session) => (
                <RunningCard key={`${session.id} ${session.dispatch?.dispatchId}`} session={session} />
              ))}
            </Section>
          )}
          {waiting.length > 0 && (
            <Section title={t('outcome.waiting')}>
              {waiting.map((session) => (
                <WaitingCard key={session.id} session={session} />
              ))}
            </Section>
          )}
          {offPeak.length > 0 && <OffPeak sessions={offPeak} />}
          {finished.length > 0 && (
            <Section title={t('idle.finished')}>
              <SessionList sessions={finished.slice(0, FINISHED_SHOWN)} />
            </Section>
          )}
        </div>
      </div>
    </>
  );
}
