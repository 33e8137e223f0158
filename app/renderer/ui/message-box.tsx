import type { ReactNode } from 'react';
import { t } from '../i18n/translate.ts';
import { useAction } from '../state/use-action.ts';
import { IconButton } from './button.tsx';
import { ErrorNote } from './notes.tsx';
import { TextField } from './text-field.tsx';

interface MessageBoxProps {
  label: string;
  draft: [text: string, setText: (change: (typed: string) => string) => void];
  send(text: string): Promise<unknown>;
  autoFocus?: boolean;
  /** More buttons, beside Send. */
  children?: ReactNode;
}

/** A follow-up or a steer. The text stays until the host has accepted it. */
export function MessageBox({
  label,
  draft: [text, setText],
  send,
  autoFocus,
  children,
}: MessageBoxProps): ReactNode {
  const action = useAction();
  const blank = text.trim() === '';

  function submit(): void {
    if (blank) return;
    action.run(async () => {
      await send(text);
      setText((typed) => (typed.startsWith(text) ? typed.slice(text.length) : typed));
    });
  }

  return (
    <div className="stack">
      <div className="message-box">
        <TextField
          label={label}
          value={text}
          onChange={(typed) => setText(() => typed)}
          onEnter={submit}
          autoFocus={autoFocus}
        />
        <IconButton
          kind="primary"
          icon="send"
          label={t('common.send')}
          blocked={blank || action.busy}
          onPress={submit}
        />
        {children}
      </div>
      <ErrorNote message={action.error} />
    </div>
  );
}
