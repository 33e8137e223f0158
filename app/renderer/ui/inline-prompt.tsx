import { type ReactNode, useRef, useState } from 'react';
import { flushSync } from 'react-dom';
import { useAction } from '../state/use-action.ts';
import { Button } from './button.tsx';
import { ErrorNote } from './notes.tsx';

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

interface ConfirmProps {
  question: string;
  keep: string;
  verb: string;
  run(): Promise<unknown>;
  onClose(): void;
}

/** For what cannot be undone. The focus starts on the way out. */
export function Confirm({ question, keep, verb, run, onClose }: ConfirmProps): ReactNode {
  const action = useAction();
  return (
    <InlinePrompt onClose={onClose}>
      <p role="alert">{question}</p>
      <ErrorNote message={action.error} />
      <div className="actions">
        <Button autoFocus onPress={onClose}>
          {keep}
        </Button>
        <Button kind="danger" blocked={action.busy} onPress={() => action.run(() => run().then(onClose))}>
          {verb}
        </Button>
      </div>
    </InlinePrompt>
  );
}
