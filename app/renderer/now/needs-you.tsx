import type { ReactNode } from 'react';
import { isStuck, placeOf } from '../../contract/place.ts';
import type { SessionSnapshot } from '../../contract/sessions.ts';
import { t } from '../i18n/translate.ts';
import { Section } from '../ui/section.tsx';
import { PermissionCard } from './permission-card.tsx';
import { QuestionCard } from './question-card.tsx';
import { ResumeAll, StaleCard } from './stale-card.tsx';
import { UnsentSteer, useUnsentSteers } from './steer.tsx';
import { TaskCard } from './task-cards.tsx';

export function NeedsYou({ sessions }: { sessions: SessionSnapshot[] }): ReactNode {
  const stale = sessions.filter((session) => placeOf(session) === 'interrupted');
  const failed = sessions.filter((session) => isStuck(session) && !stale.includes(session));
  // Oldest first, so that a new request never pushes aside the one that is being read.
  const requests = sessions
    .flatMap((session) => session.requests.map((request) => ({ session, request })))
    .sort((a, b) => a.request.at.localeCompare(b.request.at));
  const unsent = useUnsentSteers();
  if (requests.length + stale.length + failed.length + unsent.length === 0) return null;

  return (
    <Section title={t('needs.title')}>
      {requests.map(({ session, request }) =>
        request.kind === 'permission' ? (
          <PermissionCard key={request.requestId} session={session} request={request} />
        ) : (
          <QuestionCard key={request.requestId} session={session} request={request} />
        ),
      )}
      {stale.length > 1 && <ResumeAll count={stale.length} />}
      {stale.map((session) => (
        <StaleCard key={session.id} session={session} />
      ))}
      {failed.map((session) => (
        <TaskCard key={session.id} session={session} />
      ))}
      {unsent.map(({ session, dispatchId }) => (
        <UnsentSteer key={dispatchId} session={session} dispatchId={dispatchId} />
      ))}
    </Section>
  );
}
