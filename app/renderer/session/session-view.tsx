import type { ReactNode } from 'react';
import type { SessionSnapshot } from '../../contract/sessions.ts';
import { factLine, formatTokens } from '../i18n/format.ts';
import { t } from '../i18n/translate.ts';
import { describeOutcome } from '../recent/session-list.tsx';
import { callDesktop } from '../state/bridge.ts';
import { baseName, titleOf } from '../state/sessions.ts';
import { closeSession, showTab, usePanel } from '../state/store.ts';
import { useAction } from '../state/use-action.ts';
import { useRecheck } from '../state/use-recheck.ts';
import { useSession } from '../state/use-session.ts';
import { Button, IconButton } from '../ui/button.tsx';
import { ErrorNote } from '../ui/notes.tsx';
import { OutcomeIcon, outcomeOf } from '../ui/outcome.tsx';
import { TabPanel, Tabs } from '../ui/tabs.tsx';
import { Changes } from './changes.tsx';
import { Reply } from './reply.tsx';
import { SessionFoot } from './session-foot.tsx';
import { Timeline } from './timeline.tsx';
import { Verify } from './verify.tsx';

const PARTS = { timeline: Timeline, reply: Reply, changes: Changes, verify: Verify };
const PART_ORDER = ['timeline', 'reply', 'changes', 'verify'] as const;

function SessionBody({ session }: { session: SessionSnapshot }): ReactNode {
  const part = usePanel((state) => state.part);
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
      <SessionFoot session={session} />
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
        {session?.taskState !== 'landed' && session?.taskState !== 'discarded' && (
          <IconButton
            icon="folder"
            label={t('session.reveal')}
            onPress={() => reveal.run(() => callDesktop('revealWorktree', { id }))}
          />
        )}
      </header>
      <main className="fill">
        <ErrorNote message={reveal.error ?? error} />
        {session && <SessionBody session={session} />}
      </main>
    </>
  );
}
