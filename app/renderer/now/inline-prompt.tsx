import { type ReactNode, useRef, useState } from 'react';
import { flushSync } from 'react-dom';
import type { SessionSnapshot } from '../../contract/sessions.ts';
import { t } from '../i18n/translate.ts';
import { callHost } from '../state/bridge.ts';
import { useAction } from '../state/use-action.ts';
import { Button } from '../ui/button.tsx';
import { ErrorNote } from '../ui/notes.tsx';

interface Prompts<Name> {
  /** The prompt that has taken the place of a card's buttons. */
  shown: Name | null;
  close(): void;
  /** Props for the button that opens a prompt, and gets the focus back afterwards. */
  opener(name: Name): { ref(button: HTMLButtonElement | null): void; onPress(): void };
}

export function usePrompts<Name>(): Prompts<Name> {
  const [shown, setShown] = useState<Name | null>(null);
  const openers = useRef(new Map<Name | null, HTMLButtonElement | null>());
  return {
    shown,
    close() {
      flushSync(() => setShown(null));
      openers.current.get(shown)?.focus();
    },
    opener: (name) => ({
      ref: (button) => void openers.current.set(name, button),
      onPress: () => setShown(name),
    }),
  };
}

export function InlinePrompt({ onClose, children }: { onClose(): void; children: ReactNode }): ReactNode {
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only hears Escape from the controls inside it
    <div
      className="stack"
      onKeyDown={(event) => {
        if (event.key !== 'Escape' || event.nativeEvent.isComposing) return;
        event.preventDefault();
        onClose();
      }}
    >
      {children}
    </div>
  );
}

const CONFIRMING_VERB = { run: 'run.stop', offpeak: 'offpeak.cancelTask', stale: 'stale.discard' } as const;

interface ConfirmCancelProps {
  session: SessionSnapshot;
  wording: keyof typeof CONFIRMING_VERB;
  onClose(): void;
}

/** Stop, Cancel and Discard all end a session's work for good, so each asks first. */
export function ConfirmCancel({ session: { id, queue }, wording, onClose }: ConfirmCancelProps): ReactNode {
  const action = useAction();
  return (
    <InlinePrompt onClose={onClose}>
      <p role="alert">
        {t(`${wording}.confirm`)} {queue > 1 && t('run.dropsQueue', { count: queue - 1 })}
      </p>
      <ErrorNote message={action.error} />
      <div className="actions">
        <Button autoFocus onPress={onClose}>
          {t(`${wording}.keep`)}
        </Button>
        <Button
          kind="danger"
          blocked={action.busy}
          onPress={() => action.run(() => callHost('cancel', { id }).then(onClose))}
        >
          {t(CONFIRMING_VERB[wording])}
        </Button>
      </div>
    </InlinePrompt>
  );
}
