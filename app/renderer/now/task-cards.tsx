import { type ReactNode, useEffect, useRef } from 'react';
import { placeOf } from '../../contract/place.ts';
import type { SessionSnapshot } from '../../contract/sessions.ts';
import type { TaskDetail } from '../../contract/tasks.ts';
import { LineCounts } from '../diff/file-name.tsx';
import { useNear } from '../diff/use-near.ts';
import { factLine } from '../i18n/format.ts';
import { t, word } from '../i18n/translate.ts';
import { openSession } from '../state/store.ts';
import { useRecheck } from '../state/use-recheck.ts';
import { type LandingNews, useLandings } from '../task/landings.ts';
import { TaskActions } from '../task/task-actions.tsx';
import { Failure, Landed } from '../task/task-facts.tsx';
import { Button } from '../ui/button.tsx';
import { Icon } from '../ui/icon.tsx';
import { STANDING_ICONS } from '../ui/standing.tsx';
import { Card, CardFoot } from './card.tsx';

/** What there is to judge the work by. Each line leads to the whole of it. */
function Evidence({
  session: { id, verify },
  task,
}: {
  session: SessionSnapshot;
  task: TaskDetail;
}): ReactNode {
  const steering = verify?.files.filter(({ steers }) => steers).length ?? 0;
  if (!task.size && !verify) return null;
  return (
    <div className="evidence">
      {task.size && (
        <button type="button" className="line" onClick={() => openSession(id, 'changes')}>
          <Icon name="pencil" tone="quiet" />
          <span className="line grow">
            {t('recent.files', { count: task.size.files })} <LineCounts {...task.size} />
          </span>
          {steering > 0 && (
            <span className="chip" data-tone="warn">
              {t('task.steering', { count: steering })}
            </span>
          )}
          <Icon name="chevron" tone="quiet" />
        </button>
      )}
      {verify && (
        <button type="button" className="line" onClick={() => openSession(id, 'verify')}>
          <Icon {...STANDING_ICONS[verify.standing]} />
          <span className="grow clip">
            {factLine(
              t(`verify.${verify.standing}`),
              verify.ok && t('task.checks', { count: verify.checks.length }),
            )}
          </span>
          <span className="time">{t('task.rounds', { count: task.round })}</span>
          <Icon name="chevron" tone="quiet" />
        </button>
      )}
    </div>
  );
}

/** A task that is ready to land, is landing, or has failed. */
export function TaskCard({ session }: { session: SessionSnapshot }): ReactNode {
  const { id, taskDetail: task, verify } = session;
  const card = useRef<HTMLElement>(null);
  // There may be 200 of them, and each look runs git.
  const { isNear } = useNear(card);
  useRecheck(session, task?.state === 'ready' && isNear ? 'always' : 'once');
  if (!task) return null;
  const look =
    task.state === 'failed'
      ? ({ icon: 'failed', title: t(`failure.${task.failure.cause}`) } as const)
      : placeOf(session) === 'ready'
        ? ({ icon: 'merge', tone: 'good', title: t('task.readyFor', { base: task.base }) } as const)
        : ({ icon: 'warning', title: t('outcome.changed') } as const);
  return (
    <Card ref={card} cardId={id} session={session} isOfTask since={task.since} {...look}>
      {(settled) => (
        <>
          {task.state === 'failed' && <Failure failure={task.failure} />}
          <Evidence session={session} task={task} />
          <CardFoot error={null}>
            {/* A prompt that was opened for one verdict must not accept the next. */}
            <TaskActions key={verify?.at} session={session} task={task} settled={settled} />
          </CardFoot>
        </>
      )}
    </Card>
  );
}

/** Takes the place of a task that was landed here, until it is put away. */
export function LandedCard({
  session,
  landing,
  warnings,
}: Extract<LandingNews, { state: 'landed' }>): ReactNode {
  const { forget } = useLandings();
  const cardId = `landed-${session.id}`;
  useEffect(() => {
    // The button that had the focus has gone with its card.
    if (document.activeElement === document.body)
      document.getElementById(`card-${cardId}`)?.focus({ preventScroll: true });
  }, [cardId]);
  return (
    <Card
      cardId={cardId}
      session={session}
      icon="passed"
      tone="good"
      isOfTask
      title={t('outcome.landed')}
      since={null}
    >
      {(settled) => (
        <>
          <Landed landing={landing} />
          {warnings.length > 0 && <p className="why prose">{warnings.map(word).join('\n')}</p>}
          <CardFoot error={null}>
            <div className="actions">
              <Button blocked={!settled} onPress={() => forget(session.id)}>
                {t('common.dismiss')}
              </Button>
            </div>
          </CardFoot>
        </>
      )}
    </Card>
  );
}
