import { type ReactNode, useState } from 'react';
import { placeOf } from '../../contract/place.ts';
import type { SessionSnapshot } from '../../contract/sessions.ts';
import { t } from '../i18n/translate.ts';
import { callHost, sendFollowUp } from '../state/bridge.ts';
import { useDraft } from '../state/drafts.ts';
import type { SessionName } from '../state/sessions.ts';
import { usePanel } from '../state/store.ts';
import { useAction } from '../state/use-action.ts';
import { Button, IconButton } from '../ui/button.tsx';
import { InlinePrompt } from '../ui/inline-prompt.tsx';
import { MessageBox } from '../ui/message-box.tsx';
import { TextField } from '../ui/text-field.tsx';
import { Card, CardFoot } from './card.tsx';

/** A steer is meant for one dispatch, and must never turn up in another's box. */
interface Target {
  session: SessionName;
  dispatchId: string;
}

const NO_STEERS: Record<string, Target & { text: string }> = {};

function useSteer(target: Target): [string, (change: (typed: string) => string) => void] {
  const [steers, setSteers] = useDraft('steers', NO_STEERS);
  const key = `${target.session.id} ${target.dispatchId}`;
  return [
    steers[key]?.text ?? '',
    (change) =>
      setSteers((before) => ({ ...before, [key]: { ...target, text: change(before[key]?.text ?? '') } })),
  ];
}

interface SteerPromptProps extends Target {
  onSent(): void;
  onClose(): void;
}

export function SteerPrompt({
  session: { id, title, repo },
  dispatchId,
  onSent,
  onClose,
}: SteerPromptProps): ReactNode {
  const draft = useSteer({ session: { id, title, repo }, dispatchId });
  async function send(text: string): Promise<void> {
    await callHost('send', { id, steerInto: dispatchId, text, dispatchId: crypto.randomUUID() });
    onSent();
  }
  return (
    <InlinePrompt onClose={onClose}>
      <MessageBox label={t('run.steerField')} draft={draft} send={send} autoFocus>
        <IconButton icon="close" label={t('nav.back')} onPress={onClose} />
      </MessageBox>
    </InlinePrompt>
  );
}

export function UnsentSteer({ session, dispatchId }: Target): ReactNode {
  const [text, setText] = useSteer({ session, dispatchId });
  const action = useAction();
  // The box that was being typed in has just gone, and the typing goes on here. Enter sends nothing.
  const [takesFocus] = useState(() => document.activeElement?.matches('body, .work textarea'));
  const clear = (): void => setText(() => '');
  return (
    <Card
      cardId={`steer-${dispatchId}`}
      session={session}
      icon="message"
      title={t('steer.unsent')}
      since={null}
    >
      {(settled) => (
        <>
          <p className="why">{t('steer.unsentHint')}</p>
          <TextField
            label={t('steer.text')}
            value={text}
            onChange={(typed) => setText(() => typed)}
            autoFocus={takesFocus}
          />
          <CardFoot error={action.error}>
            <div className="actions">
              <Button blocked={!settled} onPress={clear}>
                {t('steer.delete')}
              </Button>
              <Button
                kind="primary"
                blocked={!settled || action.busy}
                onPress={() => action.run(() => sendFollowUp(session.id, text).then(clear))}
              >
                {t('steer.followUp')}
              </Button>
            </div>
          </CardFoot>
        </>
      )}
    </Card>
  );
}

function takesSteersFor(session: SessionSnapshot | undefined, dispatchId: string): boolean {
  return session?.dispatch?.dispatchId === dispatchId && placeOf(session) === 'running';
}

/** What was typed for turns that have ended since. */
export function useUnsentSteers(): Target[] {
  const sessions = usePanel((state) => state.sessions);
  const [steers] = useDraft('steers', NO_STEERS);
  return Object.values(steers).filter(
    ({ session, dispatchId, text }) => text !== '' && !takesSteersFor(sessions.get(session.id), dispatchId),
  );
}
