import type { ReactNode } from 'react';
import type { SessionSnapshot } from '../../contract/sessions.ts';
import { factLine, formatDuration } from '../i18n/format.ts';
import { t, tWord } from '../i18n/translate.ts';
import { titleOf } from '../state/sessions.ts';
import { openSession } from '../state/store.ts';
import { useRecheck } from '../state/use-recheck.ts';
import { OutcomeIcon, outcomeOf } from '../ui/outcome.tsx';
import { StandingChip } from '../ui/standing.tsx';
import { Ago } from '../ui/time.tsx';

/** "Done · 4m 12s · 3 files" for all of its turns, or just the phase while the session is live. */
export function describeOutcome(session: SessionSnapshot): string {
  const { last, totals, unclearedEdits } = session;
  const ended = last && session.phase === 'exited';
  return factLine(
    outcomeOf(session) === 'uncleared'
      ? t('recent.uncleared', { count: unclearedEdits })
      : tWord('outcome', outcomeOf(session)),
    ended && totals.workedMs > 0 && formatDuration(totals.workedMs),
    ended && t('recent.files', { count: totals.files }),
  );
}

function SessionRow({ session }: { session: SessionSnapshot }): ReactNode {
  const { id, verify, taskDetail } = session;
  useRecheck(session, 'once');
  const at = taskDetail?.since ?? (session.phase === 'exited' ? session.lastEndedAt : null) ?? session.since;
  return (
    <button type="button" id={`open-${id}`} className="session-row" onClick={() => openSession(id)}>
      <OutcomeIcon outcome={outcomeOf(session)} />
      <span className="line">
        <span className="row-title clip grow">{titleOf(session)}</span>
        <span className="time">{at && <Ago at={at} />}</span>
      </span>
      <span className="line">
        <span className="meta clip grow">{describeOutcome(session)}</span>
        {verify && !taskDetail && <StandingChip standing={verify.standing} />}
      </span>
    </button>
  );
}

export function SessionList({ sessions }: { sessions: SessionSnapshot[] }): ReactNode {
  return (
    <ul className="group">
      {sessions.map((session) => (
        <li key={session.id}>
          <SessionRow session={session} />
        </li>
      ))}
    </ul>
  );
}
