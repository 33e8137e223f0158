import type { ReactNode } from 'react';
import type { SessionSnapshot } from '../../contract/sessions.ts';
import { t, word } from '../i18n/translate.ts';
import { callHost } from '../state/bridge.ts';
import { useAction } from '../state/use-action.ts';
import { Button } from '../ui/button.tsx';
import { Card, CardFoot } from './card.tsx';
import { ConfirmCancel, usePrompts } from './inline-prompt.tsx';

export function StaleCard({ session }: { session: SessionSnapshot }): ReactNode {
  const { id, dispatch, staleReason, since } = session;
  const prompts = usePrompts<'discard'>();
  const action = useAction();
  return (
    <Card cardId={id} session={session} icon="warning" title={t('stale.title')} since={since}>
      {(settled) => (
        <>
          {dispatch && <p className="quote prose">{dispatch.text}</p>}
          {staleReason && <p className="why">{word(staleReason)}</p>}
          <CardFoot error={action.error}>
            {prompts.shown ? (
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
