import type { KeyboardEvent, ReactNode } from 'react';

interface TextFieldProps {
  label: string;
  value: string;
  onChange(value: string): void;
  /** Without it, Enter starts a new line, as Shift+Enter always does. */
  onEnter?(): void;
  autoFocus?: boolean;
}

/** Grows with its text. */
export function TextField({ label, onChange, onEnter, ...rest }: TextFieldProps): ReactNode {
  function onKeyDown(event: KeyboardEvent): void {
    // An input method's Enter picks a candidate; the text is not finished.
    if (!onEnter || event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return;
    event.preventDefault();
    if (!event.repeat) onEnter();
  }

  return (
    <textarea
      className="field"
      aria-label={label}
      placeholder={label}
      spellCheck={false}
      onChange={(event) => onChange(event.target.value)}
      // Text that was typed earlier goes on at its end.
      onFocus={({ target }) =>
        rest.autoFocus && target.setSelectionRange(target.value.length, target.value.length)
      }
      onKeyDown={onKeyDown}
      {...rest}
    />
  );
}
