import { type ReactNode, useRef, useState } from 'react';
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

export function ResumeAll({ count }: { count: number }): ReactNode {
  const element = useRef<HTMLDivElement>(null);
  const settled = useSettled(element);
  const action = useAction();
  const [refusals, setRefusals] = useState('');
  async function resumeAll(): Promise<void> {
    setRefusals((await callHost('resumeAll', {})).warnings.map(word).join('\n'));
  }
  return (
    <div ref={element} className="stack">
      <div className="actions">
        <span className="footnote grow">{t('stale.count', { count })}</span>
        <Button blocked={!settled || action.busy} onPress={() => action.run(resumeAll)}>
          {t('stale.resumeAll')}
        </Button>
      </div>
      <ErrorNote message={action.error ?? refusals} />
    </div>
  );
}
