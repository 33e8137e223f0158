import { type ReactNode, useRef } from 'react';
import type { SessionSnapshot } from '../../contract/sessions.ts';
import { t, word } from '../i18n/translate.ts';
import { callHost } from '../state/bridge.ts';
import { useAction } from '../state/use-action.ts';
import { ConfirmDiscard } from '../task/task-actions.tsx';
import { Button } from '../ui/button.tsx';
import { usePrompts } from '../ui/inline-prompt.tsx';
import { ErrorNote } from '../ui/notes.tsx';
import { Card, CardFoot } from './card.tsx';
import { ConfirmCancel } from './confirm-cancel.tsx';
import { useSettled } from './use-settled.ts';

export function StaleCard({ session }: { session: SessionSnapshot }): ReactNode {
  const { id, dispatch, staleReason, since } = session;
  const prompts = usePrompts<'discard'>();
  const action = useAction();
  return (
    <Card cardId={id} session={session} icon="warning" title={t('stale.title')} since={since}>
      {(settled) => (
        <>
          {dispatch && !session.taskState && <p className="quote prose">{dispatch.text}</p>}
          {staleReason && <p className="why">{word(staleReason)}</p>}
          <CardFoot error={action.error}>
            {prompts.shown && session.taskState ? (
              <ConfirmDiscard id={id} onClose={prompts.close} />
            ) : prompts.shown ? (
              <ConfirmCancel session={session} wording="stale" onClose={prompts.close} />
            ) : (
              <div className="actions">
                <span className="meta grow">{t('stale.hint')}</span>
                <Button blocked={!settled} {...prompts.opener('discard')}>
                  {t('stale.discard')}
                </Button>
                <Button
                  kind="primary"
                  blocked={!settled || action.busy}
                  onPress={() => action.run(() => callHost('resume', { id }))}
                >
                  {t('stale.resume')}
                </Button>
              </div>
            )}
          </CardFoot>
        </>
      )}
    </Card>
  );
}

/** It resumes the sessions that are shown, and no other that has been interrupted since. */
export function ResumeAll({ sessions }: { sessions: SessionSnapshot[] }): ReactNode {
  const element = useRef<HTMLDivElement>(null);
  const settled = useSettled(element);
  const action = useAction();
  const resumeAll = (): Promise<unknown> => Promise.all(sessions.map(({ id }) => callHost('resume', { id })));
  return (
    <div ref={element} className="stack">
      <div className="actions footnote">
        <span className="grow">{t('stale.count', { count: sessions.length })}</span>
        <Button blocked={!settled || action.busy} onPress={() => action.run(resumeAll)}>
          {t('stale.resumeAll')}
        </Button>
      </div>
      <ErrorNote message={action.error} />
    </div>
  );
}
