import type { ReactNode } from 'react';
import type { Message } from '../../contract/message.ts';
import { word } from '../i18n/translate.ts';
import { Icon, type IconName } from './icon.tsx';

export function ErrorNote({ message }: { message: Message | string | null | undefined }): ReactNode {
  if (!message) return null;
  return (
    <p className="error-note" role="alert">
      <Icon name="warning" />
      <span>{word(message)}</span>
    </p>
  );
}

interface EmptyProps {
  icon: IconName;
  title: string;
  hint: string;
}

export function Empty({ icon, title, hint }: EmptyProps): ReactNode {
  return (
    <div className="empty">
      <Icon name={icon} />
      <h2>{title}</h2>
      <p>{hint}</p>
    </div>
  );
}
