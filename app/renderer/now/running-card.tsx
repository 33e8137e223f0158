import { memo, type ReactNode, useState } from 'react';
import type { SessionSnapshot, Todo } from '../../contract/sessions.ts';
import { formatTokens } from '../i18n/format.ts';
import { t } from '../i18n/translate.ts';
import { titleOf } from '../state/sessions.ts';
import { Button } from '../ui/button.tsx';
import { usePrompts } from '../ui/inline-prompt.tsx';
import { Markdown } from '../ui/markdown.tsx';
import { OutcomeIcon, outcomeOf } from '../ui/outcome.tsx';
import { Activity } from './activity.tsx';
import { ConfirmCancel } from './confirm-cancel.tsx';
import { TicketLine } from './off-peak.tsx';
import { SteerPrompt } from './steer.tsx';
import { WorkHead } from './work-head.tsx';

function TodoProgress({ todos }: { todos: Todo[] }): ReactNode {
  if (todos.length === 0) return null;
  const done = todos.filter((todo) => todo.status === 'completed').length;
  const current = todos.find((todo) => todo.status === 'in_progress');
  return (
    <div className="line meta">
      <progress aria-label={t('run.todos')} value={done} max={todos.length} />
      <span className="time">
        {done}/{todos.length}
      </span>
      <span className="clip">{current?.content}</span>
    </div>
  );
}

export const RunningCard = memo(function RunningCard({ session }: { session: SessionSnapshot }): ReactNode {
  const { offpeak, dispatch } = session;
  const prompts = usePrompts<'steer' | 'stop'>();
  const [steered, setSteered] = useState(false);

  function onSteered(): void {
    setSteered(true);
    prompts.close();
  }

  return (
    <article className="card work" aria-label={titleOf(session)}>
      <WorkHead
        session={session}
        icon={<OutcomeIcon outcome={outcomeOf(session)} />}
        aside={steered ? t('run.steered') : formatTokens(session.totals.tokens)}
      />
      {dispatch?.funding === 'offpeak' && offpeak && <TicketLine record={offpeak} />}
      {/* A session that waits has its card above, and gives it the room. */}
      {dispatch && session.phase !== 'pending' && (
        <>
          <TodoProgress todos={session.todos} />
          <div className="live-reply">
            <Markdown text={session.replyMarkdown ?? (session.taskState ? '' : dispatch.text)} />
          </div>
        </>
      )}
      {prompts.shown === 'stop' && <ConfirmCancel session={session} wording="run" onClose={prompts.close} />}
      {prompts.shown === 'steer' && dispatch && (
        <SteerPrompt
          session={session}
          dispatchId={dispatch.dispatchId}
          onSent={onSteered}
          onClose={prompts.close}
        />
      )}
      {!prompts.shown && (
        <div className="actions">
          <p className="activity meta grow">
            <Activity session={session} />
          </p>
          {dispatch && (
            <Button {...prompts.opener('steer')} onBlur={() => setSteered(false)}>
              {t('run.steer')}
            </Button>
          )}
          <Button {...prompts.opener('stop')}>{t('run.stop')}</Button>
        </div>
      )}
    </article>
  );
});
