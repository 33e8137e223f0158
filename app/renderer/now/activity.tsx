import type { ReactNode } from 'react';
import { type ModelActivity, SLOW_START_MS } from '../../contract/model-activity.ts';
import type { SessionSnapshot } from '../../contract/sessions.ts';
import { formatDuration } from '../i18n/format.ts';
import { t } from '../i18n/translate.ts';
import { useNow } from '../state/use-now.ts';
import { CheckInProgress } from '../ui/standing.tsx';

function Model({ model }: { model: ModelActivity }): ReactNode {
  const now = useNow(1000);
  switch (model.state) {
    case 'starting':
      return t(now - Date.parse(model.since) < SLOW_START_MS ? 'run.starting' : 'run.slowStart');
    case 'waiting':
      return t(model.attempt > 1 ? 'run.modelAgain' : 'run.model', { attempt: model.attempt });
    case 'retrying': {
      const { cause, attempt, maxAttempts, retryAt, said } = model;
      const time = formatDuration(Date.parse(retryAt) - now + 999);
      return (
        <span data-tone="warn" title={said}>
          {t(`run.retry.${cause}`, { attempt, maxAttempts, time })}
        </span>
      );
    }
  }
}

/** What a running session is doing at this moment. */
export function Activity({ session }: { session: SessionSnapshot }): ReactNode {
  const { activeTool, dispatch, phase, model, verifying, taskState } = session;
  if (phase === 'pending') return <span data-tone="warn">{t('run.needs-person')}</span>;
  if (verifying) return <CheckInProgress check={verifying.check} />;
  if (!dispatch)
    return t(
      taskState === 'setting-up'
        ? 'run.settingUp'
        : taskState === 'checking'
          ? 'run.checking'
          : 'run.running',
    );
  if (!activeTool) return model ? <Model model={model} /> : t(`run.${dispatch.state}`);
  return (
    <span className="clip">
      {!activeTool.started && `${t('run.inReview')} `}
      <strong>{activeTool.toolName}</strong> <code>{activeTool.summary}</code>
    </span>
  );
}
