import type { ReactNode } from 'react';
import type { SessionSnapshot } from '../../contract/sessions.ts';
import { factLine } from '../i18n/format.ts';
import { t } from '../i18n/translate.ts';
import { baseName, titleOf } from '../state/sessions.ts';
import { openSession } from '../state/store.ts';
import { Elapsed } from '../ui/time.tsx';

interface WorkHeadProps {
  session: SessionSnapshot;
  icon: ReactNode;
  aside?: string | null;
}

/** The top of a running or waiting session's card. Its title opens the session. */
export function WorkHead({ session, icon, aside }: WorkHeadProps): ReactNode {
  const task = session.taskDetail;
  const since = session.dispatch?.startedAt ?? session.verifying?.startedAt ?? task?.since ?? session.since;
  return (
    <div className="work-head">
      {icon}
      <h3>
        <button
          type="button"
          id={`open-${session.id}`}
          className="link clip"
          onClick={() => openSession(session.id)}
        >
          {titleOf(session)}
        </button>
      </h3>
      <span className="time">{since && <Elapsed since={since} />}</span>
      <p className="line">
        <span className="meta clip grow">
          {factLine(
            baseName(session.repo),
            task && task.round > 1 && t('task.round', { round: task.round, limit: task.maxRounds }),
            session.modelId,
            session.sandbox === 'off' && t('sandbox.off'),
            session.dispatch?.funding === 'start-plan' && t('run.startPlan'),
            session.queue > 1 && t('run.queue', { count: session.queue - 1 }),
          )}
        </span>
        <span className="time">{aside}</span>
      </p>
    </div>
  );
}
