import type { ReactNode } from 'react';
import type { SessionSnapshot } from '../../contract/sessions.ts';
import { t } from '../i18n/translate.ts';
import { Section } from '../ui/section.tsx';
import { PermissionCard } from './permission-card.tsx';
import { QuestionCard } from './question-card.tsx';
import { StaleCard } from './stale-card.tsx';
import { UnsentSteer, useUnsentSteers } from './steer.tsx';

export function NeedsYou({ sessions }: { sessions: SessionSnapshot[] }): ReactNode {
  const stale = sessions.filter((session) => session.phase === 'stale');
  // Oldest first, so that a new request never pushes aside the one that is being read.
  const requests = sessions
    .flatMap((session) => session.requests.map((request) => ({ session, request })))
    .sort((a, b) => a.request.at.localeCompare(b.request.at));
  const unsent = useUnsentSteers();
  if (requests.length + stale.length + unsent.length === 0) return null;

  return (
    <Section title={t('needs.title')}>
      {requests.map(({ session, request }) =>
        request.kind === 'permission' ? (
          <PermissionCard key={request.requestId} session={session} request={request} />
        ) : (
          <QuestionCard key={request.requestId} session={session} request={request} />
        ),
      )}
      {stale.map((session) => (
        <StaleCard key={session.id} session={session} />
      ))}
      {unsent.map(({ session, dispatchId }) => (
        <UnsentSteer key={dispatchId} session={session} dispatchId={dispatchId} />
      ))}
    </Section>
  );
}
