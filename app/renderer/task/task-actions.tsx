import { type ReactNode, useState } from 'react';
import type { SessionSnapshot } from '../../contract/sessions.ts';
import { LANDING_FAILURES, type TaskDetail } from '../../contract/tasks.ts';
import { t } from '../i18n/translate.ts';
import { callHost } from '../state/bridge.ts';
import { useDraft } from '../state/drafts.ts';
import { titleOf } from '../state/sessions.ts';
import { usePanel } from '../state/store.ts';
import { useAction } from '../state/use-action.ts';
import { Button } from '../ui/button.tsx';
import { Icon } from '../ui/icon.tsx';
import { Confirm, InlinePrompt, usePrompts } from '../ui/inline-prompt.tsx';
import { ErrorNote } from '../ui/notes.tsx';
import { CheckInProgress } from '../ui/standing.tsx';
import { TextField } from '../ui/text-field.tsx';
import { useLandings } from './landings.ts';

interface PromptProps {
  session: SessionSnapshot;
  task: TaskDetail;
  onClose(): void;
}

function LandPrompt({ session, task, onClose, autoFocus }: PromptProps & { autoFocus: boolean }): ReactNode {
  const [message, setMessage] = useDraft(`commit:${session.id}`, task.commitMessage);
  const [typedBranch, setBranch] = useDraft(`branch:${session.id}`, '');
  const { land } = useLandings();
  const action = useAction();
  const branch = typedBranch.trim();
  return (
    <InlinePrompt onClose={onClose}>
      <p className="meta field-name">{t('land.message')}</p>
      <TextField label={t('land.message')} value={message} onChange={setMessage} autoFocus={autoFocus} />
      <TextField label={t('land.branch')} value={typedBranch} onChange={setBranch} />
      <div className="actions">
        <Button onPress={onClose}>{t('common.cancel')}</Button>
        <Button
          kind="primary"
          className="button shrinks"
          blocked={message.trim() === '' || action.busy}
          onPress={() => action.run(() => land(session, message, branch))}
        >
          <span className="clip">
            {t(branch ? 'land.onNew' : 'land.on', { branch: branch || task.base })}
          </span>
        </Button>
      </div>
    </InlinePrompt>
  );
}

function ReworkPrompt({ session: { id }, task, onClose }: PromptProps): ReactNode {
  const [note, setNote] = useDraft(`rework:${id}`, '');
  const [callId] = useState(() => crypto.randomUUID());
  const action = useAction();
  // Work that has passed gives the agent nothing to go on but the note.
  const needsNote = task.state === 'ready';
  const blocked = needsNote && note.trim() === '';

  function rework(): void {
    if (blocked) return;
    action.run(async () => {
      await callHost('rework', { id, callId, note });
      setNote('');
    });
  }

  return (
    <InlinePrompt onClose={onClose}>
      <TextField
        label={t(needsNote ? 'rework.note' : 'rework.optionalNote')}
        value={note}
        onChange={setNote}
        onEnter={rework}
        autoFocus
      />
      <ErrorNote message={action.error} />
      <div className="actions">
        <span className="meta grow">
          {t(`rework.${task.paidBy.includes('offpeak') ? 'offPeak' : 'quota'}`)}
        </span>
        <Button onPress={onClose}>{t('common.cancel')}</Button>
        <Button kind="primary" blocked={blocked || action.busy} onPress={rework}>
          {t('rework.start')}
        </Button>
      </div>
    </InlinePrompt>
  );
}

export function ConfirmDiscard({ id, onClose }: { id: string; onClose(): void }): ReactNode {
  return (
    <Confirm
      question={t('task.confirmDiscard')}
      keep={t('stale.keep')}
      verb={t('stale.discard')}
      run={() => callHost('discard', { id })}
      onClose={onClose}
    />
  );
}

interface TaskActionsProps extends Omit<PromptProps, 'onClose'> {
  settled: boolean;
}

/** What a person can do with a task that is ready, has failed or is landing. */
export function TaskActions({ session, task, settled }: TaskActionsProps): ReactNode {
  const { id, verify, verifying } = session;
  const prompts = usePrompts<'land' | 'rework' | 'discard'>();
  const landings = useLandings();
  const news = landings.news[id];
  const refusal = news?.state === 'refused' ? news.error : null;
  const action = useAction();
  const passed =
    task.state === 'ready' || (task.state === 'failed' && LANDING_FAILURES.includes(task.failure.cause));
  const isOutOfDate = verify?.standing === 'out-of-date';
  const first = usePanel(({ sessions }) => sessions.get(task.after ?? ''));
  const canLand = passed && !isOutOfDate && !first;
  const prompt = {
    session,
    task,
    onClose: () => {
      landings.forget(id);
      prompts.close();
    },
  };

  if (task.state === 'checking')
    return (
      <div className="actions">
        <p className="line meta grow" role="status">
          <Icon name="spinner" tone="accent" />
          {verifying?.check ? <CheckInProgress check={verifying.check} /> : t('outcome.landing')}
        </p>
        <Button blocked={!settled} onPress={() => action.run(() => callHost('cancel', { id }))}>
          {t('run.stop')}
        </Button>
      </div>
    );
  return (
    <>
      <ErrorNote message={action.error ?? refusal} />
      {passed && first && <p className="meta">{t('land.after', { title: titleOf(first) })}</p>}
      {prompts.shown === 'rework' ? (
        <ReworkPrompt {...prompt} />
      ) : prompts.shown === 'discard' ? (
        <ConfirmDiscard id={id} onClose={prompts.close} />
      ) : (prompts.shown === 'land' || refusal) && canLand ? (
        <LandPrompt {...prompt} autoFocus={prompts.shown === 'land'} />
      ) : (
        <div className="actions">
          <Button blocked={!settled} {...prompts.opener('discard')}>
            {t('stale.discard')}
          </Button>
          <span className="grow" />
          <Button
            kind={task.state === 'failed' && !isOutOfDate ? 'primary' : 'plain'}
            blocked={!settled}
            {...prompts.opener('rework')}
          >
            {t('rework.open')}
          </Button>
          {canLand && (
            <Button
              kind={task.state === 'ready' ? 'primary' : 'plain'}
              blocked={!settled}
              {...prompts.opener('land')}
            >
              {t('land.open')}
            </Button>
          )}
          {isOutOfDate && (
            <Button
              kind="primary"
              blocked={!settled || action.busy}
              onPress={() => action.run(() => callHost('verify', { id }))}
            >
              {t('verify.again')}
            </Button>
          )}
        </div>
      )}
    </>
  );
}
