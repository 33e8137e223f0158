import type { ReactNode } from 'react';
import { placeOf } from '../../contract/place.ts';
import type { SessionSnapshot } from '../../contract/sessions.ts';
import { t } from '../i18n/translate.ts';
import { sendFollowUp } from '../state/bridge.ts';
import { useDraft } from '../state/drafts.ts';
import { TaskActions } from '../task/task-actions.tsx';
import { Landed } from '../task/task-facts.tsx';
import { MessageBox } from '../ui/message-box.tsx';
import { ScrollBox } from '../ui/scroll-box.tsx';

function followUpLabel(session: SessionSnapshot): string {
  if (session.dispatch) return t('session.queueFollowUp');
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

export function SessionFoot({ session }: { session: SessionSnapshot }): ReactNode {
  const { id, taskDetail: task, dispatch, verify } = session;
  const followUp = useDraft(`follow-up:${id}`, '');
  // A task takes a follow-up while its agent works. Words that were being typed when it stopped stay in view.
  const takesText = !task || dispatch !== null || followUp[0] !== '';
  return (
    <div className="session-foot stack">
      <Queued session={session} />
      {takesText && (
        <MessageBox label={followUpLabel(session)} draft={followUp} send={(text) => sendFollowUp(id, text)} />
      )}
      {task?.state === 'landed' && <Landed landing={task} />}
      {task && (task.state === 'failed' || task.state === 'ready' || placeOf(session) === 'ready') && (
        <TaskActions key={verify?.at} session={session} task={task} settled />
      )}
    </div>
  );
}
