import { type ReactNode, type RefObject, useRef } from 'react';
import type { Message } from '../../contract/message.ts';
import { factLine } from '../i18n/format.ts';
import { baseName, type SessionName, titleOf } from '../state/sessions.ts';
import { openSession } from '../state/store.ts';
import { Icon, type IconName } from '../ui/icon.tsx';
import { ErrorNote } from '../ui/notes.tsx';
import { MoreBelow } from '../ui/scroll-box.tsx';
import { Waiting } from '../ui/time.tsx';
import { useSettled } from './use-settled.ts';

interface CardProps {
  /** What a notification's click looks for. */
  cardId: string;
  session: SessionName;
  icon: IconName;
  title: string;
  toolName?: string;
  /** Amber unless given: red is a red line or a failure, green is work to accept. */
  tone?: 'bad' | 'good';
  /** The card is about the whole task, so the task's title comes first. */
  isOfTask?: boolean;
  since: string | null;
  ref?: RefObject<HTMLElement | null>;
  children(settled: boolean): ReactNode;
}

export function CardFoot({ error, children }: { error: Message | null; children: ReactNode }): ReactNode {
  return (
    <div className="card-foot">
      <MoreBelow />
      <ErrorNote message={error} />
      {children}
    </div>
  );
}

/** The frame of everything that waits for a person. */
export function Card({
  cardId,
  session,
  icon,
  title,
  toolName,
  tone,
  isOfTask,
  since,
  ref,
  children,
}: CardProps): ReactNode {
  const own = useRef<HTMLElement>(null);
  const element = ref ?? own;
  const settled = useSettled(element);
  const repo = baseName(session.repo);
  const link = (className: string, text: string): ReactNode => (
    <button type="button" className={className} onClick={() => openSession(session.id)}>
      {text}
    </button>
  );
  return (
    <article
      ref={element}
      id={`card-${cardId}`}
      className="card request"
      data-frame={tone}
      aria-label={factLine(title, titleOf(session))}
      tabIndex={-1}
    >
      <div className="request-head">
        <span className="request-icon">
          <Icon name={icon} />
        </span>
        <div className="grow">
          <div className="line">
            <h3 className="grow">
              {isOfTask ? link('link clip', titleOf(session)) : title}{' '}
              {toolName && <span className="tool-name">{toolName}</span>}
            </h3>
            <span className="time">{since && <Waiting since={since} />}</span>
          </div>
          {isOfTask ? (
            <p className="meta clip">{factLine(title, repo)}</p>
          ) : (
            link('link meta clip', factLine(titleOf(session), repo))
          )}
        </div>
      </div>
      {children(settled)}
    </article>
  );
}
