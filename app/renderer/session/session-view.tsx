import type { ReactNode } from 'react';
import type { SessionSnapshot } from '../../contract/sessions.ts';
import { factLine, formatTokens } from '../i18n/format.ts';
import { t } from '../i18n/translate.ts';
import { describeOutcome } from '../recent/session-list.tsx';
import { callDesktop, sendFollowUp } from '../state/bridge.ts';
import { useDraft } from '../state/drafts.ts';
import { baseName, isLive, titleOf } from '../state/sessions.ts';
import { closeSession, showTab, usePanel } from '../state/store.ts';
import { useAction } from '../state/use-action.ts';
import { useRecheck } from '../state/use-recheck.ts';
import { useSession } from '../state/use-session.ts';
import { Button, IconButton } from '../ui/button.tsx';
import { MessageBox } from '../ui/message-box.tsx';
import { ErrorNote } from '../ui/notes.tsx';
import { OutcomeIcon, outcomeOf } from '../ui/outcome.tsx';
import { ScrollBox } from '../ui/scroll-box.tsx';
import { TabPanel, Tabs } from '../ui/tabs.tsx';
import { Changes } from './changes.tsx';
import { Reply } from './reply.tsx';
import { Timeline } from './timeline.tsx';
import { Verify } from './verify.tsx';

const PARTS = { timeline: Timeline, reply: Reply, changes: Changes, verify: Verify };
const PART_ORDER = ['timeline', 'reply', 'changes', 'verify'] as const;

function followUpLabel(session: SessionSnapshot): string {
  if (isLive(session)) return t('session.queueFollowUp');
  // After free off-peak work, it is easy to assume that the next turn is free too.
  return t(session.offpeak ? 'session.paidFollowUp' : 'session.followUp');
}

function Queued({ session: { queued } }: { session: SessionSnapshot }): ReactNode {
  if (queued.length === 0) return null;
  return (
    <ScrollBox className="queued" label={t('session.queued')}>
      {queued.map(({ dispatchId, text }) => (
        <p key={dispatchId} className="line">
          <span className="time">{t('run.queued')}</span>
          <span className="clip">{text}</span>
        </p>
      ))}
    </ScrollBox>
  );
}

function SessionBody({ session }: { session: SessionSnapshot }): ReactNode {
  const part = usePanel((state) => state.part);
  const followUp = useDraft(`follow-up:${session.id}`, '');
  useRecheck(session, 'always');
  const Part = PARTS[part];
  return (
    <>
      <div className="session-top">
        <p className="line">
          <OutcomeIcon outcome={outcomeOf(session)} />
          <span className="grow clip">{describeOutcome(session)}</span>
          <span className="time">
            {factLine(
              session.sandbox && t(`sandbox.${session.sandbox}`),
              formatTokens(session.totals.tokens),
            )}
          </span>
        </p>
        <Tabs
          label={t('session.views')}
          tabs={PART_ORDER.map((id) => ({ id, label: t(`session.${id}`) }))}
          selected={part}
          onSelect={(next) => usePanel.setState({ part: next })}
        />
      </div>
      <TabPanel id={part}>
        <Part session={session} />
      </TabPanel>
      <div className="session-foot stack">
        <Queued session={session} />
        <MessageBox
          label={followUpLabel(session)}
          draft={followUp}
          send={(text) => sendFollowUp(session.id, text)}
        />
      </div>
    </>
  );
}

export function SessionView({ id, needsYou }: { id: string; needsYou: number }): ReactNode {
  const { data: session, error } = useSession(id);
  const reveal = useAction();

  return (
    <>
      <header className="bar session-bar">
        <IconButton id="back" icon="back" label={t('nav.back')} onPress={closeSession} />
        <div className="grow">
          <h1 className="clip" title={session?.title}>
            {session ? titleOf(session) : id}
          </h1>
          <p className="meta clip">{session && factLine(baseName(session.repo), session.modelId, id)}</p>
        </div>
        {needsYou > 0 && (
          <Button
            kind="quiet"
            aria-label={t('needs.count', { count: needsYou })}
            title={t('needs.count', { count: needsYou })}
            onPress={() => showTab('now')}
          >
            <span className="badge">{needsYou}</span>
          </Button>
        )}
        <IconButton
          icon="folder"
          label={t('session.reveal')}
          onPress={() => reveal.run(() => callDesktop('revealWorktree', { id }))}
        />
      </header>
      <main className="fill">
        <ErrorNote message={reveal.error ?? error} />
        {session && <SessionBody session={session} />}
      </main>
    </>
  );
}
